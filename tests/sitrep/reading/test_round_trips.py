import csv
import io
import json
import re
from contextlib import suppress
from unicodedata import normalize
from unittest.mock import patch

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sitrep.interface.errors import InputError
from sitrep.interface.spreadsheet import write_sheet
from sitrep.reading.cleaning import PADDING, clean

HEADER = ["report_id", "부대", "b c", "report"]
PIECES = [
    *",;\t|\"'\n\r =-#\\\xa0\0",
    "0730",
    "39.300",
    "NA",
    "전차",
    "\u1112\u1161\u11ab",
    "e\u0301",
]
cells = st.lists(st.sampled_from(PIECES) | st.characters(codec="utf-8"), max_size=5).map("".join)
tables = st.lists(st.tuples(cells, cells, cells), min_size=1, max_size=6).map(
    lambda rows: [[f"R{index}", *row] for index, row in enumerate(rows)]
)
block_sizes = st.sampled_from([7, 50, 1 << 20])


def normalized(cell):
    return normalize("NFC", re.sub("\r\n?", "\n", cell).strip(PADDING))


def assert_survives(result, rows):
    assert result.rejected == []
    assert [[row[name] for name in HEADER] for row in result.rows] == [
        list(map(normalized, row)) for row in rows
    ]


def as_line(cells, delimiter=","):
    stream = io.StringIO()
    csv.writer(stream, delimiter=delimiter).writerow(cells)
    return stream.getvalue()


@given(st.lists(cells), st.integers(0, 2))
def test_byte_checks_never_skip_a_cell_that_needs_cleaning(texts, offset):
    column = pa.array(texts, pa.string())[offset:]
    assert clean(column).to_pylist() == list(map(normalized, texts[offset:]))


@given(tables, st.sampled_from(",;\t|"), st.sampled_from(["utf-8", "utf-16"]), block_sizes)
def test_any_table_survives_delimited_text(load, rows, delimiter, encoding, size):
    text = "".join(as_line(row, delimiter) for row in [HEADER, *rows])
    with patch("sitrep.reading.grid.BLOCK_BYTES", size):
        assert_survives(load(text.encode(encoding)), rows)


@given(tables, st.booleans())
def test_any_table_survives_json(load, rows, escaped):
    records = [dict(zip(HEADER, row, strict=True)) for row in rows]
    lines = "\n".join(json.dumps(record, ensure_ascii=escaped) for record in records)
    assert_survives(load(lines, "log.jsonl"), rows)
    assert_survives(load(json.dumps(records, ensure_ascii=escaped, indent=1), "log.json"), rows)


@given(tables)
def test_any_table_survives_parquet(load, rows):
    stream = io.BytesIO()
    pq.write_table(pa.table(list(zip(*rows, strict=True)), HEADER), stream, row_group_size=2)
    assert_survives(load(stream.getvalue(), "log.parquet"), rows)


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
@given(rows=tables)
def test_any_table_survives_an_export(load, tmp_path, suffix, rows):
    path = tmp_path / f"export.{suffix}"
    write_sheet(path, [*HEADER, "sitrep_origin"], [[*row, "log.csv:2"] for row in rows])
    assert_survives(load(path), rows)


@given(st.lists(st.lists(cells, max_size=5)), block_sizes)
def test_line_numbers_are_those_an_editor_shows(load, records, size):
    text = "title\r\n\r\n" + as_line(HEADER) + as_line("abcd")
    kept, ragged = [4], []
    for index, record in enumerate(records):
        row = [f"R{index}", *record] if record else []
        if row:
            (kept if len(row) == len(HEADER) else ragged).append(
                len(text.encode().splitlines()) + 1
            )
        text += as_line(row)
    with patch("sitrep.reading.grid.BLOCK_BYTES", size):
        result = load(text)
    assert (result.lines, list(result.reasons)) == (kept, ragged)
    assert result.blank == records.count([])


@pytest.mark.parametrize("name", ["log.csv", "log.json", "log.jsonl"])
@given(st.binary() | st.lists(st.sampled_from([*PIECES, *"{}[]:1"])).map("".join))
def test_any_content_is_read_or_refused_with_a_message(load, name, content):
    with suppress(InputError):
        load(content, name)
