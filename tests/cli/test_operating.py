import shutil

import pyarrow.parquet as pq
import pytest

from sitrep.metrics.gate import Ruling
from tests.workspaces import json_lines
from warehouse.history.page import write_history
from warehouse.store.releases import Releases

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
        written = [p for p in trained.path.glob("out/**/*.*") if mark in p.read_text("utf-8")]
        return stored + written + trained.sql(f"FROM predictions WHERE input LIKE '%{mark}%'")

    assert champion in run("retract", name, "--dry-run")[1]
    assert traces()
    assert f"Models that learned from it: {champion}" in run("retract", name)[1]
    assert traces() == []
    assert trained.ingest()[name].result == "retracted"
    assert trained.sql("FROM splits WHERE report_type = 'recon_video'") == []
    assert trained.references()
