import re

import pytest

from benchmarks.history import MANUAL, Fabricator, Scribe, answer, documented_queries

QUERIES = documented_queries()


@pytest.fixture(scope="module")
def fabricated(tmp_path_factory):
    return Fabricator(tmp_path_factory.mktemp("fabricated")).add_nights(10)


@pytest.fixture(scope="module")
def known(tmp_path_factory):
    """`a` is promoted, then `b`; the sets grow; `c` is rejected; someone runs an ingest."""
    scribe = Scribe(tmp_path_factory.mktemp("known"))

    def evaluate(model_id, role, eval_set_id, air, sea):
        about = {"system": "writer", "model_id": model_id, "role": role}
        values = {"air": air, "sea": sea, "all": (air + sea) / 2}
        metrics = [
            {**about, "split": split, "slice": name, "metric": metric, "value": value + more + up}
            | {"eval_set_id": f"{split} {eval_set_id}", "signature": metric, "n": 9}
            for split, more in {"gate": 0, "test": 1, "audit": 2}.items()
            for metric, up in {"bleu": 0, "chrf": 3}.items()
            for name, value in values.items()
        ]
        scribe.add("metrics", metrics)
        if role != "baseline":
            scores = {"dev": air, "gate": sea, "audit": 0}
            answers = [{**about, "split": s, "example_id": s, "score": scores[s]} for s in scores]
            scribe.add("predictions", answers)

    def decide(model_id, decision, champion_id):
        row = {"model_id": model_id, "decision": decision, "champion_id": champion_id}
        scribe.add("releases", [{"system": "writer", **row}])
        scribe.end()

    scribe.start(0, "first")
    evaluate("a", "challenger", "small", 90, 20)
    decide("a", "promote", "a")
    scribe.start(1, "second")
    evaluate("b", "challenger", "small", 86, 30)
    evaluate("a", "champion", "small", 90, 20)
    decide("b", "promote", "b")
    scribe.start(2, "third")
    evaluate("c", "challenger", "grown", 50, 64)
    evaluate("b", "champion", "grown", 70, 60)
    evaluate("baseline", "baseline", "grown", 80, 0)
    decide("c", "reject", "b")
    scribe.start(3, "by hand", flow="ingest")
    scribe.end()
    return scribe.workspace


def test_every_sql_block_is_found():
    assert len(QUERIES) == MANUAL.read_text(encoding="utf-8").count("```sql")


@pytest.mark.parametrize("title", QUERIES)
def test_every_documented_query_answers(fabricated, title):
    rows = answer(fabricated, QUERIES[title])
    assert rows or title == "Last night's regressions"


def test_the_manual_lists_every_view_with_its_columns(known):
    text = MANUAL.read_text(encoding="utf-8").split("| View |")[1].split("\n\n")[0]
    listed = [re.findall(r"`(\w+)`", line) for line in text.splitlines()[2:]]
    assert {view: columns for view, *columns in listed} == {
        view: [column for column, *_ in answer(known, f"DESCRIBE {view}")]
        for (view,) in answer(known, "SHOW TABLES")
    }


def test_a_metric_over_time_lists_each_score_once_in_order(known):
    assert [row[1:4] for row in answer(known, QUERIES["A metric over time"])] == [
        ("challenger", "a", 56),
        ("challenger", "b", 59),
        ("champion", "a", 56),
        ("challenger", "c", 58),
        ("champion", "b", 66),
        ("baseline", "baseline", 41),
    ]


def test_the_best_model_by_type_ignores_older_sets_and_the_baseline(known):
    best = [row[:3] for row in answer(known, QUERIES["Best model by type"])]
    assert best == [("air", "b", 70), ("sea", "c", 64)]


def test_regressions_come_from_the_last_nightly_run_alone(known):
    rows = answer(known, QUERIES["Last night's regressions"])
    assert sorted(row[1:7] for row in rows) == [
        ("c", "air", "bleu", 70, 50, -20),
        ("c", "air", "chrf", 73, 53, -20),
        ("c", "all", "bleu", 65, 57, -8),
        ("c", "all", "chrf", 68, 60, -8),
    ]


def test_worst_examples_are_the_champions_latest_outside_audit(known):
    worst = [(row[0], row[3]) for row in answer(known, QUERIES["Worst examples"])]
    assert worst == [(60, "gate"), (70, "dev")]
