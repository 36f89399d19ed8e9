"""The encoder's half of an index: the passages' vectors, and the encoder of questions."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from sitrep.artifacts.folders import include
from sitrep.interface.progress import bar
from sitrep.search.card import QUESTION, Card
from sitrep.search.fusion import DENSE_DEPTH, Scores, scale_dense
from sitrep.search.passages import Passages
from sitrep.search.towers import Tower
from sitrep.search.vectors import VectorIndex, keys_of

_KEYS, _VECTORS = "keys.npy", "vectors.faiss"
_CHUNK = 1024


class Dense:
    """Passages with the same title and text share a key, and so a vector."""

    def __init__(self, folder: Path) -> None:
        self._tower = Tower.load(folder / QUESTION)
        self._vectors = VectorIndex.load(folder / _VECTORS)
        self._keys, self._key_of = np.unique(np.load(folder / _KEYS), return_inverse=True)

    def scores(self, queries: Sequence[str], top: int) -> Iterator[Scores]:
        depth = min(len(self._keys), max(DENSE_DEPTH, 5 * top))
        for start in range(0, len(queries), _CHUNK):
            vectors = self._tower.encode(queries[start : start + _CHUNK], questions=True)
            for products, keys in zip(*self._vectors.search(vectors, depth), strict=True):
                scores = np.zeros(len(self._keys), np.float32)
                if (found := keys >= 0).any():
                    scores[self._keys.searchsorted(keys[found])] = scale_dense(products[found])
                yield scores[self._key_of]


def build_dense(
    passages: Passages, folder: Path, retriever: Path, earlier: Path | None
) -> tuple[int, int]:
    """`earlier` is this function's work with the same retriever. Returns (encoded, removed)."""
    tower = Tower.load(retriever / Card.load(retriever).passage)
    keys = keys_of(map(passages.titled, range(len(passages))))
    if earlier:
        vectors, held = VectorIndex.load(earlier / _VECTORS), np.load(earlier / _KEYS)
    else:
        vectors, held = VectorIndex.empty(tower.encoder.width), keys[:0]
    gone = np.setdiff1d(held, keys)
    vectors.remove(gone)
    distinct, first = np.unique(keys, return_index=True)
    new = np.sort(first[~np.isin(distinct, held)])
    with bar("Encoding passages", len(new)) as shown:
        for start in range(0, len(new), _CHUNK):
            chunk = new[start : start + _CHUNK]
            vectors.add(keys[chunk], tower.encode(list(map(passages.titled, chunk))))
            shown.update(len(chunk))
    vectors.arrange()
    include(retriever / QUESTION, folder / QUESTION)
    vectors.save(folder / _VECTORS)
    np.save(folder / _KEYS, keys)
    return len(new), len(gone)
