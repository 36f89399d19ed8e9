import openpyxl
import pytest

from warehouse.history.erasure import retract
from warehouse.outputs.drafts import due_tables
from warehouse.outputs.worksheets import export_awaiting, export_quarantine

REPORTS = ["exercise_id", "report_id", "report"]


def row(report_id, count, report="", exercise="EX1"):
    return [exercise, report_id, "ground", "1대대", count, report]


def test_reports_in_one_file_are_alternatives_and_add_no_row(home):
    home.put("logs/a.csv", [row("R1", 1, "하나"), row("R1", 1, "한 대")])
    home.ingest()
    assert home.references() == {("EX1", "R1"): ("하나", "한 대")}
    assert [len(table.rows) for table in home.tables().values()] == [1]


def test_a_correction_supersedes_and_outlives_a_resaved_log(home):
    home.put("logs/a.csv", [row("R1", 1, "처음")])
    home.ingest()
    home.put("reports/fixed.csv", [["EX1", "R1", "고침"]], REPORTS)
    home.ingest()
    home.put("logs/a.csv", [row("R1", 1, "처음"), row("R2", 2, "둘")])
    home.ingest()
    assert home.references() == {("EX1", "R1"): ("고침",), ("EX1", "R2"): ("둘",)}
    home.put("logs/a.csv", [row("R1", 1, "다시 고침")])
    home.ingest()
    assert home.references() == {("EX1", "R1"): ("다시 고침",)}


def test_a_report_without_an_exercise_needs_an_id_that_only_one_table_had(home):
    home.put("logs/a.csv", [row("R1", 1), row("R2", 2), row("R2", 3, exercise="EX2")])
    home.put("reports/a.csv", [["R1", "하나"], ["R2", "둘"], ["R9", "아홉"]], REPORTS[1:])
    home.ingest()
    assert home.snapshot().facts["notes"] == [
        "1 reports match no table yet", "1 reports match several tables and need an exercise_id",
    ]  # fmt: skip
    home.put("logs/b.csv", [row("R1", 4, exercise="EX2"), row("R9", 9)])
    home.ingest()
    assert home.references() == {("EX1", "R1"): ("하나",), ("EX1", "R9"): ("아홉",)}


def test_sheets_of_awaiting_tables_add_up_even_under_one_name(home):
    home.put("logs/a.csv", [row("007", "=1+1"), row("008", "=1+1"), row("009", 3, "있음")])
    home.ingest()
    path = home.path / "inbox/reports/todo.xlsx"
    for waiting in (2, 1):
        assert export_awaiting(home.workspace, path, 100) == (waiting, 0)
        book = openpyxl.load_workbook(path)
        assert book.active["E2"].value == "부대: 1대대, 수량: =1+1."
        book.active["G2"] = f"{book.active['C2'].value}의 보고"
        book.save(path)
        home.ingest()
    assert sorted(home.references().values()) == [("007의 보고",), ("008의 보고",), ("있음",)]
    retract(home.workspace, "todo.xlsx")
    assert len(home.references()) == 1


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_a_mended_row_returns_to_its_source_and_its_place(home, suffix):
    home.configure(
        '[sources.sim]\nfiles = ["sim*"]\n'
        'delimiter = ","\nrename = { n = "수량" }\nfields."수량".max = 99'
    )
    home.put(
        "logs/sim.csv",
        [["R1", n, "=SUM(A1)"] for n in (1, 200, 3, 4, 5)],
        ["report_id", "n", "비고"],
    )
    home.ingest()
    assert due_tables(home.workspace, None, 10)[0][0].incomplete
    (path,) = export_quarantine(home.workspace, home.path / "inbox", suffix)
    if suffix == ".csv":
        text = path.read_text(encoding="utf-8")
        assert ",200,'=SUM(A1)," in text
        path.write_text(text.replace(",200,", ",2,"), encoding="utf-8")
    else:
        book = openpyxl.load_workbook(path)
        book.active["B2"] = "2"
        book.save(path)
    home.ingest()
    (awaiting,), _ = due_tables(home.workspace, None, 10)
    assert awaiting.table.rows == tuple((n, "=SUM(A1)") for n in "12345")
    assert (awaiting.incomplete, home.sql("FROM quarantine")) == (False, [])
