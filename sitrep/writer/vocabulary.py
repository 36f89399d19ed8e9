"""Token ids for text, structure marks, slots and particles."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from sitrep.text.particles import PARTICLES
from sitrep.writer.linearize import Mark
from sitrep.writer.pieces import Scores, Segmenter, words
from sitrep.writer.slots import Part, Particle, Slot

PAD, EOS, UNK = 0, 1, 2
BYTES = range(3, 259)
_CACHED_WORDS = 1 << 18

Token = bytes | Mark | Slot | Particle | None


@dataclass(frozen=True)
class Vocabulary:
    """Text without a piece is spelled in bytes, so any text works.

    Only `Mark`, `Slot` and `Particle` objects give their ids: no string does.
    """

    pieces: Scores
    slots: tuple[Slot, ...] = ()

    @cached_property
    def tokens(self) -> list[Token]:
        return [
            *(None, None, None),
            *(bytes([byte]) for byte in range(256)),
            *Mark,
            *map(Particle, PARTICLES),
            *self.slots,
            *(piece.encode() for piece in self.pieces),
        ]

    @cached_property
    def ids(self) -> dict[Token, int]:
        """A piece of one byte has two ids; the piece's own, which comes later, is the one used."""
        return {token: index for index, token in enumerate(self.tokens)}

    @cached_property
    def _segment(self) -> Segmenter:
        return Segmenter(self.pieces)

    @cached_property
    def _words(self) -> dict[str, list[int]]:
        return {}

    def encode(self, parts: Iterable[Part | Mark]) -> list[int]:
        ids = []
        for part in parts:
            if isinstance(part, str):
                for word in words(part):
                    ids += self._words.get(word) or self._encode_word(word)
            else:
                ids.append(self.ids[part])
        return ids

    def _encode_word(self, word: str) -> list[int]:
        ids = []
        for piece in self._segment(word):
            spelled = piece.encode()
            ids += [self.ids[spelled]] if piece in self.pieces else [BYTES[b] for b in spelled]
        if len(self._words) < _CACHED_WORDS:
            self._words[word] = ids
        return ids

    def decode(self, ids: Iterable[int]) -> list[Part]:
        parts: list[Part] = []
        tokens = (self.tokens[index] for index in ids)
        for _, run in groupby(tokens, key=type):
            alike = list(run)
            if spelled := b"".join(token for token in alike if isinstance(token, bytes)):
                parts.append(spelled.decode(errors="replace"))
            parts += [token for token in alike if isinstance(token, Slot | Particle)]
        return parts
