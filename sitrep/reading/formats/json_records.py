"""JSON Lines, and JSON documents that hold a list of objects."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from sitrep.interface.errors import InputError
from sitrep.reading import limits
from sitrep.reading.decoding import text_blocks, whole_file
from sitrep.reading.formats.json_values import DECODER, TOO_DEEP, Flattener, Members
from sitrep.reading.grid import Block, Grid, Header, Rejected, check_width, gather, no_rows
from sitrep.reading.header import IsKnown

Record = tuple[int, dict[str, str]] | Rejected

_GAP = re.compile(r"[\s,:]*")


def open_json_lines(path: Path, encoding: str) -> Grid:
    return _grid("jsonl", partial(_line_records, path, encoding), encoding)


def open_json(path: Path, encoding: str, is_known: IsKnown) -> Grid:
    data = whole_file(path, limits.MAX_JSON_BYTES, "Save it as JSON Lines, which streams.")
    try:
        text = re.sub("\r\n?", "\n", data.decode(encoding).removeprefix("\ufeff"))
        start, notes = _find_records(text, is_known)
    except UnicodeError as error:
        raise InputError(f"it has bytes that are not {encoding}. Set encoding.") from error
    except json.JSONDecodeError as error:
        raise InputError(
            f"the JSON is broken at line {error.lineno}, column {error.colno}: {error.msg}. "
            "Mend it, or export it again."
        ) from error
    except RecursionError:
        raise InputError(f"{TOO_DEEP}. Export flat records.") from None
    return _grid("json", partial(_document_records, text, start), encoding, notes)


def _grid(
    name: str, records: Callable[[], Iterator[Record]], encoding: str, notes: tuple[str, ...] = ()
) -> Grid:
    # Any record may bring a new key, so the columns take a pass of their own.
    keys: dict[str, str] = {}
    broken = None
    for record in records():
        if isinstance(record, Rejected):
            broken = broken or record
        else:
            keys.update(record[1])
            check_width(len(keys))
    if not keys and broken:
        raise InputError(
            f"no record can be read (line {broken.line}: {broken.reason}). Each must be a JSON "
            'object, such as {"unit": "A"}.'
        )
    if not keys:
        raise no_rows()
    names = tuple(keys)

    def blocks() -> Iterator[Block]:
        return gather(
            record
            if isinstance(record, Rejected)
            else (record[0], [record[1].get(key, "") for key in names] if record[1] else [])
            for record in records()
        )

    return Grid(name, Header(names), blocks, encoding, notes=notes)


def _line_records(path: Path, encoding: str) -> Iterator[Record]:
    flattener = Flattener()
    for lines in text_blocks(path, encoding, limits.MB):
        for line, text in enumerate(lines.text.decode().split("\n")[:-1], lines.first):
            bare = text.lstrip("\ufeff").strip().removesuffix(",")
            try:
                yield line, flattener.cells(DECODER.decode(bare)) if bare else {}
            except json.JSONDecodeError as error:
                reason = f"broken JSON at column {error.colno}: {error.msg}"
                yield Rejected(line, reason, (text,))
            except ValueError as error:
                yield Rejected(line, str(error), (text,))
            except RecursionError:
                yield Rejected(line, TOO_DEEP, (text,))


def _find_records(text: str, is_known: IsKnown) -> tuple[int, tuple[str, ...]]:
    """Check the document, and say where its first record starts."""
    # Nothing is kept: as Python objects the document would take ten times its size.
    json.loads(text, object_pairs_hook=len, parse_int=len, strict=False)
    start = len(text) - len(text.lstrip())
    if text[start] != "{":
        return start + (text[start] == "["), ()
    members = list(_values(text, start + 1))
    keys = [str(key) for key, _, _ in members[::2]]
    lists = {
        key: begin
        for key, (value, begin, _) in zip(keys, members[1::2], strict=True)
        if isinstance(value, list) and value and isinstance(value[0], Members)
    }
    if not lists or any(is_known(key) for key in keys if key not in lists):
        return start, ()
    if len(lists) > 1:
        raise InputError(
            f"it holds several lists of records ({', '.join(map(repr, lists))}). "
            "Save each as a file of its own."
        )
    [(key, begin)] = lists.items()
    return begin + 1, (f"the rows are the list under {key!r}; other keys are ignored",)


def _values(text: str, position: int) -> Iterator[tuple[object, int, int]]:
    """Each value of well-formed JSON from here to the closing bracket, with its start and end."""
    while (gap := _GAP.match(text, position)) and text[gap.end() : gap.end() + 1] not in "]}":
        value, position = DECODER.raw_decode(text, gap.end())
        yield value, gap.end(), position


def _document_records(text: str, position: int) -> Iterator[Record]:
    flattener = Flattener()
    line, counted = 1, 0
    for value, start, end in _values(text, position):
        line, counted = line + text.count("\n", counted, start), start
        try:
            yield line, flattener.cells(value)
        except ValueError as error:
            yield Rejected(line, str(error), (text[start:end],))
