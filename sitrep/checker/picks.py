"""The rows that several selectors leave together."""

from collections.abc import Iterable
from typing import NamedTuple

from sitrep.checker.clauses import Passage
from sitrep.checker.selectors import Selector
from sitrep.facts.evaluation import select
from sitrep.facts.expressions import Pick
from sitrep.facts.sheet import Sheet

Picks = tuple[Pick, ...]


class Scope(NamedTuple):
    """The rows that are meant, and `others` that a reader might take to be. Where a name of no
    row is meant, `picks` is None. `is_own`: the clause itself names them."""

    picks: Picks | None
    others: tuple[Picks, ...] = ()
    is_own: bool = False
    selectors: tuple[Selector, ...] = ()


WHOLE = Scope(())


def picks_of(passage: Passage, selectors: Iterable[Selector]) -> Picks | None:
    """As many of them as fit together, the earlier first."""
    sheet = passage.sheet
    picks: Picks = ()
    for one in sorted(selectors, key=lambda own: bool(own.so_far)):
        if one.so_far and not select((*picks, one.pick), sheet):
            one = one.widened()
            if not select((*picks, one.pick), sheet):
                return None  # nothing had happened to them yet
        if one.part == "unknown":
            is_period = any(cue.start == one.start for cue in passage.clause_at(one.start).cues)
            return None if is_period or (one.names and not one.names[0].sure) else picks or None
        left = len(select((*picks, one.pick), sheet))
        if not picks or 0 < left < len(select(picks, sheet)):
            picks = (*picks, one.pick)
    return summarized(picks, sheet)


def summarized(picks: Picks, sheet: Sheet) -> Picks:
    """A group that has a row of its own is spoken of by that row."""
    if picks and (summaries := sheet.summaries):
        rows = select(picks, sheet)
        own = [row for row in rows if row in summaries and len(rows) == len(summaries[row]) + 1]
        if len(own) == 1:
            return (own[0] + 1,)
    return picks


def is_many(selector: Selector, sheet: Sheet) -> bool:
    rows = select((selector.pick,), sheet)
    if sheet.summaries:
        return len(rows) > 1 or any(row in sheet.summaries for row in rows)
    return len(selector.cells) > 1
