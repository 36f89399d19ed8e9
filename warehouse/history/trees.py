"""A parse and its reference as arc diagrams, with what differs between them."""

from dataclasses import dataclass
from itertools import accumulate, pairwise

from sitrep.text.conllu import Sentence, read_sentence

_LEVEL, _GAP, _MARGIN = 22, 16, 26

Span = tuple[int, int]


@dataclass(frozen=True)
class Word:
    x: int
    form: str
    morphemes: str
    tags: str
    differs: bool


@dataclass(frozen=True)
class Arc:
    """From the head at `start` to its dependent at `end`. The root's comes from above."""

    start: int
    end: int
    top: int
    relation: str
    differs: bool


@dataclass(frozen=True)
class Tree:
    width: int
    base: int
    words: list[Word]
    arcs: list[Arc]


def trees(prediction: str, reference: str) -> tuple[Tree, Tree]:
    said, wanted = read_sentence(prediction), read_sentence(reference)
    return _drawn(said, wanted), _drawn(wanted, said)


def _facts(sentence: Sentence) -> list[tuple[object, object]]:
    """Each word's analysis and its arc. Words are matched by the characters that they cover."""
    cuts = accumulate((len("".join(token.form.split())) for token in sentence.tokens), initial=0)
    spans = [(0, 0), *pairwise(cuts)]
    return [
        ((span, one.morphemes, one.tags), (span, spans[one.head or 0], one.relation.split(":")[0]))
        for span, one in zip(spans[1:], sentence.tokens, strict=True)
    ]


def _drawn(sentence: Sentence, other: Sentence) -> Tree:
    shared = {fact for both in _facts(other) for fact in both}
    texts = [(one.form, "+".join(one.morphemes), "+".join(one.tags)) for one in sentence.tokens]
    edges = list(accumulate((max(44, *map(_width, own)) + _GAP for own in texts), initial=0))
    middles = [(left + right) // 2 for left, right in pairwise(edges)]
    levels = _levels([(at, one.head - 1) for at, one in enumerate(sentence.tokens) if one.head])
    base = _MARGIN + _LEVEL * max(levels.values(), default=0)
    words, arcs = [], []
    for at, (token, (word, arc)) in enumerate(zip(sentence.tokens, _facts(sentence), strict=True)):
        words.append(Word(middles[at], *texts[at], word not in shared))
        if token.head is not None:
            start = middles[token.head - 1] if token.head else middles[at]
            top = base - _LEVEL * levels[at] if token.head else 14
            arcs.append(Arc(start, middles[at], top, token.relation, arc not in shared))
    return Tree(edges[-1], base, words, arcs)


def _levels(links: list[Span]) -> dict[int, int]:
    """Each dependent's arc lies above those that it spans."""
    placed: list[tuple[int, int, int]] = []
    levels = {}
    for dependent, head in sorted(links, key=lambda link: abs(link[0] - link[1])):
        left, right = sorted((dependent, head))
        levels[dependent] = 1 + max(
            (up for a, b, up in placed if a < right and left < b), default=0
        )
        placed.append((left, right, levels[dependent]))
    return levels


def _width(text: str) -> int:
    return sum(7 if letter.isascii() else 14 for letter in text)
