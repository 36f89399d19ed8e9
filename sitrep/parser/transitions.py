"""The paper's actions, where each is legal, and the static oracle."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from enum import IntEnum
from typing import Literal, NamedTuple

import numpy as np

from sitrep.parser.segments import Segment
from sitrep.parser.trees import ROOT, Tree

Kind = Literal["Word", "Merge", "Split", "Shift", "LeftArc", "RightArc", "Root"]
KINDS: tuple[Kind, ...] = ("Word", "Merge", "Split", "Shift", "LeftArc", "RightArc", "Root")
WORD, MERGE, SPLIT, SHIFT, LEFT, RIGHT, LAST = range(len(KINDS))


class Action(NamedTuple):
    """`Root` is the last RightArc, which joins the tree to the root."""

    kind: Kind
    name: str = ""

    def __str__(self) -> str:
        kind = "RightArc" if self.kind == "Root" else self.kind
        return f"{kind}({self.name})" if self.name else kind


class Situation(IntEnum):
    """What decides which actions are legal. The first four are about morphemes."""

    WORD_START = 0
    IN_RUN = 1
    AT_MARK = 2
    AT_SPACE = 3
    MUST_SHIFT = 4
    MAY_ATTACH = 5
    MUST_ATTACH = 6
    AT_ROOT = 7
    DONE = 8


_LEGAL = (
    [SPLIT], [SPLIT, MERGE], [SPLIT, MERGE, WORD], [WORD],
    [SHIFT], [SHIFT, LEFT, RIGHT], [LEFT, RIGHT], [LAST], [SHIFT],
)  # fmt: skip
# With these, every situation has a legal action whatever the treebank holds. Word and Merge come
# first, so that their numbers are those of their kinds.
_ALWAYS = (Action("Word"), Action("Merge"), Action("Shift"), Action("LeftArc", "dep"))


class Actions:
    """Numbers actions, tags and labels by first mention, so adding some renumbers none.

    The arrays are indexed by action. In `first_tag`, `last_tag` and `label`, 0 is none.
    """

    def __init__(self, actions: Iterable[Action]) -> None:
        self.all = list(dict.fromkeys([*_ALWAYS, *actions]))
        self.ids = {action: number for number, action in enumerate(self.all)}
        self.kind = np.array([KINDS.index(action.kind) for action in self.all])
        self.legal = np.array([np.isin(self.kind, kinds) for kinds in _LEGAL])
        self.tags, self.labels = {"": 0}, {"": 0}
        parts = [(a.name if a.kind == "Split" else "").split("+") for a in self.all]
        tags = [[self.tags.setdefault(tag, len(self.tags)) for tag in own] for own in parts]
        self.first_tag, self.last_tag = np.array([(own[0], own[-1]) for own in tags]).T
        labels = (action.name if action.kind != "Split" else "" for action in self.all)
        self.label = np.array([self.labels.setdefault(name, len(self.labels)) for name in labels])
        # Each output layer scores one of these two lists; `place` is an action's row in its own.
        self.morphology = np.flatnonzero(self.kind < SHIFT)
        self.syntax = np.flatnonzero(self.kind >= SHIFT)
        self.place = np.zeros(len(self.all), np.int64)
        for own in (self.morphology, self.syntax):
            self.place[own] = np.arange(len(own))


def oracle(words: Sequence[Sequence[Segment]], tree: Tree) -> list[Action]:
    """The actions that build a tree without crossing arcs.

    Arcs are made once the buffer's top word is tagged, so they can look at its tag.
    """
    actions: list[Action] = []
    stack: list[int] = []
    missing = Counter(tree.heads)
    for number, word in enumerate(words):
        for segment in word:
            actions += [Action("Split", segment.tag), *[_ALWAYS[1]] * (len(segment.surface) - 1)]
        actions += [_ALWAYS[0], *_arcs(stack, tree, missing), _ALWAYS[2]]
        stack.append(number)
    root = Action("Root", tree.labels[tree.heads.index(ROOT)])
    return [*actions, *_arcs(stack, tree, missing), _ALWAYS[2], root]


def _arcs(stack: list[int], tree: Tree, missing: Counter[int]) -> Iterator[Action]:
    while len(stack) > 1:
        second, top = stack[-2:]
        if tree.heads[second] == top:
            dependent = stack.pop(-2)
        elif tree.heads[top] == second and not missing[top]:
            dependent = stack.pop()
        else:
            return
        missing[stack[-1]] -= 1
        yield Action("LeftArc" if dependent == second else "RightArc", tree.labels[dependent])
