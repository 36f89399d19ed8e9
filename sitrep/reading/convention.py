"""Settles how a column writes what one cell leaves open: day or month first, the decimal mark."""

from __future__ import annotations

from collections.abc import Callable, Iterable

import pyarrow as pa

Evidence = Callable[[pa.Array], str | None]


class Convention:
    """The user's setting, or else what the column's own cells show. It holds for the file."""

    def __init__(
        self, setting: str | None, evidence: Evidence, column: Callable[[], Iterable[pa.Array]]
    ) -> None:
        self.is_set = setting is not None
        self._value = setting
        self._evidence = evidence
        self._column = column
        self._searched = False

    @property
    def known(self) -> str | None:
        return self._value

    def look(self, cells: pa.Array) -> str | None:
        """What these cells show, unless earlier ones have told."""
        self._value = self._value or self._evidence(cells)
        return self._value

    def settle(self, cells: pa.Array) -> str | None:
        """Look at these cells, and only if they do not tell, at the rest of the file."""
        if self.look(cells) is None and not self._searched:
            self._value = next(filter(None, map(self._evidence, self._column())), None)
            self._searched = True
        return self._value


class Ambiguous(Exception):
    """A cell that can be read in two ways. The reader adds its line and column."""

    def __init__(self, text: str, problem: str) -> None:
        super().__init__(problem)
        self.text = text
