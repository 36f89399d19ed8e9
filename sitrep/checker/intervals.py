"""Readings of a duration or a distance that no column holds."""

from collections.abc import Iterator, Mapping
from itertools import combinations

from sitrep.checker.amounts import some_row
from sitrep.checker.clauses import Clause, Cue, Passage
from sitrep.checker.findings import Readings
from sitrep.checker.operations import EXTREMES, cues_of
from sitrep.checker.picks import Picks, Scope
from sitrep.checker.scopes import Scopes
from sitrep.facts.evaluation import evaluate, select
from sitrep.facts.expressions import ROWS, Expression, Field, call, then, within
from sitrep.facts.language import pattern
from sitrep.facts.scanner import Mention
from sitrep.facts.sheet import Sheet

_MOST_SEARCHED_ROWS = 20
WAYS = {"straight": "distance", "travelled": "path", "radius": "radius"}


def way_of(passage: Passage, cues: Mapping[str, Cue]) -> str:
    """Which distance the cues ask for, unless a column has the same word."""
    for name in filter(WAYS.__contains__, cues):
        said = passage.text[cues[name].start : cues[name].end].replace(" ", "")
        if not any(said in field.replace(" ", "") for field in passage.sheet.columns):
            return name
    return ""


def as_duration(passage: Passage, scopes: Scopes, clause: Clause, number: Mention) -> Readings:
    sheet, scope = (
        passage.sheet,
        scopes.at(clause, number.start, without=_clock_field(passage.sheet)),
    )
    if scope.picks is None:
        return Readings("duration", is_given=False)
    cues = cues_of(passage, clause, number)
    columns = [Field(one.name) for one in sheet.having("time") or sheet.having("date")]
    if number.unit == "days" and sheet.having("date"):
        columns = [Field(one.name) for one in sheet.having("date")]
    named = [
        one
        for one in columns
        if any(term.matches.keys() & set(columns) == {one} for term in clause.terms)
    ]
    is_running = pattern("running").search(passage.text, clause.start, clause.end)
    is_later = pattern("later_by").match(passage.text, number.reach)
    selected: list[Expression] = []
    possible: list[Expression] = []
    for picks, found in ((scope.picks, selected), *((own, possible) for own in scope.others)):
        for first, last in combinations(named if len(named) == 2 else columns, 2):
            span = within(call("duration", first, last), picks)
            if evaluate(
                call(">", within(first, (*picks, 1)), within(last, (*picks, 1))), sheet
            ) and evaluate(call(">", then(span, 1), 43_200), sheet):
                span = within(call("duration", last, first), picks)
            operations = [
                EXTREMES.get(cue, cue) for cue in cues if cue in (*EXTREMES, "mean", "total")
            ]
            whole = call(
                "duration", call("least", within(first, picks)), call("most", within(last, picks))
            )
            is_shared = evaluate(span, sheet) is not None
            found += [span] if is_shared else [call(name, span) for name in operations]
            if not is_shared and set(operations) <= {"total"} and not is_running:
                (possible if operations else found).append(whole)
                possible += some_row(call("duration", first, last), picks, number, sheet)
        if len(columns) == 1:
            found += _between_rows(columns[0], picks, scopes, clause)
    if clause.cue("than") or (
        len(columns) == 1
        and not is_later
        and len(select(scope.picks, sheet)) < 2
        and not any(evaluate(one, sheet) for one in selected)
    ):
        return Readings("duration", [], selected + possible, is_given=not clause.cue("than"))
    if is_later and len(columns) == 1:
        # The other end is something that was told before.
        rows = range(1, min(len(sheet.rows), _MOST_SEARCHED_ROWS) + 1)
        ends = combinations((within(columns[0], (row,)) for row in rows), 2)
        possible += (call("duration", *both) for both in ends)
    if number.unit == "days":
        possible += [call("distinct", within(columns[0], scope.picks))]
    is_sure = len(columns) <= 2 or len(named) == 2 or bool(clause.cue("total"))
    return Readings("duration", selected, possible, is_sure=is_sure)


def _clock_field(sheet: Sheet) -> str:
    return next((column.name for column in sheet.having("time")), "")


def _between_rows(
    column: Field, picks: Picks, scopes: Scopes, clause: Clause
) -> Iterator[Expression]:
    named = [one for one in scopes.selectors[clause.index] if one.names and one.part != "unknown"]
    if len(named) == 2 and named[0].field == named[1].field:
        both = call("in", Field(named[0].field), *named[0].cells, *named[1].cells)
        yield call("duration", within(column, (both,)))
    else:
        yield call("duration", within(column, picks))


def as_distance(sheet: Sheet, scope: Scope, way: str = "") -> Readings | None:
    """`way` is one of WAYS, where the words say which distance is meant."""
    rows = within(ROWS, scope.picks or ())
    if scope.picks is None or evaluate(call("distance", rows), sheet) is None:
        return None
    names = [WAYS[way]] if way else ["distance", "path"]
    return Readings("distance", [call(name, rows) for name in names])
