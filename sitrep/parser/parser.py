"""The parser's Python API."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING
from unicodedata import normalize

from sitrep.artifacts.manifest import verify_if_sealed
from sitrep.interface.errors import InputError
from sitrep.parser.segments import morpheme_spans
from sitrep.text.analyser import Morpheme, Word
from sitrep.text.conllu import Sentence, Token

if TYPE_CHECKING:
    from sitrep.parser.engine import Engine, Parse
    from sitrep.parser.readings import Reading


class Parser:
    """Morphemes, tags and a dependency tree from raw Korean. It is an `Analyser` too."""

    has_syntax = True

    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    @classmethod
    def load(cls, folder: str | Path, names: Iterable[str] = ()) -> Parser:
        """`names` add to the user dictionary: each is a name, or a name, a tab and its tag."""
        verify_if_sealed(Path(folder))
        from sitrep.parser.engine import Engine

        return cls(Engine(Path(folder), _strings(names, "names")))

    def parse(self, sentences: Sequence[str], pretokenized: bool = False) -> list[Sentence]:
        """One tree for each string; a blank one has no tokens.

        Where the text is `pretokenized`, words are exactly what stands between spaces.
        """
        texts = [
            " ".join(normalize("NFC", one).split()) for one in _strings(sentences, "sentences")
        ]
        return list(map(_sentence, texts, self._engine(texts, pretokenized)))

    def analyse(self, sentences: Sequence[str]) -> list[list[Word]]:
        """The same analysis, with offsets into the strings as they are given."""
        texts = _strings(sentences, "sentences")
        return list(map(self._words, texts, self._engine(texts, False)))

    def unknown_share(self, sentences: Sequence[str]) -> float:
        """The share of characters that the parser did not learn in training."""
        return self._engine.grams.unknown_share(_strings(sentences, "sentences"))

    def _words(self, text: str, parse: Parse) -> list[Word]:
        words, end = [], 0
        for word, head, relation in zip(parse.words, *parse.tree, strict=True):
            start = text.index(word.form, end)
            end = start + len(word.form)
            morphemes = tuple(self._morphemes(word, start))
            words.append(Word(word.form, start, end, morphemes, head, relation))
        return words

    def _morphemes(self, word: Reading, at: int) -> Iterator[Morpheme]:
        categories = self._engine.card.lexicon.categories
        for segment in word.segments:
            parts = segment.morphemes, segment.tags, morpheme_spans(segment)
            for form, tag, (start, end) in zip(*parts, strict=True):
                yield Morpheme(form, tag, categories[tag], at + start, at + end)
            at += len(segment.surface)


def _sentence(text: str, parse: Parse) -> Sentence:
    tokens, at = [], 0
    for word, head, relation in zip(parse.words, *parse.tree, strict=True):
        at += len(word.form)
        spaced = text[at : at + 1] in ("", " ")
        tokens.append(Token(*word[:4], head + 1, relation, spaced))
        at += spaced
    return Sentence(tuple(tokens))


def _strings(given: Iterable[str], what: str) -> list[str]:
    strings = list(given)
    if isinstance(given, str) or not all(isinstance(one, str) for one in strings):
        raise InputError(f'`{what}` must be a list of strings, such as ["1대대"].')
    return strings
