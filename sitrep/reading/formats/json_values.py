"""Turns a JSON object into cells. Numbers keep their text, and nested objects dotted names."""

from __future__ import annotations

import json

from sitrep.reading.cleaning import clean_name
from sitrep.reading.limits import MAX_JSON_DEPTH

TOO_DEEP = f"JSON is nested more than {MAX_JSON_DEPTH} levels deep, which is the limit"


class Members(tuple):
    """An object's `(key, value)` pairs, in which a repeated key can still be seen."""


class _Number(str):
    pass


DECODER = json.JSONDecoder(
    object_pairs_hook=Members,
    parse_float=_Number,
    parse_int=_Number,
    parse_constant=_Number,
    strict=False,
)


class Flattener:
    """Remembers the keys it has cleaned, since every record repeats them."""

    def __init__(self) -> None:
        self._names: dict[str, str] = {}

    def cells(self, record: object) -> dict[str, str]:
        """The record's cells by column. A `ValueError` says why it has none."""
        if not isinstance(record, Members):
            raise ValueError("not a JSON object")
        cells: dict[str, str] = {}
        self._add(record, "", 1, cells)
        try:
            "".join((*cells, *cells.values())).encode()
        except UnicodeEncodeError:
            raise ValueError("a \\u escape is half of a character") from None
        return cells

    def _add(self, members: Members, prefix: str, depth: int, cells: dict[str, str]) -> None:
        if depth > MAX_JSON_DEPTH:
            raise ValueError(TOO_DEEP)
        for key, value in members:
            name = self._names.get(key) or self._names.setdefault(key, clean_name(key) or "column")
            name = prefix + name
            if name in cells:
                raise ValueError(f"the key {name!r} appears twice")
            if isinstance(value, str):
                cells[name] = value
            elif isinstance(value, Members):
                self._add(value, name + ".", depth + 1, cells)
            else:
                cells[name] = "" if value is None else _spell(value, depth + 1)


def _spell(value: object, depth: int) -> str:
    """JSON text again; `json.dumps` cannot write a number as it was typed."""
    if isinstance(value, _Number):
        return value
    if not isinstance(value, Members | list):
        return json.dumps(value, ensure_ascii=False)
    if depth > MAX_JSON_DEPTH:
        raise ValueError(TOO_DEEP)
    if isinstance(value, list):
        return "[" + ", ".join(_spell(item, depth + 1) for item in value) + "]"
    pairs = (f"{_spell(key, depth)}: {_spell(item, depth + 1)}" for key, item in value)
    return "{" + ", ".join(pairs) + "}"
