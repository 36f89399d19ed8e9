"""CSV and its relatives: finds the delimiter and the header, then streams the rows."""

from __future__ import annotations

import csv
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from sitrep.reading import grid, limits
from sitrep.reading.decoding import SAMPLE_BYTES, Lines, text_blocks
from sitrep.reading.formats.csv_block import BlockParser, unclosed_quote
from sitrep.reading.grid import Block, Grid
from sitrep.reading.header import SAMPLE_ROWS, IsKnown, Row, find_header
from sitrep.reading.source import Source

_DELIMITERS = ",\t;|"
_MOST_CELLS = 8_000_000  # in one block: an empty line costs one byte, but a whole row of cells

# The standard parser splits the first lines and ragged rows. Our own limits refuse long cells.
csv.field_size_limit(max(csv.field_size_limit(), 4 * limits.MAX_RECORD_BYTES))


def open_delimited(path: Path, encoding: str, source: Source, is_known: IsKnown) -> Grid:
    start = source.header_line or 1
    lines = _first_lines(path, encoding, start)
    delimiter = source.delimiter or max(
        _DELIMITERS, key=lambda mark: _fitness(_split(lines, mark, start), is_known)
    )
    rows = _split(lines, delimiter, start)
    header = find_header(rows, is_known, source.header_line, source.short_rows)
    assert header.line is not None
    header_end = header.line + "".join(dict(rows)[header.line]).count("\n")
    parser = BlockParser(delimiter, len(header.names), source.short_rows)

    def blocks() -> Iterator[Block]:
        return _ahead(_blocks(path, encoding, parser, header_end + 1))

    return Grid("tsv" if delimiter == "\t" else "csv", header, blocks, encoding, delimiter)


def _first_lines(path: Path, encoding: str, start: int) -> list[str]:
    lines: list[str] = []
    size = 0
    for block in _from_line(text_blocks(path, encoding, SAMPLE_BYTES), start):
        size += len(block.text)
        wanted = block.part(0, 10 * SAMPLE_ROWS - len(lines))
        lines += (line.decode() for line in wanted.text.splitlines(keepends=True))
        if len(lines) >= 10 * SAMPLE_ROWS or size > 4 * SAMPLE_BYTES:
            break
    return lines


def _split(lines: Sequence[str], delimiter: str, start: int) -> list[Row]:
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=delimiter != " ")
    rows: list[Row] = []
    line = start
    for cells in reader:
        if any(map(str.strip, cells)):
            rows.append((line, cells))
        if len(rows) == SAMPLE_ROWS:
            break
        line = start + reader.line_num
    return rows


def _fitness(rows: Sequence[Row], is_known: IsKnown) -> tuple[bool, int, int]:
    """How well a delimiter splits: into names we know, then into many equally wide rows."""
    wide = [cells for _, cells in rows if len(cells) > 1]
    if not wide:
        return False, 0, 0
    named = any(is_known(cell) for cells in wide[:20] for cell in cells[:50])
    width, count = max(Counter(map(len, wide)).items(), key=lambda item: item[::-1])
    # In a file of one column, a mark that some cells happen to hold is no delimiter.
    if not named and (len(rows[-1][1]) == 1 and 2 * len(wide) <= len(rows)):
        return False, 0, 0
    return named, count, width


def _from_line(blocks: Iterator[Lines], start: int) -> Iterator[Lines]:
    for lines in blocks:
        if lines.first + lines.count > start:
            yield lines.part(start - lines.first, lines.count)


def _ahead(blocks: Iterator[Block]) -> Iterator[Block]:
    """Parse the next block on another core while this one is used."""
    with ThreadPoolExecutor(1) as pool:
        coming = pool.submit(next, blocks, None)
        while block := coming.result():
            coming = pool.submit(next, blocks, None)
            yield block


def _with_last_line(blocks: Iterator[Lines]) -> Iterator[Lines]:
    """A last line that has no line end comes as a block of its own, and joins the one before."""
    held = None
    for lines in blocks:
        if held and lines.count == 1 and len(held.text) <= grid.BLOCK_BYTES:
            lines = held + lines
        elif held:
            yield held
        held = lines
    if held:
        yield held


def _blocks(path: Path, encoding: str, parser: BlockParser, start: int) -> Iterator[Block]:
    most = _MOST_CELLS // max(parser.width, 8)
    unfinished = None
    for lines in _from_line(_with_last_line(text_blocks(path, encoding, grid.BLOCK_BYTES)), start):
        for skipped in range(0, lines.count, most):
            part = lines.part(skipped, skipped + most)
            block, unfinished = parser.parse(unfinished + part if unfinished else part)
            if unfinished and len(unfinished.text) > limits.MAX_RECORD_BYTES:
                raise unclosed_quote(unfinished.first)
            yield block
    if unfinished:
        raise unclosed_quote(unfinished.first)
