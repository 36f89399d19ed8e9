"""Turns raw sentences into the network's input, for many sentences at once.

A run is letters and digits with no space or mark between them, or a single mark. A word is one or
more runs. The n-grams are taken as if spaces parted all runs, so they do not depend on whether
punctuation is attached; a feature of its own says where spaces really are.
"""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from sitrep.text.hangul import letters

Ints = NDArray[np.int64]

LONGEST = 400  # syllables that are parsed at once

# Columns of `Syllables.features`. After the n-grams come a syllable's three letters, or else the
# kind of character, so that an unseen one still says something.
GRAMS, LETTERS, BORDER = slice(0, 5), slice(5, 8), 8
NO_BORDER, RUN_END, SPACE = range(3)
LETTER_COUNT = 19 + 21 + 28 + 8

_END, _SPACE = ord("\n"), ord(" ")
_DIGIT, _LOWER, _UPPER, _LETTER, _OPENER, _CLOSER, _PUNCTUATION, _SYMBOL = range(68, 76)
_KINDS = {"Ll": _LOWER, "Lu": _UPPER, "Ps": _OPENER, "Pi": _OPENER, "Pe": _CLOSER, "Pf": _CLOSER}
_BROAD_KINDS = {"N": _DIGIT, "L": _LETTER, "P": _PUNCTUATION}


@dataclass(frozen=True)
class Syllables:
    """A sentence without its spaces. `features` has one more row, which stands for the root."""

    text: str
    features: NDArray[np.int32]

    @property
    def borders(self) -> NDArray[np.int32]:
        return self.features[:, BORDER]


class Grams:
    """The known unigrams, bigrams and trigrams. A key packs their code points; id 0 is unknown."""

    def __init__(self, keys: Sequence[int]) -> None:
        self.keys = list(keys)
        self._ids = np.argsort([0, *keys])
        self._sorted = np.array([0, *keys])[self._ids]

    def extended(self, texts: Sequence[str], most: int) -> "Grams":
        """Known n-grams keep their ids, and the most frequent new ones follow."""
        keys, counts = np.unique(_describe(texts)[:, [1, 3, 4]], return_counts=True)
        new = (counts > 1) & ~np.isin(keys, self.keys)
        ranked = keys[new][np.argsort(-counts[new], kind="stable")]
        return Grams(self.keys + ranked[: max(0, most - len(self.keys))].tolist())

    def unknown_share(self, texts: Sequence[str]) -> float:
        own = _describe(texts)[:, 1]
        own = own[own != _END]
        return float(np.isin(own, self.keys, invert=True).mean()) if len(own) else 0.0

    def read(self, texts: Sequence[str]) -> list[Syllables]:
        features = _describe(texts)
        keys = features[:, GRAMS]
        at = np.searchsorted(self._sorted, keys, "right") - 1
        features[:, GRAMS] = self._ids[at] * (self._sorted[at] == keys)
        small = features.astype(np.int32)
        bare = ["".join(text.split()) for text in texts]
        cuts = np.cumsum([0, *(len(text) + 1 for text in bare)]).tolist()
        return [
            Syllables(text, small[a:b]) for text, (a, b) in zip(bare, pairwise(cuts), strict=True)
        ]


def _describe(texts: Sequence[str]) -> Ints:
    """(syllables, 9), with keys in place of the n-grams' ids."""
    joined = "".join(" ".join(text.split()) + "\n" for text in texts)
    codes = np.frombuffer(joined.encode("utf-32-le", "surrogatepass"), np.uint32)
    spaced = np.isin(np.roll(codes, -1), (_SPACE, _END)) | (codes == _END)
    spaced, codes = spaced[codes != _SPACE], codes[codes != _SPACE]
    distinct, inverse = np.unique(codes, return_inverse=True)
    table = np.array(list(map(_character, distinct.tolist())), np.int64).reshape(-1, 4)[inverse]
    own, is_mark = table[:, 0], table[:, 1] >= _OPENER
    ends = spaced | is_mark | np.roll(is_mark, -1)
    before = np.where(np.roll(ends, 1), _SPACE, np.roll(own, 1))
    following = np.where(codes == _END, _END, np.roll(own, -1))
    after = np.where(ends, _SPACE, following)
    bigram = own << 21 | after
    trigram = bigram << 21 | np.where(ends, following, np.roll(after, -1))
    border = ends.astype(int) + spaced
    return np.column_stack([before, own, after, bigram, trigram, table[:, 1:], border])


@cache
def _character(code: int) -> tuple[int, int, int, int]:
    """The code that n-grams use, and three letters. All digits are one."""
    if own := letters(chr(code)):
        return code, own[0], 19 + own[1], 40 + own[2]
    category = unicodedata.category(chr(code))
    kind = _KINDS.get(category) or _BROAD_KINDS.get(category[0], _SYMBOL)
    return ord("0") if category == "Nd" else max(code, 1), kind, kind, kind
