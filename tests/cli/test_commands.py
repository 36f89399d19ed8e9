import csv
import io
import subprocess
import sys
from types import SimpleNamespace

import pytest

from cli.main import make_app
from sitrep import Table, Writer
from tests.workspaces import json_lines

ROW = ["EX1", "R1", "ground", "=1대대", 12, ""]


def test_help_imports_nothing_heavy():
    script = "import sys, cli.main; cli.main.main(['--help']); print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", script], text=True).split())
    assert not loaded & {"torch", "prefect", "pyarrow", "duckdb", "pydantic", "numpy"}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["wirte"], "no such command"),
        (["search", "q.txt", "--top", "0"], "above 0"),
        (["run", "--minutes", "nan"], "above 0"),
        (["edit", "a.txt", "--task", "[/poem]"], "[/poem]"),
        (["promote", "writer-0"], "--reason"),
        (["status", "--colour"], "--colour"),
    ],
)
def test_a_mistaken_flag_is_named(cli, arguments, cause):
    code, out, err = cli(*arguments)
    assert (code, out) == (2, "")
    assert cause in err


def test_a_value_that_looks_like_something_else_stays_text():
    words = ["explain", "[1]", "null", "--id", '["a"]', "none", "--source", "none", "--home=a"]
    bound = make_app().parse_args(words)[1].arguments
    assert [path.name for path in bound["logs"]] == ["[1]", "null"]
    assert (bound["id"], bound["source"]) == (['["a"]', "none"], "none")
    query = "-- every run\nFROM runs"
    assert make_app().parse_args(["sql", query])[1].arguments == {"query": query}


def test_init_makes_a_workspace_that_commands_find_from_below(cli, tmp_path, monkeypatch):
    assert cli("init", "--preset", "tiny")[0] == 0
    assert {"inbox", "out", "warehouse.duckdb", "sitrep.toml", "prefect.yaml"} <= {
        p.name for p in tmp_path.iterdir()
    }
    monkeypatch.chdir(tmp_path / "inbox" / "logs")
    assert json_lines(cli("status", "--format", "jsonl")[1])[0]["state"] == "none"
    assert {"setting": "preset", "value": "tiny"}.items() < json_lines(
        cli("settings", "--format", "jsonl")[1]
    )[0].items()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["sql", "SELECT nope FROM runs"], "nope"),
        (["sql", "DELETE FROM record.runs"], "read-only"),
        (["write", "missing.csv"], "no such file"),
        (["ingest", "missing.csv"], "no such file"),
        (["ingest", ".", "--kind", "tables"], "no kind named tables"),
        (["run", "--only", "poet"], "no system named poet"),
        (["export", "writer", "there"], "no release yet"),
        (["rollback", "writer"], "no earlier release"),
        (["promote", "writer-0", "--reason", "x"], "no model writer-0"),
        (["retract", "a.csv"], "has not been ingested"),
        (["status", "--home", "elsewhere"], "sitrep init"),
    ],
)
def test_a_mistake_exits_with_a_message_that_names_it(cli, home, arguments, cause):
    code, out, err = cli("--home", home.path, *arguments)
    assert (code, out) == (1, "")
    assert cause in err


def test_sql_prints_each_format_and_never_a_formula(cli, home):
    query = "SELECT '=1+1' a, 1.5 b, NULL c, DATE '2026-03-14' d, [1] e, 'nan'::DOUBLE f"
    printed = {
        style: cli("sql", query, "--home", home.path, "--format", style)[1]
        for style in ("jsonl", "csv", "table")
    }
    assert json_lines(printed["jsonl"]) == [
        {"a": "=1+1", "b": 1.5, "c": None, "d": "2026-03-14", "e": [1], "f": None}
    ]
    assert list(csv.reader(io.StringIO(printed["csv"])))[1][:3] == ["'=1+1", "1.5", ""]
    assert "=1+1" in printed["table"]


def test_on_day_one_write_reads_the_table_out_and_says_so(cli, home):
    code, out, err = cli("write", home.put("logs/a.csv", [ROW]), "--format", "jsonl", "--strict")
    (record,) = json_lines(out)
    assert (code, record["report"], record["flags"]) == (0, "부대: =1대대, 수량: 12.", [])
    assert record["values"][1] == {
        "text": "12",
        "start": 14,
        "end": 16,
        "field": "수량",
        "row": 0,
        "derived": None,
    }
    assert "read out field by field" in err


def test_strict_fails_on_a_flag_and_on_a_row_that_was_left_out(cli, trained):
    path = trained.put("logs/a.csv", [ROW])
    code, out, _ = cli("write", path, "--home", trained.path, "--format", "jsonl")
    assert (code, json_lines(out)[0]["flags"][0]["kind"]) == (0, "unknown_type")
    assert cli("write", path, "--home", trained.path, "--strict")[0] == 1
    code, _, err = cli("write", trained.put("logs/a.csv", [ROW, [*ROW, "extra"]]), "--strict")
    assert code == 1
    assert "line 3" in err


def test_an_exported_release_writes_what_the_command_writes(cli, trained, tmp_path):
    cells = {"시각": "0730", "부대": "달빛함", "위도": "37.300", "경도": "127.050"}
    path = trained.put(
        "logs/a.csv", [["warship_observation", *cells.values()]], ["report_type", *cells]
    )
    (record,) = json_lines(cli("write", path, "--home", trained.path, "--format", "jsonl")[1])
    assert cli("export", "writer", "exported", "--home", trained.path)[0] == 0
    (report,) = Writer.load(tmp_path / "exported").write(
        [Table.from_rows([cells], "warship_observation")]
    )
    assert report.text == record["report"]
    assert "달빛함" in report.text
    _, out, _ = cli("explain", path, "--model", "exported", "--format", "jsonl")
    assert sum(row["attention"] for row in json_lines(out)) == pytest.approx(1, abs=0.01)
    assert "달빛함" in (tmp_path / "explain.html").read_text(encoding="utf-8")


def test_a_dry_run_shows_how_the_file_was_understood(cli, home):
    lines = [[n, 1] for n in "abcde"] + [["", 1]]
    _, out, _ = cli(
        "ingest",
        home.put("logs/a.csv", lines, ["보고번호", "수량"]),
        "--dry-run",
        "--home",
        home.path,
    )
    for said in (
        "column 보고번호: report_id",
        "column 수량: field 수량",
        "5 rows in 5 tables",
        "line 7: report_id is empty",
    ):
        assert said in out


def test_score_reads_a_text_a_line_in_any_encoding_and_minds_the_line_count(cli, tmp_path):
    (tmp_path / "hyp").write_bytes("전차 12대를 관측함\r\n\r\n".encode("cp949"))
    (tmp_path / "ref").write_text("전차 12대를 관측함\n특이사항 없음", encoding="utf-8")
    options = ["--metric", "rouge-1", "--tokenizer", "whitespace", "--format", "jsonl"]
    assert json_lines(cli("score", "hyp", "ref", *options)[1])[0]["value"] == 50
    (tmp_path / "hyp").write_text("one line")
    assert "hyp has 1 lines, and the references have 2" in cli("score", "hyp", "ref", *options)[2]


def test_doctor_finds_a_damaged_champion(cli, trained):
    assert cli("doctor", "--home", trained.path)[0] == 0
    next(trained.path.glob("artifacts/models/*/served/model.bin")).write_bytes(b"")
    code, out, _ = cli("doctor", "--home", trained.path)
    assert code == 1
    assert "served/model.bin differs" in out


def test_doctor_says_where_models_would_run_badly_and_that_a_share_is_unsafe(
    cli, home, monkeypatch
):
    home.configure('[language_model]\nmodel = "some/model"')
    mounts = [SimpleNamespace(mountpoint=str(home.path), fstype="nfs4")]
    monkeypatch.setattr("psutil.disk_partitions", lambda all: mounts)
    monkeypatch.setattr("sitrep.training.gpus.has_gpu", lambda: False)
    said = cli("doctor", "--home", home.path, "--format", "csv")[1]
    assert "network share (nfs4)" in said and "some/model runs on the CPU" in said
    monkeypatch.setattr("sitrep.training.gpus.has_gpu", lambda: True)
    monkeypatch.setattr("sitrep.training.gpus.cublas_fault", lambda: "No cuBLAS.")
    said = cli("doctor", "--home", home.path, "--format", "csv")[1]
    assert "writer will serve on the CPU. No cuBLAS." in said and "some/model runs" not in said


def test_the_demo_keeps_out_of_a_workspace_with_real_logs(cli, home):
    home.put("logs/a.csv", [ROW])
    assert "holds logs of yours" in cli("demo", "--home", home.path)[2]
