"""Replays the oracle's actions on each treebank, and counts the morphemes and arcs that come back.

The restoration rules are learned from train alone.
"""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from sitrep.parser.derivations import Derivation, derive, tree_of
from sitrep.parser.restoration import Restorer
from sitrep.parser.segments import neighbours
from sitrep.parser.settings import ParserSettings
from sitrep.parser.states import States, padded
from sitrep.parser.syllables import Grams
from sitrep.parser.transitions import Actions
from sitrep.parser.trees import Tree, restored
from sitrep.text.conllu import Sentence

_REVERSED = ParserSettings().reversed_relations


def replay(derivations: Sequence[Derivation]) -> list[Tree]:
    """The trees that the decoder's own states build from the actions, each checked to be legal."""
    actions = Actions(action for one in derivations for action in one.actions)
    taken = padded([np.array([actions.ids[a] for a in one.actions]) for one in derivations])
    read = Grams([]).read([one.text for one in derivations])
    states = States([one.borders for one in read], actions)
    for step in taken.T:
        rows = states.unfinished()
        assert actions.legal[states.situation[rows], step[rows]].all()
        states.apply(rows, step[rows])
    assert not len(states.unfinished())
    return [
        restored(Tree(heads[:size].tolist(), [actions.all[arc].name for arc in arcs[:size]]))
        for size, heads, arcs in zip(
            (len(one.words) for one in derivations), states.heads, states.arcs, strict=True
        )
    ]


def respelled(derivation: Derivation, restorer: Restorer) -> list[tuple[str, ...]]:
    """Each word's morphemes, from the text and the actions alone."""
    syllables = iter("".join(derivation.text.split()))
    words, surfaces, tags = [], [], []
    for kind, name in derivation.actions:
        if kind == "Split":
            surfaces.append(next(syllables))
            tags.append(name)
        elif kind == "Merge":
            surfaces[-1] += next(syllables)
        elif kind == "Word":
            parts = zip(surfaces, tags, neighbours(surfaces), strict=True)
            words.append(tuple(m for own, tag, near in parts for m in restorer(own, tag, *near)))
            surfaces, tags = [], []
    return words


def learn_restorer(sentences: Sequence[Sentence]) -> Restorer:
    derivations = derive(sentences, _REVERSED, {})
    return Restorer.learn(Counter(word for one in derivations for word in one.words))


def recovered(sentences: Sequence[Sentence], restorer: Restorer) -> dict[str, float]:
    derivations = derive(sentences, _REVERSED, {})
    morphemes, arcs = [], []
    for sentence, derivation, tree in zip(sentences, derivations, replay(derivations), strict=True):
        wanted = [token.morphemes for token in sentence.tokens]
        morphemes += map(tuple.__eq__, wanted, respelled(derivation, restorer))
        arcs += map(tuple.__eq__, zip(*tree_of(sentence), strict=True), zip(*tree, strict=True))
    return {"morphemes": 100 * float(np.mean(morphemes)), "arcs": 100 * float(np.mean(arcs))}


if __name__ == "__main__":
    from command_line import options
    from parser_data import treebank

    shared = options(__doc__).parse_args().shared
    for name, splits in (("kaist", ("train", "dev", "test")), ("gsd", ("train", "dev"))):
        read = {split: treebank(shared, name, split) for split in splits}
        learned = learn_restorer(read["train"])
        for split, held in read.items():
            shares = {what: round(share, 2) for what, share in recovered(held, learned).items()}
            print(name, split, len(held), "sentences", shares)
