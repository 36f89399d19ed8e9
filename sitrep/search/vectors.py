"""Passage vectors in FAISS, under keys that name their text: flat, and IVF when there are many."""

from collections.abc import Callable, Iterable
from hashlib import blake2b
from pathlib import Path
from typing import Any, Self

import faiss
import numpy as np
from numpy.typing import NDArray

Keys = NDArray[np.int64]
Vectors = NDArray[np.float32]

IVF_FROM = 500_000
_TRAINING_POINTS = 40  # for each list; FAISS warns below 39
_PROBES, _WANTED_RECALL = 200, 0.98
_BLOCK = 1 << 15


def keys_of(texts: Iterable[str]) -> Keys:
    digests = (blake2b(text.encode(), digest_size=8).digest() for text in texts)
    return np.array([int.from_bytes(digest) >> 1 for digest in digests], dtype=np.int64)


class VectorIndex:
    def __init__(self, index: Any) -> None:
        self._index = index

    @classmethod
    def empty(cls, width: int) -> Self:
        return cls(faiss.IndexIDMap(faiss.IndexFlatIP(width)))

    # FAISS cannot open every path itself, so Python does.
    @classmethod
    def load(cls, path: Path) -> Self:
        with path.open("rb") as file:
            return cls(faiss.read_index(faiss.PyCallbackIOReader(file.read)))

    def save(self, path: Path) -> None:
        with path.open("wb") as file:
            faiss.write_index(self._index, faiss.PyCallbackIOWriter(file.write))

    @property
    def is_flat(self) -> bool:
        return not isinstance(self._index, faiss.IndexIVF)

    def search(self, queries: Vectors, top: int) -> tuple[Vectors, Keys]:
        """Both are (queries, top). Where there are too few vectors, the keys end in -1."""
        return self._index.search(queries, top)

    def remove(self, keys: Keys) -> None:
        self._index.remove_ids(keys)

    def add(self, keys: Keys, vectors: Vectors) -> None:
        self._index.add_with_ids(vectors, keys)

    def arrange(self, ivf_from: int | None = None) -> None:
        """Turn to IVF when large, and learn its lists anew each time the size has doubled."""
        size = self._index.ntotal
        lists = min(int(2 * size**0.5), size // _TRAINING_POINTS)
        if size < (ivf_from or IVF_FROM) or (not self.is_flat and lists < 1.4 * self._index.nlist):
            return
        keys, rows = self._contents()
        order = np.random.default_rng(0).permutation(size)
        width = self._index.d
        ivf = faiss.IndexIVFFlat(faiss.IndexFlatIP(width), width, lists, faiss.METRIC_INNER_PRODUCT)
        ivf.train(rows(keys[order[-lists * _TRAINING_POINTS :]]))
        for start in range(0, size, _BLOCK):
            block = keys[start : start + _BLOCK]
            ivf.add_with_ids(rows(block), block)
        ivf.nprobe = _lists_to_probe(ivf, rows(keys[order[:_PROBES]]))
        self._index = ivf

    def _contents(self) -> tuple[Keys, Callable[[Keys], Vectors]]:
        """The keys, and a way to fetch their vectors without a copy of them all."""
        index = self._index
        if self.is_flat:
            keys = faiss.vector_to_array(index.id_map)
            order = keys.argsort()
            return keys, lambda some: index.index.reconstruct_batch(
                order[keys.searchsorted(some, sorter=order)]
            )
        from faiss.contrib.inspect_tools import get_invlist

        index.set_direct_map_type(faiss.DirectMap.Hashtable)
        held = [get_invlist(index.invlists, number)[0] for number in range(index.nlist)]
        return np.concatenate(held), index.reconstruct_batch


def _lists_to_probe(ivf: Any, stored: Vectors) -> int:
    """The fewest that find nearly all true neighbours.

    A question lies further from its passages than they do from each other, so each probe is
    moved a part of the way to another. Real questions are harder still, hence the floor of 2%.
    """
    probes = stored + 0.5 * np.roll(stored, 1, axis=0)

    def nearest(lists: int) -> Vectors:
        return ivf.search(probes, 10, params=faiss.SearchParametersIVF(nprobe=lists))[0]

    tenth = nearest(ivf.nlist)[:, -1:]
    lists = min(max(8, ivf.nlist // 50), ivf.nlist)
    while lists < ivf.nlist and (nearest(lists) >= tenth).mean() < _WANTED_RECALL:
        lists = min(ivf.nlist, lists * 5 // 4)
    return lists
