import gzip
from datetime import date, datetime, time
from decimal import Decimal

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter
import xlwt

ROWS = [["report_id", "report_type", "부대"], ["R1", "air", "1대대"]]


@pytest.fixture
def workbook(tmp_path):
    def workbook(**sheets):
        with xlsxwriter.Workbook(tmp_path / "log.xlsx") as book:
            for name, rows in sheets.items():
                sheet = book.add_worksheet(name)
                for index, row in enumerate(rows):
                    sheet.write_row(index, 0, row)
        return tmp_path / "log.xlsx"

    return workbook


def test_typed_sheet_cells_are_spelled_plainly(load, tmp_path):
    cells = [
        ("0730", "@", "0730"),
        (12, "0", "12"),
        (0.1 + 0.2, "0.0", "0.3"),
        (0.00001, "0.0", "0.00001"),
        (date(2026, 3, 14), "mm/dd/yyyy", "2026-03-14"),
        (datetime(2026, 3, 14, 7, 30), "yyyy-mm-dd hh:mm", "2026-03-14 07:30:00"),
        (time(7, 30), "hh:mm", "07:30:00"),
    ]
    with xlsxwriter.Workbook(tmp_path / "log.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row("C3", ["value", "unit"])
        for index, (value, shown, _) in enumerate(cells):
            sheet.write(3 + index, 2, value, book.add_format({"num_format": shown}))
    result = load(tmp_path / "log.xlsx")
    assert result["value"] == [text for _, _, text in cells]
    assert (result.layout.header_line, result.lines[0]) == (3, 4)


def test_a_cell_merged_down_belongs_to_each_of_its_rows(load, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "log.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row("B2", ["report_id", "n"])
        sheet.merge_range("B3:B4", "R1")
        sheet.write_column("C3", [1, 2, 3])
    assert load(tmp_path / "log.xlsx")["report_id"] == ["R1", "R1", ""]


def test_an_old_workbook_is_read_and_a_damaged_one_refused(load, refusal, tmp_path):
    book = xlwt.Workbook()
    sheet = book.add_sheet("일지")
    for place, name in enumerate(["부대", "손실", "일자"]):
        sheet.write(0, place, name)
    sheet.write_merge(1, 2, 0, 0, "1대대")
    sheet.write(1, 1, 12)
    sheet.write(2, 2, date(2026, 3, 14), xlwt.easyxf(num_format_str="yyyy-mm-dd"))
    book.save(tmp_path / "log.xls")
    result = load(tmp_path / "log.xls")
    assert (result["부대"], result["손실"]) == (["1대대"] * 2, ["12", ""])
    assert (result["일자"], result.layout.format) == (["", "2026-03-14"], "xls")
    assert "damaged" in refusal((tmp_path / "log.xls").read_bytes()[:2000], "log.xls")


def test_the_sheet_with_our_columns_is_read(load, workbook):
    path = workbook(notes=[["by", "Kim"], ["on", "Monday"]], empty=[], log=ROWS)
    assert load(path)["부대"] == ["1대대"]


def test_several_logs_in_a_workbook_need_the_sheet_setting(load, refusal, workbook):
    path = workbook(one=ROWS, two=[*ROWS, ["R2", "air", "2대대"]])
    assert "Set sheet" in refusal(path)
    assert "one or two" in refusal(path, sheet="three")
    assert load(path, sheet="Two")["report_id"] == ["R1", "R2"]


def test_typed_parquet_columns_are_spelled_plainly(load, tmp_path):
    columns = {
        "id": ([1234567890123456789, None], ["1234567890123456789", ""]),
        "exact": ([Decimal("39.300"), None], ["39.300", ""]),
        "float": ([39.3, float("nan")], ["39.3", ""]),
        "at": (
            [datetime(2026, 3, 14, 7, 30), datetime(2026, 3, 14, 7, 30, 0, 250_000)],
            ["2026-03-14 07:30:00", "2026-03-14 07:30:00.25"],
        ),
        "unit": (pa.array(["가", None]).dictionary_encode(), ["가", ""]),
        "list": ([[1, 2], None], ["[1, 2]", ""]),
        "nothing": ([None, None], ["", ""]),
    }
    path = tmp_path / "log.parquet"
    pq.write_table(pa.table({name: values for name, (values, _) in columns.items()}), path)
    for result in load(path), load(gzip.compress(path.read_bytes()), "log.parquet.gz"):
        assert {name: result[name] for name in columns} == {
            name: texts for name, (_, texts) in columns.items()
        }
        assert result.lines == [1, 2]


def test_damaged_binary_files_are_refused(refusal, workbook, tmp_path):
    pq.write_table(pa.table({"a": [1]}), tmp_path / "log.parquet")
    for path in tmp_path / "log.parquet", workbook(log=ROWS):
        assert "cut short" in refusal(path.read_bytes()[:-30], path.name)
        assert "something else" in refusal("<html>", path.name)
