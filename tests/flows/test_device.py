"""Where a night's models run. No GPU is used: the processes are only told that there is one."""

import os
import socket

import pytest

from sitrep.interface.errors import SitrepError
from sitrep.simulator.documents import simulate_documents
from sitrep.simulator.logs import simulate
from tasks import on_device as placing
from tasks.documents import index_documents
from tasks.on_device import on_device
from warehouse.store.locks import is_held
from warehouse.store.runs import Run
from warehouse.store.workspace import Workspace


@pytest.fixture
def children(monkeypatch):
    """One item for each child that `on_device` has started."""
    started, child_of = [], placing.child_of
    monkeypatch.setattr("sitrep.training.gpus.has_gpu", lambda: True)
    monkeypatch.setattr(placing, "child_of", lambda *given: started.append(1) or child_of(*given))
    return started


def test_work_runs_in_a_child_that_holds_the_device_and_its_mistake_comes_back(home, children):
    workspace = home.workspace
    lock = workspace.lock_path(f"device 0 of {socket.gethostname()}")
    assert on_device(workspace, os.getpid) != os.getpid()
    assert on_device(workspace, is_held, lock) and not is_held(lock)
    with pytest.raises(SitrepError, match=r"There is no sitrep\.toml"):
        on_device(workspace, Workspace.open, home.path / "inbox")
    with pytest.raises(RuntimeError, match="signal 6"):
        on_device(workspace, os.abort)


def test_claims_evaluation_and_indexing_each_have_a_child_if_they_have_work(home, children):
    steps = "[retriever]\ndense_weight = 0.3\nschedule = { steps = 30, checks = 1 }"
    home.configure(steps, systems=("retriever",))
    simulate_documents(home.path / "inbox", 24)
    home.command("run")
    ran = {step for step, (outcome, _) in home.last_steps().items() if outcome == "ran"}
    assert ran >= {"claims", "train", "evaluate"}
    assert len(children) == 2
    if not home.sql("FROM champions WHERE system = 'retriever'"):  # it may have lost to BM25
        home.command("promote", *home.sql("SELECT model_id FROM models")[0], "--reason", "test")
    simulate_documents(home.path / "inbox", 2, seed=1)
    home.ingest()
    for _ in range(2):
        index_documents.fn(Run(home.workspace, "indexing"))
    assert len(children) == 3


def test_a_pool_that_cannot_be_used_costs_the_training_but_not_the_briefing(home):
    home.configure('[training]\nwork_pool = "gpu"')
    simulate(home.path / "inbox", reports=40)
    assert "needs the deployment train/manual" in home.command("run", code=1)[1]
    steps = home.last_steps()
    assert (steps["train"][0], steps["brief"][0]) == ("failed", "ran")
