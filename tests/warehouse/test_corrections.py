import pytest

from sitrep.writer.report import Report
from tests.workspaces import json_lines
from warehouse.datasets.examples import LOADERS, Lake
from warehouse.history import erasure
from warehouse.outputs.drafts import due_tables, store_drafts
from warehouse.store.catalogue import Catalogue

REPORTS = ["exercise_id", "report_id", "report"]


def draft(home, wording, model_id="writer-a"):
    due, _ = due_tables(home.workspace, model_id, 100)
    written = [(one, Report(wording.format(*one.table.rows[0]))) for one in due]
    store_drafts(home.records, model_id, written)


def pairs(home):
    lake = Lake(home.records, Catalogue(home.records))
    return {
        (h.example.input.text, *h.example.references): h.part for h in LOADERS["edits"].load(lake)
    }


@pytest.fixture
def drafted(home):
    home.put("logs/a.csv", [["E", n, "t", "청룡대대", n + 10, ""] for n in range(10)])
    home.ingest()
    draft(home, "{}는 전차 {}대를 관측함.")
    return home


def test_a_correction_is_the_writers_reference_and_the_editors_pair_in_its_tables_split(drafted):
    splits = dict(drafted.sql("SELECT example_id, coalesce(half, split) FROM splits"))
    lines = [["E", n, f"청룡대대는 전차 {n + 10}대를 식별함."] for n in range(10)]
    drafted.put("reports/a.csv", lines, REPORTS)
    drafted.ingest()
    assert drafted.references() == {("E", str(n)): (text,) for _, n, text in lines}
    assert pairs(drafted) == {
        (text.replace("식별", "관측"), text): splits[str(n)] for _, n, text in lines
    }


def test_the_pair_has_the_draft_that_was_corrected_and_not_a_later_one(drafted):
    draft(drafted, "{}, {}대 보고.", "writer-b")
    drafted.put("reports/a.csv", [["E", 0, "청룡대대는 전차 10대를 식별함."]], REPORTS)
    drafted.ingest()
    assert [source for source, _ in pairs(drafted)] == ["청룡대대는 전차 10대를 관측함."]


def test_a_value_in_no_cell_is_held_until_a_person_decides(drafted, cli):
    drafted.put("reports/a.csv", [["E", 0, "전차 10대."]], REPORTS)
    drafted.ingest()
    drafted.put("reports/b.csv", [["E", 0, "전차 77대."], ["E", 1, "전차 88대."]], REPORTS)
    drafted.ingest()
    assert drafted.references() == {("E", "0"): ("전차 10대.",)}
    assert "2 say what their tables do not" in cli("--home", drafted.path, "status")[1]
    first, second = json_lines(cli("--home", drafted.path, "review", "--format", "jsonl")[1])
    assert "77" in first["reason"]
    decisions = "--accept", first["correction_id"], "--refuse", second["correction_id"]
    assert not cli("--home", drafted.path, "review", *decisions, "--format", "jsonl")[1]
    assert drafted.references() == {("E", "0"): ("전차 77대.",)}

    lines = [["E", 0, "전차 77대."], ["E", 1, "전차 88대."], ["E", 2, "전차 12대."]]
    drafted.put("reports/b.csv", lines, REPORTS)
    drafted.ingest()
    assert drafted.references() == {("E", "0"): ("전차 77대.",), ("E", "2"): ("전차 12대.",)}
    assert "no correction" in cli("--home", drafted.path, "review", "--accept", "x")[2]


def test_a_held_corrections_reason_gives_the_tables_value_and_a_true_one_is_taken(drafted):
    lines = [["E", 3, "청룡대대의 수량은 77대임."], ["E", 2, "청룡대대의 수량은 열두 대임."]]
    drafted.put("reports/a.csv", lines, REPORTS)
    drafted.ingest()
    taken, held = drafted.sql("SELECT status, reason FROM corrections ORDER BY report_id")
    assert (taken[0], held[0]) == ("taken", "held")
    assert "77 is contradicted: the table gives 13" in held[1]


def test_a_report_of_a_table_that_was_never_drafted_is_no_correction(home):
    home.put("logs/a.csv", [["E", 0, "t", "청룡대대", 10, ""]])
    home.put("reports/a.csv", [["E", 0, "제2보: 전차 10대."]], REPORTS)
    home.ingest()
    assert home.references() == {("E", "0"): ("제2보: 전차 10대.",)}
    assert not home.sql("FROM corrections")


def test_retracting_the_file_erases_its_corrections(drafted):
    path = drafted.put("reports/a.csv", [["E", 0, "전차 10대 식별."]], REPORTS)
    drafted.ingest()
    erasure.retract(drafted.workspace, str(path))
    assert not drafted.records.read("corrections")
    assert not pairs(drafted)
