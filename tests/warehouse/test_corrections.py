import json

import pytest
from rich.cells import cell_len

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


def line(name, report_id, text, based_on="청룡대대는 전차 10대를 관측함.", **more):
    ids = {"correction_id": name, "exercise_id": "E", "report_id": str(report_id)}
    return json.dumps(ids | {"report": text, "based_on": based_on, "author": name[0]} | more)


def deliver(home, name, *lines):
    (home.path / "inbox/reports" / f"{name}.jsonl").write_text("\n".join(lines), encoding="utf-8")
    home.ingest()
    return dict(home.sql("SELECT correction_id, status FROM corrections"))


def test_a_clash_waits_for_a_person_and_a_file_that_is_saved_again_undoes_nothing(
    drafted, cli, monkeypatch
):
    first = line("a1", 0, "전차 10대 식별.")
    deliver(drafted, "a", first)
    second = line("b1", 0, long := "청룡대대는 전차 10대를 확인함." + " 계속 감시 중임." * 9)
    assert deliver(drafted, "b", second) == {"a1": "taken", "b1": "clashing"}
    assert drafted.references() == {("E", "0"): ("전차 10대 식별.",)}
    monkeypatch.setenv("COLUMNS", "60")
    listing = cli("--home", drafted.path, "review", "--accept", "all")[1]
    assert "b1  clashing  E/0  b" in listing and "전차 10대 식별. (a)" in listing
    assert max(map(cell_len, listing.splitlines())) <= 60
    cli("--home", drafted.path, "review", "--accept", "b1", "--author", "Lead")
    states = deliver(drafted, "a again", first, line("a2", 1, "전차 11대 식별."))
    assert states == {"a1": "replaced", "b1": "accepted", "a2": "taken"}
    assert drafted.references()["E", "0"] == (long,)
    assert drafted.sql("SELECT decided_by FROM corrections WHERE author = 'b'") == [("Lead",)]


def test_a_file_of_the_first_form_that_repeats_old_work_clashes(drafted):
    own = ["E", 0, "전차 10대 식별."]
    for name, lines in enumerate([[own], [["E", 0, "전차 10대 확인."]], [own, ["E", 1, "11대."]]]):
        drafted.put(f"reports/{name}.csv", lines, REPORTS)
        drafted.ingest()
    assert drafted.references()["E", "0"] == ("전차 10대 확인.",)
    assert drafted.sql("SELECT correction FROM corrections WHERE status = 'clashing'") == [
        (own[2],)
    ]


def test_a_held_one_is_replaced_by_a_good_one_and_accepting_it_says_what_that_does(drafted, cli):
    assert deliver(drafted, "a", line("a1", 0, "수량은 77대임.")) == {"a1": "held"}
    assert deliver(drafted, "b", line("b1", 0, "수량은 10대임."))["a1"] == "replaced"
    said = cli("--home", drafted.path, "review", "--accept", "a1")[2]
    assert "The writer learns no sentence that is contradicted" in said
    assert drafted.references() == {("E", "0"): ("수량은 77대임.",)}


def test_lines_that_are_cut_off_or_fit_no_table_are_listed_until_they_are_mended(drafted, cli):
    whole, stray, cut = (line(f"a{n}", n, f"전차 {n + 10}대.") for n in (0, 55, 2))
    states = deliver(drafted, "a", whole, stray, cut[:-30])
    assert states == {"a0": "taken", "a55": "unmatched", "a2": "unreadable"}
    assert "cannot be accepted" in cli("--home", drafted.path, "review", "--accept", "a55")[2]
    drafted.put("logs/late.csv", [["E", 55, "t", "청룡대대", 65, ""]])
    assert set(deliver(drafted, "b", cut).values()) == {"taken"}
    assert len(drafted.references()) == 3


def test_a_decision_in_a_file_counts_once(drafted, cli):
    refusal = line("c1", 0, "전차 77대.", follows="a1", decision="refuse")
    assert deliver(drafted, "a", line("a1", 0, "전차 77대."), refusal) == {"a1": "refused"}
    cli("--home", drafted.path, "review", "--accept", "a1")
    assert deliver(drafted, "again", refusal) == {"a1": "accepted"}
