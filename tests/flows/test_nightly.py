"""The nightly flow through the `sitrep` command, with real Prefect and tiny real models."""

import errno
import json
import os
import signal
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer

import duckdb
import psutil
import pytest

from sitrep.simulator.logs import simulate
from tests.workspaces import json_lines
from warehouse.store.faults import describe, is_lasting

CHAMPION = "SELECT model_id FROM champions"


@pytest.fixture
def webhook():
    calls = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            calls.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            self.send_response(204)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f'[notify]\nwebhook = "http://127.0.0.1:{server.server_port}/"\n', calls
        server.shutdown()


def wait_for_checkpoint(home, process):
    while not any(home.path.glob(".sitrep/training/*/checkpoint.safetensors")):
        assert process.poll() is None, process.communicate()[1]
        time.sleep(0.02)


def weights(home):
    ((model_id,),) = home.sql("SELECT arg_max(model_id, trained_at) FROM models")
    return (
        home.path / "artifacts/models" / model_id / "transformers/model.safetensors"
    ).read_bytes()


def test_a_log_with_three_exercises_trains_releases_records_and_writes(first_night):
    ((champion,),) = first_night.sql(CHAMPION)
    assert first_night.sql("SELECT status FROM runs") == [("completed",)]
    bleu = "SELECT role, value FROM metric_history WHERE metric = 'bleu' AND split = 'test'"
    scores = dict(first_night.sql(f"{bleu} AND slice = 'all'"))
    assert scores["challenger"] >= scores["baseline"] > 30  # the baseline is the templates
    assert first_night.sql(
        "SELECT count(DISTINCT slice), count(DISTINCT metric), count(DISTINCT split) "
        "FROM metric_history"
    ) == [(9, 9, 4)]
    reports = json_lines((first_night.path / "out/reports.jsonl").read_text(encoding="utf-8"))
    assert [report["model_id"] for report in reports] == [champion] * 9
    assert "3 exercises, fewer than 20" in first_night.last_steps()["split"][1]


def test_a_moved_workspace_runs_again_and_trains_nothing_while_a_reader_holds_the_database(trained):
    counts = "SELECT (SELECT count(*) FROM metric_history), (SELECT count(*) FROM releases)"
    before = trained.sql(counts)
    with duckdb.connect(trained.workspace.database, read_only=True) as reader:
        trained.command_apart("run")
        assert reader.sql("SELECT count(*) FROM runs").fetchall() == [(1,)]
    steps = trained.last_steps()
    assert {name for name, (outcome, _) in steps.items() if outcome != "skipped"} == {"drift"}
    assert "unchanged" in steps["train"][1]
    assert trained.sql(counts) == before


def test_a_deliberately_worse_model_is_rejected_with_a_reason_and_a_webhook_call(trained, webhook):
    champion = trained.sql(CHAMPION)
    trained.configure(webhook[0], steps=2, writer="templates = false").command("run")
    ((decision, reason),) = trained.sql(
        "SELECT decision, reason FROM releases ORDER BY decided_at DESC LIMIT 1"
    )
    assert (decision, reason.split(":")[0]) == ("reject", "Less true")
    assert trained.sql(CHAMPION) == champion
    assert [call["event"] for call in webhook[1]] == ["rejected"]


def test_a_bad_share_fails_one_run_and_leaves_the_champion(trained, webhook):
    champion = trained.configure(webhook[0]).sql(CHAMPION)
    trained.put("logs/bad.csv", [["EX", "", "ground", "1대대", n, ""] for n in range(5)])
    _, err = trained.command("run", code=1)
    assert "5 of 5 rows are bad" in err
    assert trained.sql(CHAMPION) == champion
    assert [call["event"] for call in webhook[1]] == ["failed"]
    trained.command("run")
    assert trained.sql("SELECT status FROM runs ORDER BY started_at")[1:] == [
        ("failed",),
        ("completed",),
    ]


def test_after_a_kill_training_resumes_on_its_snapshot_and_ends_as_if_uninterrupted(
    home, first_night
):
    simulate(home.path / "inbox", reports=300, exercises=3)
    process = home.start("run", start_new_session=True)
    wait_for_checkpoint(home, process)
    os.killpg(process.pid, signal.SIGKILL)
    process.communicate()
    assert "crashed" in home.command("status")[0]
    simulate(home.path / "inbox", reports=30, seed=1)
    home.command("run")
    assert "resumed at step" in home.last_steps()["train"][1]
    assert home.sql("SELECT status FROM runs ORDER BY started_at") == [("crashed",), ("completed",)]
    assert weights(home) == weights(first_night)


def test_two_runs_at_once_train_one_model_even_if_its_process_is_killed_once(trained):
    ((champion,),) = trained.sql(CHAMPION)
    simulate(trained.path / "inbox", reports=60, seed=1)
    runs = [trained.start("run", own_server=True) for _ in range(2)]
    wait_for_checkpoint(trained, runs[0])
    children = (child for run in runs for child in psutil.Process(run.pid).children())
    next(child for child in children if "tasks.trainer" in child.cmdline()).kill()
    for run in runs:
        assert (run.communicate(timeout=600), run.returncode)[1] == 0
    assert trained.sql("SELECT parent_id FROM models ORDER BY trained_at") == [(None,), (champion,)]
    assert trained.sql("SELECT count(*) FROM releases") == [(2,)]
    assert trained.sql("SELECT count(*), count(DISTINCT file) FROM files") == [(16, 16)]


def test_a_damaged_champion_is_reported_and_replaced(trained):
    damaged = trained.configure(writer='architecture = "templates"').sql(CHAMPION)
    next(trained.path.glob("artifacts/models/*/writer.json")).write_text("{")
    assert "writer.json differs" in trained.command("run")[1]
    assert trained.sql(CHAMPION) != damaged


def test_on_day_one_ingest_and_run_give_drafts_to_correct(home, tmp_path):
    (path,) = [p for p in simulate(tmp_path, reports=40, unreported=1) if "air_track" in p.name]
    out, _ = home.command("ingest", path, "--format", "jsonl")
    home.configure("[output]\nmax_reports = 2").command("run")
    assert json_lines(out)[0]["tables"] == 3
    assert "read out field by field" in home.last_steps()["write"][1]
    assert "1 more wait" in home.last_steps()["write"][1]
    assert len((home.path / "out/reports.csv").read_text(encoding="utf-8").splitlines()) == 3


def test_an_experiment_is_stored_printed_and_not_repeated(trained):
    trained.configure("[training]\nworkers = 2", steps=10)
    command = [
        "experiment",
        "--types",
        "recon_video",
        "--seeds",
        2,
        "--methods",
        "transformer",
        "no-multi-task",
    ]
    out, _ = trained.command(*command)
    for said in (" ± ", "are the same model", "An example of recon_video"):
        assert said in out
    assert trained.sql("SELECT count(*) FROM steps WHERE step = 'trial'") == [(2,)]
    results = json_lines(trained.command_apart(*command, "--format", "jsonl")[0])
    assert trained.last_steps()["trial"][0] == "skipped"
    assert {row["seeds"] for row in results} == {2}
    assert trained.sql("SELECT count(*) FROM experiment_results") == [(len(results),)]
    assert trained.sql("SELECT count(*) FROM models") == [(1,)]


def test_a_full_disk_is_not_retried_and_is_put_into_words():
    error = RuntimeError(f"IO Error: could not write: {os.strerror(errno.ENOSPC)}")
    assert is_lasting(error)
    assert "The disk is full" in describe(error)
    assert not is_lasting(OSError(errno.ESTALE, os.strerror(errno.ESTALE)))
