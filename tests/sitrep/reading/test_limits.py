import gzip

import pytest
import xlsxwriter

from sitrep.interface.spreadsheet import write_sheet
from sitrep.reading import limits


def test_an_overlong_cell_rejects_its_row_and_is_counted_in_characters(load):
    longest = "가" * limits.MAX_CELL_CHARACTERS
    result = load(f"a,b\n1,{longest}\n2,{longest}가\n")
    assert result.lines == [2]
    assert "100,000 characters" in result.reasons[3]


def test_too_many_columns_are_refused(refusal):
    names = [f"c{place}" for place in range(limits.MAX_COLUMNS + 1)]
    assert "1,000 columns" in refusal(f"{','.join(names)}\n" * 2)
    assert "1,000 columns" in refusal("".join(f'{{"{name}": 1}}\n' for name in names), "a.jsonl")


@pytest.mark.parametrize("depth", [limits.MAX_JSON_DEPTH + 1, 100_000])
def test_deep_json_is_refused(load, refusal, depth):
    record = '{"a":' * depth + "1" + "}" * depth
    assert "levels deep" in load(f'{{"a": 1}}\n{record}', "log.jsonl").reasons[2]
    assert "levels deep" in refusal(f"[{record}]", "log.json")


def test_an_endless_line_is_refused(refusal, monkeypatch):
    monkeypatch.setattr(limits, "MAX_RECORD_BYTES", 1000)
    assert "a line is longer" in refusal("a,b\n" + "x" * 2000)


def test_gzip_that_swells_too_much_is_refused(refusal, monkeypatch):
    monkeypatch.setattr(limits, "GZIP_RATIO_APPLIES_FROM", 1000)
    assert "500 times" in refusal(gzip.compress(b"a,b\n" + b"1,2\n" * 1_000_000))


def test_formats_that_are_read_whole_have_a_size_limit(refusal, monkeypatch, tmp_path):
    monkeypatch.setattr(limits, "MAX_JSON_BYTES", 5)
    assert "JSON Lines" in refusal('[{"a": 1}]', "log.json")
    write_sheet(tmp_path / "log.xlsx", ["a"], [["x" * 30_000]])
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 20_000)
    assert "unpacks to more" in refusal(tmp_path / "log.xlsx")


def test_a_stray_cell_far_away_does_not_exhaust_memory(refusal, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "log.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "a")
        sheet.write("XFD1048576", "x")
    assert "stray cells" in refusal(tmp_path / "log.xlsx")
