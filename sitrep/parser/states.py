"""The parser states of many sentences, held in arrays and advanced together.

Training replays the oracle through this class, so it learns from what decoding will show it.
"""

from collections.abc import Sequence

import numpy as np

from sitrep.parser.syllables import Ints
from sitrep.parser.transitions import (
    LAST,
    LEFT,
    MERGE,
    RIGHT,
    SHIFT,
    SPLIT,
    WORD,
    Actions,
    Situation,
)
from sitrep.parser.trees import ROOT

# Columns of `States.features`. Those from BUFFER to TAGS are positions of syllables: the tops of
# C and M, and the last syllables of B0, S0, S1 and of the phrases under S0 and S1.
SITUATION, SYLLABLES, WORDS, TAGS, LABELS = 0, slice(1, 3), slice(3, 8), slice(8, 14), slice(14, 26)
TOP, SECOND, TOP_EDGE = 4, 5, 6
COLUMNS = 26

# Columns of a node. Each side has the labels of the outermost child, of its sibling, and of that
# child's own outermost child: the paper's table 4.
_NUMBER, _END, _EDGE, _FIRST_TAG, _LAST_TAG, _LEFT, _RIGHT, _NODE = 0, 1, 2, 3, 4, 5, 8, 11
_EMPTY = 2  # blank nodes under each stack, so that S0 and S1 can always be read


class States:
    """Methods take `rows`, the sentences that they are about."""

    def __init__(self, borders: Sequence[np.ndarray], actions: Actions) -> None:
        self._actions = actions
        self._borders = padded(borders)
        count, most_words = len(borders), int((self._borders > 0).sum(1).max())
        self._lengths = np.array([len(own) - 1 for own in borders])
        self.situation = np.full(count, Situation.WORD_START, np.int64)
        self.cursor = np.zeros(count, np.int64)
        self.heads = np.full((count, most_words), ROOT)
        self.arcs = np.zeros((count, most_words), np.int64)  # the action that attached each word
        self._morpheme = np.zeros(count, np.int64)
        self._depth = np.full(count, _EMPTY)
        self._buffer = np.zeros((count, _NODE), np.int64)
        self._stack = np.zeros((count, most_words + _EMPTY, _NODE), np.int64)
        self._stack[:, :_EMPTY, [_END, _EDGE]] = self._lengths[:, None, None]

    def unfinished(self) -> Ints:
        return np.flatnonzero(self.situation != Situation.DONE)

    def third(self, rows: Ints) -> Ints:
        """The last syllable of S2, where S1 exists."""
        return self._stack[rows, self._depth[rows] - 3, _END]

    def features(self, rows: Ints) -> Ints:
        situation, cursor, depth = self.situation[rows], self.cursor[rows], self._depth[rows]
        buffer, top, second = self._buffer[rows], *self._stack[rows, [depth - 1, depth - 2]]
        word = np.where(situation > Situation.AT_SPACE, buffer[:, _END], cursor)
        return np.column_stack(
            [situation, cursor, self._morpheme[rows], word]
            + [node[:, column] for column in (_END, _EDGE) for node in (top, second)]
            + [node[:, _FIRST_TAG:_LEFT] for node in (buffer, top, second)]
            + [top[:, _LEFT:], second[:, _LEFT:]]
        )

    def apply(self, rows: Ints, actions: Ints) -> None:
        kinds = self._actions.kind[actions]
        steps = {
            SPLIT: self._split, MERGE: self._merge, WORD: self._word, SHIFT: self._shift,
            LEFT: self._left_arc, RIGHT: self._right_arc, LAST: self._last_arc,
        }  # fmt: skip
        for kind in np.flatnonzero(np.bincount(kinds)).tolist():
            steps[kind](rows[kinds == kind], actions[kinds == kind])

    def _split(self, rows: Ints, actions: Ints) -> None:
        first = self._buffer[rows, _FIRST_TAG]
        self._buffer[rows, _FIRST_TAG] = np.where(first, first, self._actions.first_tag[actions])
        self._buffer[rows, _LAST_TAG] = self._actions.last_tag[actions]
        self._morpheme[rows] = self.cursor[rows]
        self._merge(rows, actions)

    def _merge(self, rows: Ints, actions: Ints) -> None:
        self.situation[rows] = Situation.IN_RUN + self._borders[rows, self.cursor[rows]]
        self.cursor[rows] += 1

    def _word(self, rows: Ints, actions: Ints) -> None:
        self._buffer[rows, _END : _EDGE + 1] = self.cursor[rows, None] - 1
        self._await_arcs(rows)

    def _shift(self, rows: Ints, actions: Ints) -> None:
        at_root = self._buffer[rows, _END] == self._lengths[rows]
        self.situation[rows] = np.where(at_root, Situation.AT_ROOT, Situation.WORD_START)
        rows = rows[~at_root]
        self._stack[rows, self._depth[rows]] = self._buffer[rows]
        self._depth[rows] += 1
        self._buffer[rows, _NUMBER] += 1
        self._buffer[rows, _END:] = 0
        rows = rows[self.cursor[rows] == self._lengths[rows]]
        self._buffer[rows, _END] = self._lengths[rows]
        self._await_arcs(rows)

    def _left_arc(self, rows: Ints, actions: Ints) -> None:
        self._attach(rows, actions, 1, _LEFT)

    def _right_arc(self, rows: Ints, actions: Ints) -> None:
        self._attach(rows, actions, 2, _RIGHT)

    def _last_arc(self, rows: Ints, actions: Ints) -> None:
        self.arcs[rows, self._stack[rows, _EMPTY, _NUMBER]] = actions
        self.situation[rows] = Situation.DONE

    def _attach(self, rows: Ints, actions: Ints, head_at: int, side: int) -> None:
        depth = self._depth[rows]
        head, child = self._stack[rows, [depth - head_at, depth - 3 + head_at]]
        self.heads[rows, child[:, _NUMBER]] = head[:, _NUMBER]
        self.arcs[rows, child[:, _NUMBER]] = actions
        head[:, side + 1], head[:, side + 2] = head[:, side], child[:, side]
        head[:, side] = self._actions.label[actions]
        head[:, _EDGE] = np.maximum(head[:, _EDGE], child[:, _EDGE])
        self._stack[rows, depth - 2] = head
        self._depth[rows] -= 1
        self._await_arcs(rows)

    def _await_arcs(self, rows: Ints) -> None:
        at_root = self._buffer[rows, _END] == self._lengths[rows]
        has_pair = self._depth[rows] >= _EMPTY + 2
        self.situation[rows] = Situation.MUST_SHIFT + has_pair * (1 + at_root)


def padded(arrays: Sequence[np.ndarray], fill: int = 0) -> Ints:
    whole = np.full((len(arrays), max(map(len, arrays)), *arrays[0].shape[1:]), fill, np.int64)
    for row, array in zip(whole, arrays, strict=True):
        row[: len(array)] = array
    return whole
