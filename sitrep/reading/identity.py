"""Makes the report_id of a log that has none: from a row's content."""

from __future__ import annotations

from collections.abc import Mapping
from hashlib import blake2b

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc


class ContentIds:
    """Ids for one pass over one file. The second of two equal rows gets -2, and so on."""

    def __init__(self) -> None:
        self._seen = np.empty(0, np.uint64)  # sorted; a set would take ten times the memory

    def __call__(self, columns: Mapping[str, pa.Array]) -> pa.Array:
        # Neither the order of columns nor an empty cell changes an id.
        parts = [
            pc.if_else(pc.equal(cells, ""), "", pc.binary_join_element_wise(name, cells, "", "\0"))
            for name, cells in sorted(columns.items())
        ]
        rows = pc.binary_join_element_wise(*parts, "").cast(pa.binary())
        digests = b"".join([blake2b(row, digest_size=8).digest() for row in rows.to_pylist()])
        hexes = pa.array(np.frombuffer(digests.hex().encode(), "S16")).cast(pa.string())
        copies = self._count(np.frombuffer(digests, np.uint64))
        suffixes = pa.array(copies, mask=copies == 1).cast(pa.string())
        # The prefix keeps a spreadsheet from taking an id such as 12e3... for a number.
        return pc.binary_join_element_wise("row", hexes, suffixes, "-", null_handling="skip")

    def _count(self, hashes: np.ndarray) -> np.ndarray:
        """For each hash, how often it has been seen up to and including this time."""
        order = np.argsort(hashes, kind="stable")
        ordered = hashes[order]
        places = np.searchsorted(self._seen, ordered, "right")
        earlier = places - np.searchsorted(self._seen, ordered)
        copies = np.empty(len(hashes), np.int64)
        copies[order] = earlier + np.arange(len(hashes)) - np.searchsorted(ordered, ordered) + 1
        self._seen = np.insert(self._seen, places, ordered)
        return copies
