import subprocess
import sys

import duckdb
import pytest

from sitrep import DamagedError, SitrepError
from warehouse.intake.drift import Arrivals
from warehouse.store.database import publish
from warehouse.store.runs import Run, mark_crashed, recorded
from warehouse.store.workspace import Workspace

ROW = ["EX1", "R1", "ground", "1대대", 1, ""]
CONTRACT = {
    "runs": "run_id, started_at, status",
    "metric_history": "run_id, recorded_at, system, model_id, role, split, slice, metric, value, "
    "n, eval_set_id, signature",
    "predictions": "run_id, system, model_id, example_id, prediction, reference",
    "splits": "kind, example_id, group_id, split",
    "releases": "system, model_id, decision, reason, decided_at",
    "quarantine": "file, line, reason",
}


def note(home, count=1):
    for number in range(count):
        home.records.append("steps", [{"step": str(number)}])


def test_a_new_workspace_has_every_promised_view_for_any_duckdb_client(home):
    with duckdb.connect(home.workspace.database, read_only=True) as connection:
        for view, columns in CONTRACT.items():
            assert connection.sql(f"SELECT {columns} FROM {view}").fetchall() == []


def test_publishing_is_incremental_and_rebuilds_a_damaged_database(home):
    for count in (1, 2):
        note(home)
        assert home.sql("SELECT count(*) FROM steps") == [(count,)]
    home.workspace.database.unlink()
    home.workspace.database.write_bytes(b"not a database")
    assert home.sql("SELECT count(*) FROM steps") == [(2,)]


def test_packed_records_read_the_same(home):
    note(home, 150)
    before = home.records.read("steps")
    home.records.pack()
    assert len(home.records.sources("steps")) < 30
    assert home.records.read("steps") == before
    publish(home.workspace, afresh=True)
    assert home.sql("SELECT count(*) FROM steps") == [(150,)]


def test_a_damaged_record_or_lake_file_is_named(home):
    home.put("logs/a.csv", [[*ROW[:5], "보고"]])
    home.ingest()
    (rows,) = home.workspace.lake.rglob("rows.parquet")
    rows.write_bytes(rows.read_bytes()[:50])
    with pytest.raises(DamagedError, match=r"rows\.parquet is missing or damaged"):
        home.snapshot()
    note(home)
    home.records.files("steps")[0].write_bytes(b"")
    with pytest.raises(DamagedError, match="records/steps"):
        publish(home.workspace)


def test_a_workspace_of_a_later_format_is_refused(home):
    (home.path / "records/format").write_text("99")
    with pytest.raises(SitrepError, match="Upgrade sitrep"):
        Workspace.open(home.path)


def test_a_dead_run_is_marked_crashed_and_a_live_one_is_not(home):
    script = """
import os, sys
from warehouse.store.runs import *
with recorded(Run(Workspace.open(sys.argv[1]), "dead"), "nightly"):
    os._exit(1)
"""
    subprocess.run([sys.executable, "-c", script, home.path], check=False)
    with recorded(Run(home.workspace, "live"), "nightly"):
        assert mark_crashed(home.workspace) == ["dead"]
    assert dict(home.sql("SELECT run_id, status FROM runs")) == {
        "dead": "crashed",
        "live": "completed",
    }


def test_drift_names_new_and_vanished_types_and_fields_and_a_night_without_logs(home):
    def look():
        home.ingest()
        arrivals = Arrivals(home.records)
        found = list(arrivals.changes())
        arrivals.record(found)
        return {(drift.kind, drift.subject) for drift in found}

    home.put("logs/1.csv", [ROW, ["EX1", "R2", "air", "1대대", 1, ""]])
    assert look() == set()
    assert look() == {("no_fresh_data", None)}
    home.put(
        "logs/2.csv",
        [["R1", "ground", "1대대", "비"], ["R2", "sea", "함", ""]],
        ["report_id", "report_type", "부대", "날씨"],
    )
    assert look() == {
        ("new_type", "sea"),
        ("vanished_type", "air"),
        ("new_field", "ground.날씨"),
        ("vanished_field", "ground.수량"),
    }
