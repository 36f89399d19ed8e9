"""A treebank's sentence as the raw text and the actions that analyse it."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from itertools import pairwise

from sitrep.parser.segments import Segment, segments_of
from sitrep.parser.spacing import naturally_spaced
from sitrep.parser.transitions import Action, oracle
from sitrep.parser.trees import ROOT, Tree, uncrossed
from sitrep.text.analyser import Category
from sitrep.text.conllu import Sentence


@dataclass(frozen=True)
class Derivation:
    """`tree` has no crossing arcs. A sentence without one gets a chain, never learned."""

    text: str
    words: list[tuple[Segment, ...]]
    tree: Tree
    has_tree: bool
    actions: list[Action]


def derive(
    sentences: Iterable[Sentence], reversible: Collection[str], categories: Mapping[str, Category]
) -> list[Derivation]:
    derivations = []
    seen: dict[tuple[object, ...], tuple[Segment, ...]] = {}
    for sentence in sentences:
        words = [
            seen.get(key := (token.form, token.morphemes, token.tags))
            or seen.setdefault(key, segments_of(token))
            for token in sentence.tokens
        ]
        tree = uncrossed(tree_of(sentence), reversible)
        text = _text(naturally_spaced(sentence, categories))
        derivations.append(Derivation(text, words, tree, sentence.has_tree, oracle(words, tree)))
    return derivations


def tree_of(sentence: Sentence) -> Tree:
    tokens = sentence.tokens
    if not sentence.has_tree:
        return Tree([*range(1, len(tokens)), ROOT], ["dep"] * (len(tokens) - 1) + ["root"])
    return Tree([(token.head or 0) - 1 for token in tokens], [token.relation for token in tokens])


def _text(sentence: Sentence) -> str:
    """Words end only at spaces and marks, so a treebank's other cuts are learned as spaces."""
    forms = ["".join(token.form.split()) for token in sentence.tokens]
    gaps = [
        " " * (token.space_after or (form[-1].isalnum() and following[0].isalnum()))
        for token, (form, following) in zip(sentence.tokens, pairwise([*forms, " "]), strict=True)
    ]
    return "".join(form + gap for form, gap in zip(forms, gaps, strict=True)).strip()
