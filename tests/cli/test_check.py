"""`sitrep check`, with no workspace and no training."""

import csv
from pathlib import Path

import pytest

from tests.workspaces import json_lines

LOSSES = (("1대대", 12), ("7대대", 25), ("3대대", 9))
TRUE, FALSE = "손실은 총 46명임.", "손실은 총 25명임."


def write(name, header, *lines):
    with Path(name).open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([header, *lines])
    return name


def log(*more, **reports):
    lines = ([name, *row, text] for name, text in reports.items() for row in LOSSES)
    return write("log.csv", ["report_id", "부대", "손실", "report"], *lines, *more)


def verdicts(out):
    return {
        record["report_id"]: [
            (one["text"], one["verdict"]) for one in record["statements"] if one["text"].isdigit()
        ]
        for record in json_lines(out)
    }


def test_the_wrong_words_are_marked_with_the_right_ones(cli, tmp_path):
    code, out, err = cli("check", log(A=TRUE, B=FALSE))
    assert code == 0
    assert TRUE in out
    assert "손실은 총 [25 → 46]명임." in out
    assert "1 of 2 reports are flagged" in err
    assert [path.name for path in tmp_path.iterdir()] == ["log.csv"]


def test_strict_fails_on_a_false_report_alone(cli):
    assert cli("check", log(A=TRUE), "--strict")[0] == 0
    assert cli("check", log(A=TRUE, B=FALSE), "--strict")[0] == 1


def test_a_bad_row_file_or_report_is_named_and_the_rest_are_judged(cli):
    Path("empty.csv").touch()
    logs = log(["C", "1대대", 1, "", "extra"], A="", B=""), "empty.csv"
    reports = write("reports.csv", ["report_id", "report"], ["A", TRUE], ["Z9", TRUE], ["B", FALSE])
    code, out, err = cli("check", *logs, "--reports", reports, "--format", "jsonl")
    assert code == 0
    assert verdicts(out) == {"A": [("46", "proved")], "B": [("25", "contradicted")]}
    assert all(said in err for said in ("line 8", "empty.csv", "Z9"))
    assert cli("check", log(A=TRUE), "empty.csv", "--strict")[0] == 1


def test_a_log_without_reports_is_refused_with_advice(cli):
    code, out, err = cli("check", log(A=""))
    assert (code, out) == (1, "")
    assert "--reports" in err


@pytest.mark.real_data
def test_no_true_staff_report_is_contradicted(cli, shared):
    logs = (shared / f"staff/{name}.csv" for name in ("engagements", "supply", "contacts"))
    records = json_lines(cli("check", *logs, "--format", "jsonl")[1])
    assert len(records) == 60
    assert not [one for r in records for one in r["statements"] if one["verdict"] == "contradicted"]
