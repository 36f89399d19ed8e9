from collections import Counter

import pytest

from sitrep.simulator.logs import simulate
from tests.workspaces import HEADER

SPLITS = "SELECT exercise_id || '/' || example_id, split || coalesce(half, '') FROM splits"
NAMED = [*HEADER, "split"]


def tables(count, exercise="EX", split=None, start=0):
    tail = [] if split is None else [split]
    return [
        [exercise, f"R{n}", "ground", f"{exercise}대대", n, "보고", *tail]
        for n in range(start, start + count)
    ]


@pytest.mark.parametrize("exercises", [1, 12])
def test_ten_nights_move_no_example_and_keep_each_type_near_7_1_2(home, exercises):
    before = {}
    for night in range(10):
        simulate(home.path / "inbox", reports=400, seed=night, exercises=exercises)
        home.ingest()
        now = dict(home.sql(SPLITS))
        assert before.items() <= now.items()
        before = now
    assert len(before) == 4000
    shares = (
        "SELECT avg((split = 'train')::INT), avg((split = 'dev')::INT), avg((split = 'test')::INT)"
    )
    for found in home.sql(f"{shares} FROM splits GROUP BY report_type"):
        assert found == pytest.approx((0.7, 0.1, 0.2), abs=0.05)
    assert home.sql(
        "SELECT max(n) FROM (SELECT count(DISTINCT split) n FROM splits GROUP BY group_id)"
    ) == [(1,)]


def test_with_enough_exercises_each_stays_whole_and_late_tables_join_theirs(home):
    home.put("logs/a.csv", [row for n in range(20) for row in tables(5, f"EX{n}")])
    home.ingest()
    home.put("logs/b.csv", [row for n in range(20) for row in tables(2, f"EX{n}", start=5)])
    home.ingest()
    groups = home.sql("SELECT DISTINCT group_id, coalesce(half, split) FROM splits")
    assert Counter(part for _, part in groups) == {"train": 14, "dev": 2, "gate": 2, "audit": 2}
    assert not home.splitting.warnings


def test_with_few_exercises_tables_are_split_one_by_one_with_a_warning(home):
    home.put("logs/a.csv", [row for n in range(2) for row in tables(50, f"EX{n}")])
    home.ingest()
    assert Counter(dict(home.sql(SPLITS)).values()) == {
        "train": 70,
        "dev": 10,
        "testgate": 10,
        "testaudit": 10,
    }
    assert "2 exercises, fewer than 20" in home.splitting.warnings[0]


def test_a_changed_file_keeps_its_tables_splits(home):
    home.put("logs/a.csv", tables(30))
    home.ingest()
    before = dict(home.sql(SPLITS))
    home.put("logs/a.csv", tables(60)[::-1])
    home.ingest()
    assert before.items() < dict(home.sql(SPLITS)).items()


def test_a_file_that_moves_to_a_named_source_takes_its_splits_along(home):
    home.put("logs/a.csv", tables(60))
    home.ingest()
    before = dict(home.sql(SPLITS))
    home.configure('[sources.army]\nfiles = ["a.csv"]').ingest()
    assert home.sql("SELECT DISTINCT source FROM splits") == [("army",)]
    assert dict(home.sql(SPLITS)) == before


def test_a_split_column_is_obeyed_over_a_stored_split(home):
    home.put("logs/a.csv", tables(20))
    home.ingest()
    home.put("logs/a.csv", tables(10, split="dev") + tables(10, split="test", start=10), NAMED)
    home.ingest()
    found = dict(home.sql("SELECT example_id, split FROM splits"))
    assert found == {f"R{n}": "dev" if n < 10 else "test" for n in range(20)}


def test_dev_is_cut_from_train_where_only_train_and_test_are_named(home):
    home.put("logs/a.csv", tables(80, split="train") + tables(20, split="test", start=80), NAMED)
    home.ingest()
    found = dict(home.sql("SELECT example_id, split FROM splits"))
    assert Counter(found[f"R{n}"] for n in range(80)) == {"train": 70, "dev": 10}
    assert {found[f"R{n}"] for n in range(80, 100)} == {"test"}


def test_a_test_example_that_also_stands_in_train_is_left_out_and_counted(home):
    twin = ["EX", "twin", "ground", "EX대대", 0, "보고", "test"]
    home.put(
        "logs/a.csv", [*tables(3, split="train"), *tables(1, split="dev", start=3), twin], NAMED
    )
    home.ingest()
    facts = home.snapshot().facts
    assert (facts["size"]["gate"] + facts["size"]["audit"], sum(facts["left_out"].values())) == (
        0,
        1,
    )
