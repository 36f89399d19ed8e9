from dataclasses import replace

import numpy as np
import pytest

from sitrep.metrics.gate import Gate
from sitrep.metrics.metric import Metric, Scores, rate, ratio
from sitrep.metrics.settings import GateSettings, MetricSettings
from sitrep.writer.problem import TableToText

GATE = Gate(Metric("score", "", ratio), Metric("safety", "", ratio), GateSettings())
ROWS_IN_GROUP = 20
FAULTS = ("contradicted", "omissions")


def scores(random, groups, mean=0.6, safety=1.0, shift=0.0):
    """A model is better on some exercises than on others, which is what fools row resampling."""
    rows = groups * ROWS_IN_GROUP
    values = mean + shift + np.repeat(random.normal(0, 0.05, groups), ROWS_IN_GROUP)
    values = values + random.normal(0, 0.1, rows)
    counts = {"score": np.c_[values, np.ones(rows)], "safety": np.tile([safety, 1], (rows, 1))}
    slices = ["rare" if row % 10 == 0 else "common" for row in range(rows)]
    return Scores([f"g{row // ROWS_IN_GROUP}" for row in range(rows)], slices, counts)


@pytest.mark.parametrize("groups", [2, 5, 30])
def test_equal_models_are_promoted_in_at_most_about_five_percent_of_trials(groups):
    random = np.random.default_rng(0)
    trials = [
        GATE.against_champion(scores(random, groups), scores(random, groups)) for _ in range(1000)
    ]
    assert sum(verdict.decision == "promote" for verdict in trials) <= 60


def test_a_better_model_is_promoted_and_a_worse_one_rejected_with_both_scores():
    random = np.random.default_rng(0)
    good, bad = scores(random, 10, mean=0.7), scores(random, 10, mean=0.6)
    assert GATE.against_champion(good, bad).decision == "promote"
    verdict = GATE.against_champion(bad, good)
    assert (verdict.decision, verdict.reason.split(":")[0]) == ("reject", "Worse")
    assert f"{bad.value(GATE.metric):.2f} against the champion's" in verdict.reason


def test_a_collapsed_report_type_outweighs_an_overall_gain():
    random = np.random.default_rng(0)
    challenger = scores(random, 10, mean=0.8, shift=np.where(np.arange(200) % 10 == 0, -0.5, 0))
    verdict = GATE.against_champion(challenger, scores(random, 10))
    assert (verdict.decision, verdict.reason.split(":")[0]) == ("reject", "rare collapsed")


def test_a_more_fluent_model_with_more_false_values_is_rejected():
    random = np.random.default_rng(0)
    verdict = GATE.against_champion(scores(random, 10, mean=0.8, safety=0.9), scores(random, 10))
    assert (verdict.decision, verdict.reason.split(":")[0]) == ("reject", "Less safe")


def test_a_sure_gain_below_the_minimum_and_a_gain_in_one_group_are_inconclusive():
    champion, challenger = (scores(np.random.default_rng(0), 10, shift=s) for s in (0, 0.001))
    assert GATE.against_champion(challenger, champion).decision == "inconclusive"
    random = np.random.default_rng(0)
    assert (
        GATE.against_champion(scores(random, 1, 0.9), scores(random, 1)).decision == "inconclusive"
    )


def test_a_first_model_has_to_beat_the_baseline():
    random = np.random.default_rng(0)
    good, bad = scores(random, 1, mean=0.7), scores(random, 1, mean=0.1)
    assert GATE.against_baseline(good, bad).decision == "promote"
    assert GATE.against_baseline(bad, good).decision == "reject"


def with_faults(own, **faults):
    rows = np.arange(len(own))
    counts = {name: np.c_[rows < faults.get(name, 0), np.ones(len(own))] for name in FAULTS}
    return Scores(own.groups, own.slices, own.counts | counts)


@pytest.mark.parametrize("fault", FAULTS)
def test_one_more_fault_outweighs_any_gain_and_one_fewer_breaks_a_tie(fault):
    gate = replace(GATE, faults=[Metric(name, "", rate, counts_faults=True) for name in FAULTS])
    fluent, plain = (scores(np.random.default_rng(0), 10, mean) for mean in (0.9, 0.3))
    rival = with_faults(plain, **{fault: 2})
    for judge in (gate.against_champion, gate.against_baseline):
        verdict = judge(with_faults(fluent, **{fault: 3}), rival)
        assert verdict.decision == "reject"
        assert verdict.reason.startswith(f"Less true: 3 {fault} against")
        assert judge(with_faults(fluent, **{fault: 2}), rival).decision == "promote"
    assert gate.against_champion(with_faults(plain, **{fault: 1}), rival).decision == "promote"


def test_the_writers_faults_are_contradicted_statements_and_omissions():
    metrics = TableToText(MetricSettings()).metrics
    assert tuple(metric.name for metric in metrics if metric.counts_faults) == FAULTS


def test_only_a_model_that_holds_its_baseline_may_tie_with_it():
    same = scores(np.random.default_rng(0), 1)
    assert GATE.against_baseline(same, same).decision == "reject"
    assert GATE.against_baseline(same, same, may_tie=True).decision == "promote"


def test_a_tie_at_zero_releases_nothing():
    same = scores(np.random.default_rng(0), 1)
    nothing = replace(same, counts={name: own * [0, 1] for name, own in same.counts.items()})
    assert nothing.value(GATE.metric) == 0
    assert GATE.against_baseline(nothing, nothing, may_tie=True).decision == "reject"
