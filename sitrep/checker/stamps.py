"""What "as of 12:00" means: the state at that time, or all that had happened by then."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from sitrep.checker.amounts import says
from sitrep.checker.clauses import MOMENTS, Clause, Passage
from sitrep.checker.picks import Scope, picks_of
from sitrep.checker.selectors import Selector, is_running
from sitrep.facts.evaluation import select
from sitrep.facts.expressions import Expression, Field, call, one_of
from sitrep.facts.language import pattern, stands_before
from sitrep.facts.sheet import Sheet


def is_snapshot(stamp: Selector, sheet: Sheet) -> bool:
    """Whether its rows report on everything anew. Otherwise the table is a log of events."""
    if stamp.part == "span":
        return False
    rows, earlier = (select((pick,), sheet) for pick in (stamp.pick, stamp.so_far) if pick)
    holders = sheet.holders[:1]
    return all({one.cells[r] for r in rows} >= {one.cells[r] for r in earlier} for one in holders)


def at_last_snapshot(stamp: Selector, sheet: Sheet) -> Selector:
    """A time between two snapshots means the earlier."""
    if stamp.so_far and stamp.part == "span":
        last = sheet.in_time_order(select((stamp.so_far,), sheet))[-1]
        cells = (sheet.columns[stamp.field].cells[last],)
        own = replace(stamp, cells=cells, pick=one_of(stamp.field, cells), part="")
        if len(select((own.pick,), sheet)) > 1 and is_snapshot(own, sheet):
            return own
    return stamp


def summed(passage: Passage, clause: Clause, scope: Scope) -> Scope:
    """The rows to add up or count. In a log of events, those as of a time are all up to it."""
    if is_running(passage, clause):
        scope = scope._replace(
            selectors=tuple(_as_stamp(one, passage.sheet) for one in scope.selectors)
        )
    stamp = next((one for one in scope.selectors if one.so_far and one.cells), None)
    if not stamp or scope.picks is None:
        return scope
    selectors = tuple(one.widened() for one in scope.selectors)
    if (picks := picks_of(passage, selectors)) is None:
        return scope
    if is_running(passage, clause) or is_running(passage, passage.clause_at(stamp.start)):
        return scope._replace(picks=picks, selectors=selectors)
    is_one = clause.cue("total") and len(select(scope.picks, passage.sheet)) == 1
    if is_snapshot(stamp, passage.sheet) and not (is_one and any(o.names for o in selectors)):
        return scope._replace(others=(*scope.others, picks))
    return Scope(picks, (*scope.others, scope.picks), scope.is_own, selectors)


def may_not_add_up(
    passage: Passage, measure: Expression, is_total: bool, at_its_time: Scope, so_far: Scope
) -> bool:
    """Whether nothing says that a name's rows so far are events, and not each its whole."""
    if so_far.picks == at_its_time.picks:  # losses as of a day may be all so far
        widened = (one.so_far for one in so_far.selectors if one.so_far and one.cells)
        earlier = (other for pick in widened for other in so_far.others if pick in other)
        rows = select(so_far.picks or (), passage.sheet)
        is_more = any(select(one, passage.sheet) != rows for one in earlier)
        is_led = any(stands_before("leads_by", passage.text, o.start) for o in so_far.selectors)
        return is_more and bool(says(measure, "loss") or is_total or is_led)
    if at_its_time.picks not in so_far.others:
        return False
    rows, more = (select(one.picks or (), passage.sheet) for one in (at_its_time, so_far))
    is_said = is_total or says(measure, "loss")
    return not is_said and rows != more and any(one.names for one in so_far.selectors)


def _as_stamp(one: Selector, sheet: Sheet) -> Selector:
    """The time of 15:00 부상 9명, 누적 12명."""
    clocks = [column.name for column in sheet.having("time", "date")]
    if one.so_far or len(one.cells) != 1 or clocks != [one.field]:
        return one
    return replace(one, so_far=call("<=", Field(one.field), one.cells[0]))


def standing(passage: Passage, selectors: Sequence[list[Selector]]) -> Iterator[list[Selector]]:
    """For each clause, the stamp of an earlier one. It holds until another time is given."""
    last = passage.clauses[-1]  # ※ 12:00 기준, which is for all that stands above it
    stamp = _held(passage, selectors[-1]) * (not (last.numbers or last.names))
    for clause, own in zip(passage.clauses, selectors, strict=True):
        rivals = {one.start for one in own if one.part == "rival"}
        if _gives_a_time(passage, clause, rivals) or any(one.part == "span" for one in own):
            stamp = []
        yield stamp
        stamp = _held(passage, own) if any(one.so_far for one in own) else stamp


def _held(passage: Passage, selectors: list[Selector]) -> list[Selector]:
    sheet = passage.sheet
    for one in (own for own in reversed(selectors) if own.so_far and own.part in ("", "span")):
        held = one if is_snapshot(one, sheet) else one.widened()
        is_all = len(select((held.pick,), sheet)) == len(sheet.rows)
        clause = passage.clause_at(one.start)
        heading = "stamp" if clause.numbers or clause.names else "title"
        return [replace(held, is_topic=True, heading=heading)] * (not is_all)
    return []


def _gives_a_time(passage: Passage, clause: Clause, rivals: set[int]) -> bool:
    return any(one.kind in MOMENTS and one.start not in rivals for one in clause.values) or bool(
        pattern("later").search(passage.text, clause.start, clause.end)
    )
