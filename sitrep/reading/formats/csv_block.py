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
from sitrep.reading.furniture import FOOTNOTE, is_footnote
from sitrep.reading.grid import Block, Rejected

_QUOTED = rb'"(?:[^"]++|"")*+"'
_FIGURE = re.compile(r' *"?[-+]?\d[\d.:/ -]*"? *')


def unclosed_quote(line: int) -> InputError:
    return InputError(
        f'a quote (") that opens on line {line} is not closed, so it would swallow the rows '
        "below. Close or remove it."
    )


@dataclass(frozen=True)
class BlockParser:
    delimiter: str
    width: int
    short_rows: bool = False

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
        if self._are_rows(lines.part(start, stop).text.decode()[:-1].split("\n")):
            raise InputError(
                f'the lone quotes (") on lines {lines.first + start} and {lines.first + stop - 1} '
                "would make those rows one. If they are ditto marks, write the values out; else "
                "remove them."
            )

    def _are_rows(self, texts: list[str]) -> bool:
        """Whether the lines of one record are each a row, if their quotes are taken as text."""
        rows = [text.split(self.delimiter) for text in texts if text.strip()]
        least = 2 if self.short_rows else self.width
        if len(rows) < 2 or not all(least <= len(cells) <= self.width for cells in rows):
            return False
        # A text of several lines may by chance have as many commas on each as a row has.
        figures = [{at for at, cell in enumerate(row) if _FIGURE.fullmatch(cell)} for row in rows]
        dittos = all('"' in map(str.strip, cells) for cells in (rows[0], rows[-1]))
        opens_early = '"' in map(str.strip, rows[0][:-1])
        return dittos or opens_early or (self.width > 2 and bool(set.intersection(*figures)))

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
        rejected, short, blank = [], {}, 0
        for index, record in ragged.items():
            cells = tuple(next(csv.reader([record], delimiter=self.delimiter)))
            line, lacking = int(lines[index]), self.width - len(cells)
            reason = f"the header has {self.width} cells, and this row {len(cells)}"
            if not any(map(str.strip, cells)):
                blank += 1
            elif self._is_remark(cells):
                rejected.append(Rejected(line, FOOTNOTE, cells, no_record=True))
            elif lacking < 0:
                rejected.append(Rejected(line, reason, cells))
            elif self._has_ditto(record):
                rejected.append(Rejected(line, f'{reason}: two lone quotes (") join cells', cells))
            elif self.short_rows:
                short[index] = cells + ("",) * lacking
            else:
                reason += ". If the last cells were left off, set short_rows = true"
                rejected.append(Rejected(line, reason, cells))
        if not short:
            return Block(columns, lines[regular], rejected, blank)
        indices = np.concatenate([np.flatnonzero(regular), list(short)])
        order = np.argsort(indices)
        columns = [
            pa.concat_arrays([column, pa.array(more, pa.string())]).take(order)
            for column, more in zip(columns, zip(*short.values(), strict=True), strict=True)
        ]
        return Block(columns, lines[indices[order]], rejected, blank)

    def _is_remark(self, cells: tuple[str, ...]) -> bool:
        if len(cells) > self.width:
            return cells[0].startswith("※")
        is_sentence = len(cells) == 1 and len(cells[0].split()) > 2 and self.width > 2
        return is_footnote(cells) or (is_sentence and not self.short_rows)

    def _has_ditto(self, record: str) -> bool:
        return '"' in map(str.strip, record.split(self.delimiter))


def _from_index(lines: Lines, index: int) -> Lines:
    if index == lines.count - 1:  # the usual case, which needs no offsets
        return Lines(lines.first + index, 1, lines.text[lines.text.rfind(b"\n", 0, -1) + 1 :])
    return lines.part(index, lines.count)
