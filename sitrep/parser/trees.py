"""Turns any tree into one without crossing arcs, and back.

UD heads a coordination by its first member, while Korean modifiers attach to the last, so most
crossings go when such arcs are reversed. The rest are lifted (Nivre and Nilsson, 2005). A label
records either change after a space, which no relation holds.
"""

from collections import defaultdict, deque
from collections.abc import Collection, Sequence
from typing import NamedTuple

ROOT = -1
_REVERSED, _LIFTED = " <", " ^"


class Tree(NamedTuple):
    """Heads count from 0."""

    heads: list[int]
    labels: list[str]


def uncrossed(tree: Tree, reversible: Collection[str]) -> Tree:
    return _lifted(_reversed(tree, reversible))


def restored(tree: Tree) -> Tree:
    """Any tree gives a tree, whatever its labels say."""
    if not any(" " in label for label in tree.labels):
        return tree
    return _unreversed(_lowered(tree))


def crossing(heads: Sequence[int]) -> list[int]:
    """The words whose arc passes over a word that does not descend from their head."""
    below = [1 << word for word in range(len(heads))]  # each word's subtree, as bits
    for word in reversed(_top_down(heads)[1:]):
        below[heads[word]] |= below[word]
    return [
        word
        for word, head in enumerate(heads)
        if head != ROOT and ((1 << max(word, head)) - (1 << min(word, head))) & ~below[head]
    ]


def _children(heads: Sequence[int]) -> dict[int, list[int]]:
    children = defaultdict(list)
    for word, head in enumerate(heads):
        children[head].append(word)
    return children


def _top_down(heads: Sequence[int]) -> list[int]:
    children = _children(heads)
    order = list(children[ROOT])
    for word in order:
        order += children[word]
    return order


def _reversed(tree: Tree, reversible: Collection[str]) -> Tree:
    """A head and its members become a chain, whose last link stands for them all."""
    heads, labels = list(tree.heads), list(tree.labels)
    children, last = _children(tree.heads), list(range(len(heads)))
    for word in reversed(_top_down(tree.heads)):
        for child in children[word]:
            if child > last[word] and tree.labels[child].partition(":")[0] in reversible:
                heads[last[word]], labels[last[word]] = last[child], tree.labels[child] + _REVERSED
                last[word] = last[child]
        heads[last[word]], labels[last[word]] = tree.heads[word], tree.labels[word]
    return Tree(heads, labels)


def _unreversed(tree: Tree) -> Tree:
    heads, labels = list(tree.heads), list(tree.labels)
    children, first = _children(tree.heads), list(range(len(heads)))
    for word in reversed(_top_down(tree.heads)):
        for child in reversed(children[word]):
            if tree.labels[child].endswith(_REVERSED):
                heads[first[word]] = first[child]
                labels[first[word]] = tree.labels[child].removesuffix(_REVERSED)
                first[word] = first[child]
        heads[first[word]] = tree.heads[word]
        labels[first[word]] = tree.labels[word].removesuffix(_REVERSED)
    return Tree(heads, labels)


def _lifted(tree: Tree) -> Tree:
    """A lifted word's label names the label of its true head."""
    heads, labels = list(tree.heads), list(tree.labels)
    while words := crossing(heads):
        word = min(words, key=lambda word: abs(heads[word] - word))
        labels[word] = tree.labels[word] + _LIFTED + tree.labels[tree.heads[word]]
        heads[word] = heads[heads[word]]
    return Tree(heads, labels)


def _lowered(tree: Tree) -> Tree:
    heads = list(tree.heads)
    labels = [label.partition(_LIFTED)[0] for label in tree.labels]
    for word in _top_down(tree.heads):
        if wanted := tree.labels[word].partition(_LIFTED)[2]:
            children, waiting = _children(heads), deque([heads[word]])
            while waiting:
                below = [child for child in children[waiting.popleft()] if child != word]
                if fitting := [child for child in below if labels[child] == wanted]:
                    heads[word] = min((abs(child - word), child) for child in fitting)[1]
                    break
                waiting += below
    return Tree(heads, labels)
