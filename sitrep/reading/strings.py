"""Cheap ways to look at and change an Arrow column of strings."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc


def buffers(column: pa.Array) -> tuple[np.ndarray, np.ndarray]:
    """Views of the column's bytes, and of where each cell starts in them and the last ends."""
    _, offsets, data = column.buffers()
    starts = np.frombuffer(offsets, np.int32, len(column) + 1, 4 * column.offset)
    text = np.frombuffer(data or b"", np.uint8)[starts[0] : starts[-1]]
    return text, starts - starts[0] if starts[0] else starts


def byte_lengths(column: pa.Array) -> np.ndarray:
    return np.diff(buffers(column)[1])


def ending_in(column: pa.Array, last_bytes: bytes, longest: int) -> np.ndarray:
    """The indices of the cells that end in one of these bytes, and are no longer than that."""
    text, starts = buffers(column)
    if not len(text) or text.max() < min(last_bytes):
        return np.empty(0, np.int64)
    wanted = np.zeros(256, bool)
    wanted[list(last_bytes)] = True
    indices = np.flatnonzero(wanted.take(text.take(starts[1:] - 1, mode="clip")))
    lengths = starts[indices + 1] - starts[indices]
    return indices[(lengths > 0) & (lengths <= longest)]


def as_mask(flags: pa.Array) -> np.ndarray:
    return flags.to_numpy(zero_copy_only=False)


def matches(column: pa.Array, pattern: str) -> np.ndarray:
    return as_mask(pc.match_substring_regex(column, pattern))


def map_distinct(column: pa.Array, change: Callable[[str], str | None]) -> pa.Array:
    """Apply a Python function once for each different cell. Nulls stay null."""
    encoded = column.dictionary_encode()
    changed = [change(text) for text in encoded.dictionary.to_pylist()]
    return pa.array(changed, pa.string()).take(encoded.indices)


def change_where(
    column: pa.Array, mask: np.ndarray, change: Callable[[pa.Array], pa.Array]
) -> pa.Array:
    """Apply a function to the masked cells alone."""
    if not mask.any():
        return column
    if mask.all():
        return change(column)
    flags = pa.array(mask)
    return pc.replace_with_mask(column, flags, change(column.filter(flags)))


def constant(text: str, length: int) -> pa.Array:
    return pa.repeat(pa.scalar(text, pa.string()), length)
