"""Trainings side by side on Ray, and one training across processes."""

from importlib.util import find_spec

import pytest

from tests.flows.toy_site import Site, eventually

CHALLENGERS = "SELECT DISTINCT model_id FROM metric_history WHERE role = 'challenger'"


@pytest.mark.skipif(not find_spec("prefect_ray"), reason="needs the ray extra")
def test_a_local_ray_trains_and_records_every_seed(tmp_path):
    training = 'runner = "ray"\nworkers = 2\nseeds = [0, 1]\n'
    site = Site.make(tmp_path, training, writer='architecture = "templates"').on_shared_server()
    site.shadow("flows")
    with site.start("sitrep", "run") as run:
        eventually(lambda: run.poll() is not None or site.processes("raylet"))
        assert site.processes("raylet")
    assert run.returncode == 0
    assert site.sql("SELECT seed FROM models ORDER BY seed") == [{"seed": 0}, {"seed": 1}]
    assert len(site.sql(CHALLENGERS)) == 2
    eventually(lambda: not site.processes(), 60)


def test_two_processes_train_one_model_together(tmp_path):
    site = Site.make(tmp_path, "processes = 2\n").on_shared_server()
    with site.start("sitrep", "run") as run:
        # Trainers that had not joined each other would have no connection between them.
        eventually(lambda: run.poll() is not None or _are_joined(site.processes("tasks.trainer")))
        assert run.poll() is None
    assert run.returncode == 0
    assert site.sql("SELECT steps FROM models") == [{"steps": 40}]
    assert len(site.sql(CHALLENGERS)) == 1


def _are_joined(trainers):
    if len(trainers) != 2:
        return False
    first, second = (trainer.net_connections() for trainer in trainers)
    return {link.laddr for link in first} & {link.raddr for link in second}
