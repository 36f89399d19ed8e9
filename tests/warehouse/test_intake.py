import csv
import json
import os
from pathlib import Path
from unicodedata import normalize

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sitrep import Table
from tests.workspaces import Home
from warehouse.history.erasure import retract
from warehouse.intake import lake
from warehouse.intake.arrivals import inbox_offers, named_offers
from warehouse.intake.ingestion import Intake

GOOD = [["EX1", f"R{n}", "ground", "1대대", n, f"보고 {n}"] for n in range(1, 10)]
RULES = """
[sources.default.fields]
"수량" = { min = 1, max = 99 }
"부대" = { required = true, pattern = "[0-9]+대대" }
"""


def cells(home, field="수량"):
    return {key[1:]: table.column(field) for key, table in home.tables().items()}


def test_the_same_content_is_taken_once_whatever_its_name(home):
    home.put("logs/a.csv", GOOD)
    home.ingest()
    home.put("logs/b.csv", GOOD)
    assert {name: r.result for name, r in home.ingest().items()} == {
        "a.csv": "unchanged",
        "b.csv": "duplicate",
    }
    assert home.sql("SELECT sum(rows) FROM files WHERE live") == [(9,)]


def test_a_changed_file_supersedes_its_earlier_version_even_after_a_rename(home):
    first = home.put("logs/a.csv", GOOD[:2])
    home.ingest()
    first.rename(first.with_name("b.csv"))
    home.ingest()
    home.put("logs/b.csv", [["EX1", "R1", "ground", "1대대", 50, ""]])
    assert "supersedes" in home.ingest()["b.csv"].message
    assert cells(home) == {("EX1", "R1"): ("50",)}
    home.put("logs/b.csv", GOOD[:2])
    home.ingest()
    assert cells(home) == {("EX1", "R1"): ("1",), ("EX1", "R2"): ("2",)}


def test_an_overwritten_log_says_how_many_tables_no_longer_count(home):
    home.put("logs/a.csv", GOOD[:5])
    home.ingest()
    home.put("logs/a.csv", GOOD[3:])
    assert "3 tables of that version no longer count" in home.ingest()["a.csv"].message


def test_correcting_a_copy_corrects_its_original(home):
    for name in "ab":
        home.put(f"logs/{name}.csv", [["EX1", "R1", "ground", "1대대", 30, ""]])
    home.ingest()
    home.put("logs/b.csv", [["EX1", "R1", "ground", "1대대", 3, ""]])
    for _ in range(2):
        home.ingest()
        assert cells(home) == {("EX1", "R1"): ("3",)}


def test_a_source_named_for_a_file_stays_its_source(home):
    path = home.configure("[sources.navy]").put("logs/a.csv", GOOD)
    list(Intake(home.records)(named_offers([path], "logs", "navy")))
    assert home.ingest()["a.csv"].result == "unchanged"


def test_retracting_a_file_spares_one_that_was_once_its_copy(home):
    for name in ("mon", "tue"):
        home.put(f"logs/{name}.csv", GOOD[:4])
    home.ingest()
    home.put("logs/tue.csv", GOOD[4:])
    home.ingest()
    retract(home.workspace, "mon.csv")
    assert len(home.tables()) == 5


def test_a_retracted_file_that_is_taken_back_has_its_quarantine_again(home):
    path = home.put("logs/a.csv", [*GOOD, ["EX1", "", "ground", "1대대", 1, ""]])
    home.ingest()
    retract(home.workspace, "a.csv")
    assert home.sql("FROM record.quarantine") == []
    list(Intake(home.records)(named_offers([path], "logs", None)))
    assert home.sql("SELECT line FROM quarantine") == [(11,)]


def test_another_file_adds_rows_to_a_table_but_does_not_repeat_them(home):
    row = ["EX1", "R1", "air", "1대대"]
    home.put("logs/a.csv", [[*row, 1, ""], [*row, 1, ""]])
    home.put("logs/b.csv", [[*row, 1, ""], [*row, 2, ""]])
    home.ingest()
    assert cells(home) == {("EX1", "R1"): ("1", "1", "2")}


def test_ids_that_restart_with_each_exercise_or_source_do_not_collide(home):
    home.configure('[sources.navy]\nfiles = ["navy*"]\nrename = { count = "수량" }')
    home.put(
        "logs/army.csv",
        [["EX1", "R1", "ground", "1대대", 1, ""], ["EX2", "R1", "ground", "1대대", 2, ""]],
    )
    home.put("logs/navy.csv", [["EX1", "R1", 3, "x"]], ["exercise_id", "report_id", "count", "new"])
    home.ingest()
    assert {key: table.column("수량") for key, table in home.tables().items()} == {
        ("default", "EX1", "R1"): ("1",),
        ("default", "EX2", "R1"): ("2",),
        ("navy", "EX1", "R1"): ("3",),
    }


@pytest.mark.parametrize(
    ("bad", "reason"),
    [
        (["EX1", "", "ground", "1대대", 1, ""], "report_id is empty"),
        (["EX1", "X", "ground", "1대대", 100, ""], "수량 is above 99: 100"),
        (["EX1", "X", "ground", "1대대", "many", ""], "many"),
        (["EX1", "X", "ground", "", 1, ""], "부대 is required"),
        (["EX1", "X", "ground", "1대대x", 1, ""], "부대 does not match"),
        (["EX1", "X", "ground", "1대대", 1, "", "extra"], "7"),
    ],
)
def test_a_bad_row_is_quarantined_with_its_line_and_the_rest_go_on(home, bad, reason):
    two_lines = ["EX1", "R0", "ground", "1대대", 1, "첫 줄\n둘째 줄"]
    home.configure(RULES).put("logs/a.csv", [two_lines, bad, *GOOD])
    home.ingest()
    ((file, line, found),) = home.sql("SELECT file, line, reason FROM quarantine")
    assert (file, line) == ("inbox/logs/a.csv", 4)
    assert reason in found
    assert len(home.tables()) == 10


def test_faults_of_a_whole_table_quarantine_that_table_alone(home, monkeypatch):
    monkeypatch.setattr(lake, "MAX_TABLE_ROWS", 2)
    many = [["EX2", f"R{n}", "ground", "1대대", n, ""] for n in range(30)]
    two_types = [["EX3", "A", kind, "1대대", 1, ""] for kind in ("air", "sea")]
    too_long = [["EX3", "B", "air", "1대대", n, ""] for n in range(3)]
    home.put("logs/a.csv", GOOD)
    home.put("logs/b.csv", [*two_types, *too_long, ["EX1", "R1", "sea", "1대대", 7, ""], *many])
    home.ingest()
    reasons = dict(home.sql("SELECT line, reason FROM quarantine"))
    assert sorted(reasons) == [2, 3, 4, 5, 6, 7]
    assert "two report types" in reasons[2]
    assert "more than 2 rows" in reasons[4]
    assert "another file" in reasons[7]
    assert cells(home)["EX1", "R1"] == ("1",)


def test_too_large_a_bad_share_refuses_the_file_and_keeps_its_earlier_version(home):
    home.configure(RULES).put("logs/a.csv", GOOD)
    home.ingest()
    home.put("logs/a.csv", [[*row[:4], 500, ""] for row in GOOD[:5]] + GOOD[5:])
    first, again = home.ingest()["a.csv"], home.ingest()["a.csv"]
    assert (first.result, first.news, again.news) == ("too many bad rows", True, False)
    assert "5 of 9 rows" in first.message
    assert len(home.tables()) == 9
    home.put("logs/a.csv", GOOD)
    home.ingest()
    assert home.sql("FROM quarantine") == []


def test_an_unreadable_file_does_not_block_the_others(home):
    (home.path / "inbox/logs/a.xlsx").write_bytes(b"PK\x03\x04 cut short")
    home.put("logs/b.csv", GOOD)
    assert [receipt.result for receipt in home.ingest().values()] == ["unreadable", "ingested"]
    assert home.sql("SELECT file FROM quarantine") == [("inbox/logs/a.xlsx",)]


@pytest.mark.skipif(os.uname().sysname != "Linux", reason="only Linux tells who has a file open")
def test_a_file_that_is_still_being_copied_waits(home):
    with home.put("logs/a.csv", GOOD[:4]).open("a", encoding="utf-8") as file:
        assert home.ingest()["a.csv"].result == "growing"
        csv.writer(file).writerows(GOOD[4:])
    assert home.ingest()["a.csv"].rows == 9


def test_changed_source_settings_read_the_file_again(home):
    home.put("logs/a.csv", GOOD[:1])
    home.ingest()
    home.configure('[sources.default]\ndrop = ["부대"]').ingest()
    assert [table.fields for table in home.tables().values()] == [("수량",)]


def test_a_dry_run_stores_nothing(home):
    home.put("logs/a.csv", [*GOOD, ["EX1", "", "ground", "1대대", 1, ""]])
    (receipt,) = Intake(home.records, dry_run=True)(inbox_offers(home.workspace))
    assert (receipt.rows, receipt.first_bad[0].line) == (9, 11)
    assert home.sql("FROM files") == []
    assert not home.workspace.lake.exists()


CELL = st.text(st.characters(exclude_categories=("Cs", "Cc", "Cf", "Z")), max_size=8).map(
    "x{}".format
) | st.sampled_from(
    [
        "0730",
        "39.300",
        "1234567890123456789",
        "=1+1",
        "a\nb",
        '"',
        "'; --",
        "</v>",
        " pad ",
        "",
    ]
)


@settings(max_examples=15)
@given(
    st.lists(st.tuples(CELL.filter(str.strip), CELL, CELL), min_size=1, max_size=5), st.booleans()
)
def test_any_table_survives_save_ingest_and_read(tmp_path_factory, rows, as_json):
    home, fields = Home.new(tmp_path_factory.mktemp("home")), ["a", "A b", 'x"; DROP']
    lines = [["R1", *row] for row in rows]
    if as_json:
        records = (
            json.dumps(dict(zip(["report_id", *fields], line, strict=True))) for line in lines
        )
        Path(home.path, "inbox/logs/a.jsonl").write_text("\n".join(records))
    else:
        home.put("logs/a.csv", lines, ["report_id", *fields])
    home.ingest()
    typed = [
        {f: normalize("NFC", c).strip() for f, c in zip(fields, row, strict=True)} for row in rows
    ]
    assert list(home.tables().values()) == [Table.from_rows(typed, report_id="R1")]


@pytest.mark.real_data
def test_each_real_track_file_ingests_with_every_row_accounted_for(home, shared):
    for path in (shared / "data/tracks").iterdir():
        (home.path / "inbox/logs" / path.name).write_bytes(path.read_bytes())
    found = {name[:4]: (r.rows, r.tables, r.quarantined) for name, r in home.ingest().items()}
    assert found == {
        "CSV_": (402, 402, 0),
        "Sole": (8000, 8000, 0),
        "UAV_": (965, 965, 0),
        "sumo": (19977, 19977, 0),
    }


def test_the_command_needs_no_server_and_is_still_a_recorded_run(home):
    log = home.put("logs/a.csv", [["E", "R1", "t", "1대대", "3", ""]])
    process = home.start("ingest", log, own_server=True)
    _, err = process.communicate(timeout=600)
    assert process.returncode == 0, err
    assert home.sql("SELECT flow, status FROM runs") == [("ingest", "completed")]
    assert not list(home.path.rglob("prefect.db"))
