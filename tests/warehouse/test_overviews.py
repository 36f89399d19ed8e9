"""Which rows an overview counts, and what it is compared with."""

import random
from collections import Counter

import pytest

from tests.workspaces import json_lines
from warehouse.history import erasure
from warehouse.outputs import exercise_logs, overviews
from warehouse.outputs.briefings import make_briefing

HEADER = ["exercise_id", "report_id", "진영", "전사", "report"]


def put(home, name, rows):
    home.put(f"logs/{name}.csv", [[*row, ""][:5] for row in rows], HEADER)
    return home.ingest()[f"{name}.csv"].file_id


def brief(home, day, *file_ids):
    """The total of the dead, and what it was, by exercise and side."""
    make_briefing(home.records, f"2026-03-{day:02}", file_ids)
    lines = (one for one in figures(home) if one["measure"] == "total(전사)")
    return {(one["exercise_id"], one["side"]): (one["value"], one["before"]) for one in lines}


def figures(home):
    return json_lines(text(home, "overview.jsonl"))


def text(home, name="briefing.md"):
    return (home.path / "out" / name).read_text(encoding="utf-8")


def test_the_whole_log_is_counted_and_compared_with_the_last_briefing_that_had_it(home):
    put(home, "a", [["E", "1", "청군", 2], ["E", "2", "백군", 1], ["F", "1", "청군", 7]])
    assert brief(home, 1)["E", "청군"] == (2, None)
    assert brief(home, 2) == {}
    put(home, "a", [["E", "1", "청군", 2], ["F", "1", "청군", 7]])
    put(home, "b", [["E", "3", "청군", 3], ["E", "4", "홍군", 4]])
    changed = {("E", "청군"): (5, 2), ("E", "홍군"): (4, 0), ("E", "백군"): (0, 1)}
    assert brief(home, 3) == changed == brief(home, 3)
    assert "지난 브리핑(2026-03-01) 대비" in text(home) and "청군 전사 합계 +3" in text(home)
    erasure.retract(home.workspace, "a.csv")
    assert [path.stem for path in (home.path / "out").rglob("*.docx")] == ["2026-03-02"]
    assert not (home.path / "out/overview.jsonl").exists()
    assert "청군" not in str(home.records.read("briefings"))


def test_named_logs_count_their_whole_exercise_but_not_other_logs_that_have_none(home):
    first = put(home, "a", [["E", "1", "청군", 2], ["", "1", "청군", 10]])
    brief(home, 1, first)
    second = put(home, "b", [["E", "2", "청군", 3], ["", "2", "청군", 20]])
    expected = {("E", "청군"): (5, 2), ("", "청군"): (20, None)}
    assert brief(home, 1, second) == expected == brief(home, 1, second)


def test_overlapping_files_and_alternative_reports_give_each_row_as_often_as_its_table(home):
    choose = random.Random(3).choice
    for name in "abc":
        cells = [["청군", 1], ["청군", 2], ["홍군", 1], ["", ""]]
        ids = [(choose("EF"), choose("123456")) for _ in range(40)]
        put(home, name, [[*own, *choose(cells), choose(["", "", "", "가.", "나."])] for own in ids])
    tables = home.tables().values()
    expected = Counter((t.exercise_id, t.report_id, *row) for t in tables for row in t.rows)
    logs = exercise_logs.exercise_logs(home.records, "default", ["E", "F"])
    rows = (row for log in logs for row in log.rows.select(HEADER[:4]).to_pylist())
    assert Counter(tuple(row.values()) for row in rows) == expected


def test_rows_in_quarantine_and_past_the_limit_are_told_of(home, monkeypatch):
    home.configure('[sources.default]\nfields."전사" = { min = 0 }')
    put(home, "a", [["E", "1", "청군", 2]])
    put(home, "b", [*(["E", n, "청군", 1] for n in range(2, 42)), ["E", "x", "청군", -1]])
    monkeypatch.setattr(exercise_logs, "MOST_BYTES", 10)
    assert brief(home, 1) == {("E", "청군"): (40, None)}
    assert "가장 최근의 40행만" in text(home) and "격리된 1행" in text(home)
    assert {one["complete"] for one in figures(home)} == {False}


def test_a_briefing_goes_on_without_an_overview_that_fails(home, monkeypatch):
    def fail(*_):
        raise MemoryError

    put(home, "a", [["E", "1", "청군", 2]])
    monkeypatch.setattr(overviews, "survey", fail)
    assert brief(home, 1) == {}
    assert "MemoryError" in text(home) and "전사: 2" in text(home)


@pytest.mark.real_data
def test_a_real_debriefing_gives_the_figures_that_its_raw_file_does(home, shared):
    log = shared / "data/tacview/gameday.xml.gz"
    home.command("inspect", log, "--apply")
    (home.path / "inbox/logs" / log.name).write_bytes(log.read_bytes())
    home.ingest()
    briefing = make_briefing(home.records, "2026-03-01").briefing
    wholes, losses = Counter(), {}
    for one in figures(home):
        wholes[one["measure"]] += one["value"]
        if one["measure"] == "losses":
            losses.setdefault(one["category"], {})[one["side"]] = one["value"]
    assert [wholes[name] for name in ("events", "shots", "hits")] == [1528, 701, 167]
    assert losses["Aircraft"] == {"Allies": 33, "Enemies": 37}
    assert losses["Tank"] == {"Allies": 30, "Enemies": 4}
    assert "Missile" not in losses
    chosen = [briefing.contents.items[at] for at in briefing.contents.summaries[0].chosen]
    assert {item.table.column("사건")[0] for item in chosen} == {"HasBeenDestroyed"}
