"""Recognises a file's text wherever a model or a message has carried it.

Provenance says which rows were made from a file. It cannot say which quote it: as another claim's
evidence, as a name that a model has learned, or in an error.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import chain
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from schemas.lake import PROVENANCE
from warehouse.store.records import naming_damage

REDACTED = "[retracted]"
_WORD = re.compile(r"[^\W_]+")
_LATIN = re.compile("[A-Za-z0-9]+")
_PARTICLE = re.compile("(?<=..)(?:에서|으로|에는|이다|[은는이가을를와과의에로도])$")
_SENTENCE_END = re.compile(r"(?<=[.!?。])\s+|\n")
_SOURCES = (".py", ".sql", ".jinja", ".toml", ".js", ".css")
_SHORTEST_STEM, _SHORTEST_SENTENCE, _LONGEST_STEM = 3, 15, 40


@dataclass(frozen=True)
class Traces:
    """`stems` begin words of the file and of no other, so a change of particle hides nothing.

    `sentences` are the file's own sentences that have no such word, by their first letters.
    """

    stems: frozenset[str]
    sentences: dict[str, list[str]]

    @classmethod
    def of(cls, texts: Iterable[str], others: Iterable[str]) -> "Traces":
        """What `texts` have that `others` lack. A number alone is no trace: totals give any."""
        words: set[str] = set()
        sentences: set[str] = set()
        for text in texts:
            words.update(_WORD.findall(text))
            sentences.update(s for s in _sentences(text) if len(s) >= _SHORTEST_SENTENCE)
        words = {word for word in words if not word.isdigit()}
        stems = {stem for word in words for stem in _stems(word)}
        seen: set[str] = set()
        for text in chain(_words_of_sitrep(), others):
            if not stems and not sentences:
                break
            sentences.difference_update(_sentences(text) if len(text) >= _SHORTEST_SENTENCE else ())
            for word in _WORD.findall(text):
                if word not in seen and not word.isdigit():
                    seen.add(word)
                    stems.difference_update(_stems(word), (word[:2],))
        by_words = cls(frozenset(stems), {})
        opening: dict[str, list[str]] = {}
        for sentence in sentences:
            if " " in sentence and not by_words.are_in(sentence):
                opening.setdefault(sentence[:_SHORTEST_SENTENCE], []).append(sentence)
        return cls(by_words.stems, opening)

    def are_in(self, value: Any) -> bool:
        return self.redacted(value) != value

    def redacted(self, value: Any) -> Any:
        """A text, or any nest of lists and dicts, with each trace struck out."""
        if isinstance(value, list):
            return list(map(self.redacted, value))
        if isinstance(value, dict):
            return {key: self.redacted(own) for key, own in value.items()}
        if not isinstance(value, str):
            return value
        for word in _WORD.finditer(text := value) if self.sentences else ():
            for sentence in self.sentences.get(
                text[word.start() : word.start() + _SHORTEST_SENTENCE], ()
            ):
                value = value.replace(sentence, REDACTED)
        return _WORD.sub(lambda word: REDACTED if self._is_trace(word[0]) else word[0], value)

    def _is_trace(self, word: str) -> bool:
        if (known := self._judged.get(word)) is None:
            known = self._judged[word] = not self.stems.isdisjoint((*_stems(word), word[:2]))
        return known

    @cached_property
    def _judged(self) -> dict[str, bool]:
        return {}


def _stems(word: str) -> list[str]:
    """Korean adds endings to a word, so each beginning counts. Latin letters count only whole."""
    word = _PARTICLE.sub("", word)
    if word.isascii():
        return [word] if len(word) >= _SHORTEST_STEM and not word.isdigit() else []
    ends = range(min(len(word), _SHORTEST_STEM), min(len(word), _LONGEST_STEM) + 1)
    latin = _LATIN.match(word)
    return (_stems(latin[0]) if latin else []) + [
        word[:end] for end in ends if end > 1 and not word[:end].isascii()
    ]


def _sentences(text: str) -> Iterator[str]:
    return map(str.strip, _SENTENCE_END.split(text))


@cache
def _words_of_sitrep() -> frozenset[str]:
    """A document may say "failed" or "evidence". Our own records saying so do not quote it."""
    root, words = Path(__file__).parents[2], set()
    for package in ("flows", "tasks", "warehouse", "schemas", "sitrep"):
        for path in (root / package).rglob("*.*"):
            if path.suffix in _SOURCES and path.parent.name != "simulator":
                words.update(_WORD.findall(path.read_text(encoding="utf-8")))
    return frozenset(words)


def texts_in(paths: Iterable[Path]) -> Iterator[str]:
    """The column names and distinct cells of these files of the lake."""
    for path in paths:
        with naming_damage([path]):
            file = pq.ParquetFile(path)
            names = [name for name in file.schema_arrow.names if name not in PROVENANCE.names]
            yield from names
            for batch in file.iter_batches(1 << 18, columns=names):
                for column in batch.columns:
                    cells = pc.list_flatten(column) if pa.types.is_list(column.type) else column
                    if pa.types.is_string(cells.type):
                        yield from pc.unique(cells).drop_null().to_pylist()
