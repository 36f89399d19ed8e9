from dataclasses import replace

import pytest

from sitrep.simulator.logs import simulate
from warehouse.history.erasure import retract
from warehouse.models.training_plans import NoTraining, Planner


def plan(home, minutes=3, force=False):
    home.ingest()
    return Planner(home.snapshot(), 0).plan(minutes, force)


def champion(home):
    return home.sql("SELECT model_id FROM champions")[0][0]


def test_unchanged_data_trains_nothing_unless_forced(trained):
    assert isinstance(plan(trained), NoTraining)
    assert isinstance(plan(trained, minutes=99), NoTraining)
    assert plan(trained, force=True).model_id != champion(trained)


def test_new_logs_without_reports_train_nothing(trained):
    simulate(trained.path / "inbox", reports=40, seed=1, unreported=1)
    assert isinstance(plan(trained), NoTraining)


def test_new_reports_go_on_from_the_champion(trained):
    simulate(trained.path / "inbox", reports=40, seed=1)
    assert plan(trained).parent_id == champion(trained)


def test_going_on_costs_less_the_fewer_reports_are_new(trained):
    simulate(trained.path / "inbox", reports=8, seed=1)
    few = plan(trained)
    simulate(trained.path / "inbox", reports=20, seed=2)
    assert 0.1 < few.effort < plan(trained).effort < plan(trained, force=True).effort == 1


@pytest.mark.parametrize(
    ("settings", "reports", "why"),
    [
        ({"settings": "[training]\nfull_retrain_days = 0"}, 40, "every 0 days"),
        ({"steps": 7}, 40, "other settings or code"),
        ({}, 500, "more than doubled"),
    ],
)
def test_training_starts_afresh_where_going_on_would_be_wrong(trained, settings, reports, why):
    simulate(trained.configure(**settings).path / "inbox", reports, seed=1)
    planned = plan(trained)
    assert planned.parent_id is None
    assert why in planned.reason


def test_a_model_that_learned_from_a_retracted_file_is_never_built_on(trained):
    retract(trained.workspace, "synthetic-0-recon_video.csv")
    assert "retracted" in plan(trained).reason


def test_an_interrupted_training_resumes_within_tonights_budget_but_not_for_ever(home):
    simulate(home.path / "inbox", reports=40)
    interrupted = plan(home, minutes=30)
    interrupted.save(home.workspace)
    simulate(home.path / "inbox", reports=40, seed=1)
    assert plan(home, minutes=1) == replace(interrupted, minutes=1)
    replace(interrupted, tries=6).save(home.workspace)
    assert plan(home).snapshot_id != interrupted.snapshot_id


def test_too_few_examples_train_nothing_and_the_reason_names_the_setting(home):
    simulate(home.path / "inbox", reports=8)
    assert "training.min_examples" in plan(home).reason
