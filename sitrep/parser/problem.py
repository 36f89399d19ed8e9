"""Raw text to morphemes and a tree: how any parser is judged.

Words are matched by the characters that they cover, as in the CoNLL 2018 shared task. So every
score is an F1, and a word that is cut wrongly is wrong. With the right words it is the accuracy.
"""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Hashable, Sequence
from itertools import accumulate, pairwise

import numpy as np

from sitrep.data.example import Example
from sitrep.metrics.metric import Counts, Metric, ratio
from sitrep.metrics.settings import MetricSettings
from sitrep.text.conllu import Sentence, Token, read_sentence

_NAMES = ("morpheme-f1", "tag-accuracy", "uas", "las", "word-f1")


class Parsing:
    kind = "treebank"
    input_type = str

    def __init__(self, settings: MetricSettings) -> None:
        self.metrics = tuple(Metric(name, "align:characters|conll:2018", ratio) for name in _NAMES)
        by_name = {metric.name: metric for metric in self.metrics}
        self.gate_metric = self.example_metric = by_name["las"]
        self.safety_metric = by_name["morpheme-f1"]

    def describe(self, input: str) -> str:
        return input

    def baseline(self, inputs: Sequence[str]) -> list[str]:
        """Each word modifies the next, and the last one is the root."""
        return [_chain(text).conllu() for text in inputs]

    def count(
        self, examples: Sequence[Example[str]], predictions: Sequence[str]
    ) -> dict[str, Counts]:
        gold = (read_sentence(example.references[0]) for example in examples)
        counts = np.array(list(map(_count, gold, predictions)), float).reshape(-1, len(_NAMES), 2)
        return {name: counts[:, number] for number, name in enumerate(_NAMES)}


def _chain(text: str) -> Sentence:
    forms = re.findall(r"\w+|\S", text)
    words = [at for at, form in enumerate(forms, 1) if form[0].isalnum()] or [1]
    links = {word: (head, "dep") for word, head in pairwise(words)} | {words[-1]: (0, "root")}
    return Sentence(
        tuple(
            Token(form, (form,), ("_",), "_", *links.get(at, (words[-1], "punct")))
            for at, form in enumerate(forms, 1)
        )
    )


def _count(gold: Sentence, prediction: str) -> list[tuple[int, int]]:
    """Twice what both sides have, and what they have together, for each metric."""
    try:
        found = read_sentence(prediction)
    except ValueError:
        found = Sentence(())
    if "".join(found.text.split()) != "".join(gold.text.split()):
        found = Sentence(())
    cuts = sorted(set(_cuts(gold)) & set(_cuts(found)))
    facts = zip(_NAMES, _facts(gold, cuts), _facts(found, cuts), strict=True)
    return [
        (2 * (wanted & given).total(), wanted.total() + given.total())
        if gold.has_tree or name not in ("uas", "las")
        else (0, 0)
        for name, wanted, given in facts
    ]


def _cuts(sentence: Sentence) -> list[int]:
    return [0, *accumulate(len("".join(token.form.split())) for token in sentence.tokens)]


def _facts(sentence: Sentence, shared_cuts: Sequence[int]) -> list[Counter[Hashable]]:
    """A restored morpheme has no exact place, so it is matched between shared cuts."""
    spans = [(0, 0), *pairwise(_cuts(sentence))]
    words = list(zip(spans[1:], sentence.tokens, strict=True))
    arcs = [
        (span, spans[token.head], token.relation.partition(":")[0])
        for span, token in words
        if token.head is not None
    ]
    return [
        Counter(
            (bisect_right(shared_cuts, start), morpheme)
            for (start, _), token in words
            for morpheme in zip(token.morphemes, token.tags, strict=True)
        ),
        Counter((span, token.tags) for span, token in words),
        Counter(arc[:2] for arc in arcs),
        Counter(arcs),
        Counter(spans[1:]),
    ]


PROBLEM = Parsing
