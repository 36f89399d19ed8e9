"""Parquet, with every typed column spelled as text."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from sitrep.interface.errors import InputError
from sitrep.reading import grid
from sitrep.reading.cleaning import clean_name
from sitrep.reading.grid import Block, Grid, Header, no_rows

_MOST_ROWS = 65_536


def open_parquet(content: Path | bytes) -> Grid:
    with _open(content) as file:
        names = _flat(file.schema_arrow.empty_table()).column_names
        if not names or not file.metadata.num_rows:
            raise no_rows()
    header = tuple(clean_name(name) or f"column {place + 1}" for place, name in enumerate(names))
    return Grid("parquet", Header(header), partial(_blocks, content))


def _open(content: Path | bytes) -> pq.ParquetFile:
    # As bytes, since a folder's name need not be UTF-8.
    source = (
        pa.BufferReader(content) if isinstance(content, bytes) else pa.OSFile(os.fsencode(content))
    )
    return pq.ParquetFile(source, pre_buffer=False, buffer_size=1 << 20)


def _flat(table: pa.Table) -> pa.Table:
    """Structs as dotted columns, as in JSON, and without the row numbers that pandas adds."""
    while any(pa.types.is_struct(kind) for kind in table.schema.types):
        table = table.flatten()
    names = enumerate(table.column_names)
    return table.select([place for place, name in names if not name.startswith("__index_level_")])


def _blocks(content: Path | bytes) -> Iterator[Block]:
    with _open(content) as file:
        # Stored sizes say little of a dictionary-encoded column, so measure a few rows.
        sample = next(file.iter_batches(256), None)
        if sample is None:
            raise no_rows()
        rows = grid.BLOCK_BYTES * len(sample) // max(sample.nbytes, 1)
        line = 1
        for batch in file.iter_batches(max(1, min(rows, _MOST_ROWS))):
            table = _flat(pa.Table.from_batches([batch]))
            columns = [
                _as_text(name, column.combine_chunks()).fill_null("")
                for name, column in zip(table.column_names, table.columns, strict=True)
            ]
            yield Block(columns, np.arange(line, line + len(table)))
            line += len(table)


def _as_text(name: str, column: pa.Array) -> pa.Array:
    if pa.types.is_dictionary(column.type):
        column = column.dictionary_decode()
    if pa.types.is_nested(column.type) or isinstance(column.type, pa.BaseExtensionType):
        return pa.array(map(_spell, column.to_pylist()), pa.string())
    if pa.types.is_floating(column.type):
        column = pc.if_else(pc.is_nan(column), None, column)
    try:
        text = column.cast(pa.string())
    except pa.ArrowException as error:
        raise InputError(
            f"column {name} holds {column.type} values that are not text. Export it without them."
        ) from error
    if pa.types.is_timestamp(column.type) or pa.types.is_time(column.type):
        # The cast pads every fraction of a second to the column's unit.
        return pc.replace_substring_regex(text, r"(?:\.0+|(\.\d*[1-9])0*)($|[Z+-])", r"\1\2")
    return text


def _spell(value: object) -> str:
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False, default=str)
    return "" if value is None else str(value)
