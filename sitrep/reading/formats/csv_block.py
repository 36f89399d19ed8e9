"""Parses one block of delimited text with Arrow, and works out the line of every record."""

from __future__ import annotations

import csv
import re
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv as arrow_csv

from sitrep.interface.errors import InputError
from sitrep.reading.decoding import Lines
from sitrep.reading.grid import Block, Rejected

_QUOTED = rb'"(?:[^"]++|"")*+"'


def unclosed_quote(line: int) -> InputError:
    return InputError(
        f'a quote (") that opens on line {line} is not closed, so it would swallow the rows '
        "below. Close or remove it."
    )


@dataclass(frozen=True)
class BlockParser:
    delimiter: str
    width: int

    def parse(self, lines: Lines) -> tuple[Block, Lines | None]:
        """The whole records, and the last one apart if it ends inside a quoted cell."""
        lines = replace(lines, text=self._unpad_quotes(lines.text))
        columns, ragged = self._read(lines.text)
        records = len(columns[0]) + len(ragged)
        regular = np.ones(records, bool)
        regular[list(ragged)] = False

        spans = np.ones(records, np.int64)
        if records < lines.count:
            spans[regular] += sum(pc.count_substring(cells, "\n").to_numpy() for cells in columns)
            for index, record in ragged.items():
                spans[index] += record.count("\n")
        starts = np.cumsum(spans) - spans
        last = _from_index(lines, int(starts[-1]))
        whole = records - self._is_open(last.text)
        for index in np.flatnonzero(spans[:whole] > 1).tolist():
            self._check_quotes(lines, starts[index], starts[index] + spans[index])

        if whole < records and ragged.pop(whole, None) is None:
            columns = [cells[:-1] for cells in columns]
        block = self._block(columns, lines.first + starts[:whole], regular[:whole], ragged)
        return block, last if whole < records else None

    def _check_quotes(self, lines: Lines, start: int, stop: int) -> None:
        """A stray quote is closed by a later row's opening quote, which has text after it."""
        sound = self._pattern(rb'(?:(?:QUOTED *|(?!")[^MARK\n]*+)[MARK\n])++')
        if not sound.fullmatch(lines.text, lines.offsets[start], lines.offsets[stop]):
            raise unclosed_quote(lines.first + start)

    def _pattern(self, template: bytes) -> re.Pattern[bytes]:
        mark = re.escape(self.delimiter.encode())
        return re.compile(template.replace(b"QUOTED", _QUOTED).replace(b"MARK", mark))

    def _is_open(self, record: bytes) -> bool:
        whole_cells = rb'(?:(?:QUOTED|(?!"))[^MARK\n]*+MARK)*+'
        return bool(self._pattern(whole_cells + rb'"(?:[^"]++|"")*+').fullmatch(record))

    def _unpad_quotes(self, text: bytes) -> bytes:
        """Arrow takes a quote after a space for text, and would split `1, "a, b"` in three."""
        if self.delimiter == " " or b'"' not in text:
            return text
        data = np.frombuffer(text, np.uint8)
        quotes = np.flatnonzero(data == ord('"'))
        spaced = quotes[data[quotes - 1] == ord(" ")]
        if not np.isin(data[spaced - 2], list(f"{self.delimiter} \n".encode())).any():
            return text
        return self._pattern(rb'(?<![^MARK\n]) *+(QUOTED|"(?s:.*))').sub(rb"\1", text)

    def _read(self, text: bytes) -> tuple[list[pa.Array], dict[int, str]]:
        """The regular records' columns, and the others' text by their place among all."""
        ragged: dict[int, str] = {}

        def set_aside(row: arrow_csv.InvalidRow) -> str:
            ragged[row.number - 1] = row.text
            return "skip"

        table = arrow_csv.read_csv(
            pa.BufferReader(text),
            # With threads, Arrow does not number the ragged rows.
            arrow_csv.ReadOptions(
                use_threads=False,
                block_size=len(text) + 1,
                column_names=[str(place) for place in range(self.width)],
            ),
            arrow_csv.ParseOptions(
                delimiter=self.delimiter,
                newlines_in_values=True,
                ignore_empty_lines=False,
                invalid_row_handler=set_aside,
            ),
            arrow_csv.ConvertOptions(default_column_type=pa.string(), check_utf8=False),
        )
        return [
            cells.chunk(0) if cells.num_chunks == 1 else cells.combine_chunks()
            for cells in table.columns
        ], ragged

    def _block(
        self,
        columns: list[pa.Array],
        lines: np.ndarray,
        regular: np.ndarray,
        ragged: dict[int, str],
    ) -> Block:
        rejected = []
        for index, record in ragged.items():
            cells = tuple(next(csv.reader([record], delimiter=self.delimiter)))
            if any(map(str.strip, cells)):
                reason = f"the header has {self.width} cells, and this row {len(cells)}"
                rejected.append(Rejected(int(lines[index]), reason, cells))
        return Block(columns, lines[regular], rejected, len(ragged) - len(rejected))


def _from_index(lines: Lines, index: int) -> Lines:
    if index == lines.count - 1:  # the usual case, which needs no offsets
        return Lines(lines.first + index, 1, lines.text[lines.text.rfind(b"\n", 0, -1) + 1 :])
    return lines.part(index, lines.count)
