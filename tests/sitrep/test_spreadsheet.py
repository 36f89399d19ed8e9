import io
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st
from python_calamine import CalamineWorkbook

from sitrep.interface.errors import InputError
from sitrep.interface.spreadsheet import escape, unescape, write_csv, write_sheet


@given(st.text("'=+-@ \t\r1.a"))
def test_escaping_is_reversible(text):
    assert unescape(escape(text)) == text


@pytest.mark.parametrize("text", ["=1+1", "+82", "-1+1", "@A1", " =1", "\t1", "＝1"])
def test_text_that_a_spreadsheet_would_evaluate_is_escaped(text):
    assert escape(text) == f"'{text}"


def test_negative_numbers_stay_and_headers_are_escaped_too():
    stream = io.StringIO()
    write_csv(stream, ["=a", "b", "c"], [["-21.69", None, "x,y"]])
    assert stream.getvalue() == '\'=a,b,c\n-21.69,,"x,y"\n'


def test_csv_starts_with_a_byte_order_mark(tmp_path):
    write_sheet(tmp_path / "out.csv", ["부대"], [["1대대"]])
    assert (tmp_path / "out.csv").read_bytes() == "부대\n1대대\n".encode("utf-8-sig")


def test_every_workbook_cell_is_text(tmp_path):
    path = tmp_path / "out.xlsx"
    write_sheet(path, ["a", "b", "c"], [["0730", 12, "{=1+1}"]])
    rows = CalamineWorkbook.from_path(path).get_sheet_by_index(0).to_python()
    assert rows[1] == ["0730", "12", "{=1+1}"]
    with zipfile.ZipFile(path) as archive:
        assert b"<f" not in archive.read("xl/worksheets/sheet1.xml")


def test_a_cell_too_long_for_a_workbook_is_not_cut_in_silence(tmp_path):
    with pytest.raises(InputError, match=r"\.csv"):
        write_sheet(tmp_path / "out.xlsx", ["a"], [["x" * 40_000]])
    assert list(tmp_path.iterdir()) == []


def test_other_suffixes_are_refused(tmp_path):
    with pytest.raises(InputError, match=r"\.csv or \.xlsx"):
        write_sheet(tmp_path / "out.pdf", ["a"], [])
