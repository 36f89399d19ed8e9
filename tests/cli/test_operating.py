import os
import shutil
import subprocess
import sys
from datetime import UTC, datetime, timedelta

import pyarrow.parquet as pq
import pytest
import time_machine

from sitrep.metrics.gate import Ruling
from tasks.data import watch_drift
from tests.sharing import prefect_address
from tests.workspaces import json_lines
from warehouse.history.garbage import collect_nightly
from warehouse.history.page import write_history
from warehouse.store.releases import Releases
from warehouse.store.runs import Run

CHAMPION = "SELECT model_id, pinned FROM champions"


@pytest.fixture
def run(cli, trained):
    return lambda *arguments: cli("--home", trained.path, *arguments)


def add_models(home, *names):
    """Copies of the first model under other ids."""
    first = home.records.read("models")[0]
    models = home.path / "artifacts/models"
    for name in names:
        shutil.copytree(models / first["model_id"], models / name)
        home.records.append("models", [first | {"model_id": name}])
    return first["model_id"]


def test_rollbacks_walk_back_through_the_releases_and_pin(run, trained):
    first = add_models(trained, "writer-b", "writer-c")
    for name in ("writer-b", "writer-c"):
        assert run("promote", name, "--reason", "it reads better")[0] == 0
    for wanted in ("writer-b", first):
        run("rollback", "writer")
        assert trained.sql(CHAMPION) == [(wanted, True)]
    assert run("rollback", "writer")[0] == 0
    assert trained.sql(CHAMPION) == []
    assert run("rollback", "writer")[0] == 1


def test_the_first_writer_is_rolled_back_to_the_templates(run, trained):
    assert "templates" in run("rollback", "writer")[1]
    log = trained.path / "inbox/logs/synthetic-0-recon_video.csv"
    written = json_lines(run("write", log, "--format", "jsonl")[1])
    ((model_id, way),) = {(one["model_id"], one["written_by"]) for one in written}
    assert (model_id.split("-")[0], way) == ("templates", "template")
    facts = json_lines(run("status", "--format", "jsonl")[1])
    assert f"{model_id} (pinned)" in [fact["state"] for fact in facts]
    page = write_history(trained.workspace).read_text(encoding="utf-8")
    header = page[: page.index("</header>")]
    assert all(said in header for said in (model_id, ">pinned<", "<dt>contradicted</dt>"))
    assert "templates alone" in run("explain", log)[2]


def test_the_gate_cannot_replace_a_pinned_champion(run, trained):
    first, better = add_models(trained, "writer-b"), Ruling("promote", "Better.")
    releases = Releases(trained.records, "writer")
    run("pin", "writer")
    assert "pinned" in releases.decide("writer-b", first, better, "").reason
    assert trained.sql(CHAMPION) == [(first, True)]
    run("unpin", "writer")
    releases.decide("writer-b", first, better, "")
    assert trained.sql(CHAMPION) == [("writer-b", False)]


def test_gc_spares_the_lake_the_records_and_kept_releases(run, trained):
    first = add_models(trained, "writer-b", "writer-c", "writer-rejected", "writer-latest")
    for name in ("writer-b", "writer-c"):
        run("promote", name, "--reason", "x")
    before = set(trained.path.rglob("*"))
    listed = {
        row["path"]
        for row in json_lines(run("gc", "--keep", 1, "--dry-run", "--format", "jsonl")[1])
    }
    assert {f"artifacts/models/{first}", "artifacts/models/writer-rejected"} < listed
    assert before <= set(trained.path.rglob("*"))
    run("gc", "--keep", 1)
    assert {
        path.relative_to(trained.path).parts[0] for path in before - set(trained.path.rglob("*"))
    } == {"artifacts"}
    assert {p.name for p in trained.path.glob("artifacts/models/*")} == {
        "writer-b",
        "writer-c",
        "writer-latest",
    }
    assert run("rollback", "writer")[0] == 0


def test_nothing_is_erased_under_a_run(run, trained):
    with trained.workspace.in_use():
        assert "A run is in progress" in run("gc")[2]


def test_retract_erases_every_trace_and_names_the_models(run, trained):
    name, mark = "synthetic-0-recon_video.csv", "정찰비행대대"
    ((champion, _),) = trained.sql(CHAMPION)

    def traces():
        stored = [
            p for p in trained.path.rglob("*.parquet") if mark in str(pq.read_table(p).to_pydict())
        ]
        written = [name for name in trained.files_with(mark) if name.startswith("out/")]
        return stored + written + trained.sql(f"FROM predictions WHERE input LIKE '%{mark}%'")

    assert champion in run("retract", name, "--dry-run")[1]
    assert traces()
    assert f"Models that learned from it: {champion}" in run("retract", name)[1]
    assert traces() == []
    assert trained.ingest()[name].result == "retracted"
    assert trained.sql("FROM splits WHERE report_type = 'recon_video'") == []
    assert trained.references()


def test_a_damaged_database_is_rebuilt(run, trained):
    database = trained.workspace.database
    whole = database.read_bytes()
    for damaged in (b"rubbish", whole[:20_000] + bytes(len(whole) - 20_000)):
        database.unlink()
        database.write_bytes(damaged)
        assert run("history")[0] == 0
        assert json_lines(run("sql", "SELECT count(*) AS n FROM runs", "--format=jsonl")[1]) == [
            {"n": 1}
        ]


def test_a_low_disk_needs_a_person_before_it_is_full(run, trained):
    assert run("status", "--check")[0] == 0
    trained.configure("[health]\nmin_free_gb = 1e9")
    code, out, _ = run("status", "--check", "--format=jsonl")
    assert (code, json_lines(out)[0]["subject"]) == (1, "disk_low")


def test_the_nights_gc_keeps_to_its_policy_unless_it_is_turned_off(trained):
    add_models(trained, *(f"writer-{letter}" for letter in "bcde"))
    stored = set(trained.path.glob("artifacts/*/*"))
    pages = set(trained.path.glob("out/briefings/*"))
    with time_machine.travel(datetime.now(UTC) + timedelta(46)):
        collect_nightly(trained.configure("[gc]\nnightly = false").workspace)
        assert stored | pages == {
            *trained.path.glob("artifacts/*/*"),
            *trained.path.glob("out/*/*"),
        }
        collect_nightly(trained.configure().workspace)
    assert [path.name for path in stored if not path.exists()] == ["writer-b"]
    assert pages and not any(path.exists() for path in pages)
    assert (trained.path / "out/briefing.html").exists()


def test_drift_names_the_unknown_tokens_and_their_file(trained):
    trained.put("logs/odd.csv", [["EX", "R1", "ground_observation", "뷁쀍대", 1, ""]])
    trained.ingest()
    watch_drift.fn(Run(trained.workspace, "tonight"))
    query = "SELECT tokens, files, message, advice FROM drift WHERE kind = 'unknown_tokens'"
    ((tokens, files, message, advice),) = trained.sql(query)
    assert "뷁쀍대" in tokens and files == ["inbox/logs/odd.csv"]
    assert "뷁쀍대" in message and "odd.csv" in message and advice


def test_status_and_sql_import_neither_prefect_nor_a_model(trained):
    script = (
        "import sys; from cli.main import main; main(['status']); main(['sql', 'FROM health'])\n"
        "heavy = {'prefect', 'torch', 'transformers', 'great_expectations', 'ctranslate2'}\n"
        "sys.exit(', '.join(heavy & set(sys.modules)) or 0)"
    )
    env = os.environ | {"SITREP_HOME": str(trained.path)}
    done = subprocess.run([sys.executable, "-c", script], env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_a_night_with_nothing_new_imports_neither_great_expectations_nor_a_model(trained):
    script = (
        "import sys; from cli.main import main; assert not main(['run'])\n"
        "heavy = {'torch', 'transformers', 'great_expectations', 'ctranslate2', 'kiwipiepy'}\n"
        "sys.exit(', '.join(heavy & set(sys.modules)) or 0)"
    )
    env = os.environ | {"SITREP_HOME": str(trained.path), "PREFECT_API_URL": prefect_address()}
    done = subprocess.run([sys.executable, "-c", script], env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
