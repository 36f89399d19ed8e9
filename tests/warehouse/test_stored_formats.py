"""Workspaces that earlier versions stored, on synthetic logs. Never make one again: add one."""

import shutil
from pathlib import Path

import pytest

from sitrep.simulator.logs import simulate
from tests.workspaces import Home, json_lines
from warehouse.store.workspace import FORMAT

STORED = Path(__file__).parents[1] / "stored"


@pytest.mark.parametrize("number", range(1, FORMAT + 1))
def test_a_stored_workspace_opens_whole_and_takes_new_logs(cli, tmp_path, number):
    shutil.unpack_archive(STORED / f"format-{number}.tar.xz", tmp_path / "home")
    home = Home(tmp_path / "home")
    assert cli("doctor", "--home", home.path)[0] == 0
    for view in ("runs", "metric_history", "predictions", "splits", "releases", "quarantine"):
        stored = json_lines((home.path / "expected" / f"{view}.jsonl").read_text(encoding="utf-8"))
        columns = [name for name in stored[0] if not name.endswith("_at")]
        query = f"SELECT {', '.join(columns)} FROM {view}"
        now = json_lines(cli("sql", query, "--home", home.path, "--format", "jsonl")[1])
        assert sorted(map(str, now)) == sorted(str({n: row[n] for n in columns}) for row in stored)

    log = home.path / "inbox/logs/synthetic-0-recon_video.csv"
    written = json_lines(cli("write", log, "--home", home.path, "--format", "jsonl")[1])
    assert all(record["model_id"] and record["values"] for record in written)
    assert {record["written_by"] for record in written} == {"model"}
    code, out, _ = cli("explain", log, "--home", home.path, "--format", "jsonl")
    assert code == 0
    assert sum(row["attention"] for row in json_lines(out)) == pytest.approx(2, abs=0.01)
    assert written[0]["report"] in (home.path / "out/explain.html").read_text(encoding="utf-8")

    assert {receipt.result for receipt in home.ingest().values()} == {"unchanged"}
    examples = len(home.references())
    simulate(home.path / "inbox", reports=20, seed=1, unreported=0)
    home.ingest()
    assert len(home.references()) == examples + 20


def test_a_writer_of_format_1_writes_what_its_own_version_wrote(monkeypatch, tmp_path):
    # The stored texts are from oneDNN's AVX2 kernels, whose int8 sums saturate. With VNNI, that
    # version itself writes half of them otherwise.
    monkeypatch.setenv("CT2_USE_MKL", "0")
    monkeypatch.setenv("CT2_FORCE_CPU_ISA", "AVX2")
    monkeypatch.setenv("ONEDNN_MAX_CPU_ISA", "AVX2")
    shutil.unpack_archive(STORED / "format-1.tar.xz", tmp_path / "home")
    logs = sorted(tmp_path.glob("home/inbox/logs/*.csv"))
    now = json_lines(Home(tmp_path / "home").command_apart("write", *logs, "--format", "jsonl")[0])
    then = (STORED / "format-1-reports.txt").read_text(encoding="utf-8").splitlines()
    same = [record["report"] == text for record, text in zip(now, then, strict=True)]
    assert sum(same) >= len(then) - 5  # int8 sums differ between CPUs, and may swap close beams
