"""Judges a clause's times, dates, positions and compass words."""

from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal

from sitrep.checker.amounts import some_row
from sitrep.checker.clauses import MOMENTS, Clause, Passage
from sitrep.checker.findings import Finding, Readings, rule_on
from sitrep.checker.measures import attached, best_of
from sitrep.checker.operations import end_of_run
from sitrep.checker.picks import Picks
from sitrep.checker.quotes import as_quoted
from sitrep.checker.scopes import Scopes
from sitrep.checker.selectors import Selector, bound, is_as_of, on_its_day
from sitrep.checker.years import year_columns
from sitrep.facts.agreement import HALF_POINT, agrees, is_year, turn
from sitrep.facts.data import LATITUDE, LONGITUDE, NO_YEAR, Datum, Moment, Quantity
from sitrep.facts.evaluation import evaluate, holds, rows_of, select
from sitrep.facts.expressions import ROWS, Expression, Field, call, names_in, one_of, then, within
from sitrep.facts.forms import spell
from sitrep.facts.language import pattern
from sitrep.facts.report import DOUBTED
from sitrep.facts.scanner import Mention, scan
from sitrep.facts.sheet import Column, Sheet

_MOST_SEARCHED_ROWS = 2000


def judge_moment(passage: Passage, scopes: Scopes, clause: Clause, value: Mention) -> Finding:
    finding = _by_columns(passage, scopes, clause, value)
    if finding.verdict == "proved" and value.dates and value.dates[0][0] and not is_year(value):
        days = (passage.sheet.columns[name].day for name in names_in(finding.expression or ROWS))
        if any(day and day.year == NO_YEAR for day in days):
            finding.verdict = "unchecked"
    if finding.verdict not in DOUBTED:
        return finding
    named = (one for one in scopes.at(clause, value.start).selectors if one.names)
    return as_quoted(passage, value, scopes.picks_of(named) or (), finding)


def _by_columns(passage: Passage, scopes: Scopes, clause: Clause, value: Mention) -> Finding:
    sheet = passage.sheet
    columns = [one for one in sheet.having("time", "date") if _could_give(one, value)]
    columns += year_columns(sheet) if is_year(value) else ()
    if not columns:
        return rule_on(
            value, Readings(value.kind, is_given=value.kind != "weekday" and not value.weak), sheet
        )
    fields: list[Expression] = [Field(column.name) for column in columns]
    if value.kind == "date" and value.number is not None and columns[0].role.kind == "date":
        times = [Field(column.name) for column in sheet.having("time")]
        fields = [call("moment", fields[0], time) for time in times] or fields
    peers = [
        one
        for one in clause.values
        if one.kind in MOMENTS and (one.kind == "time") == (value.kind == "time")
    ]
    limit = bound(passage.text, value, clause.values)
    named = best_of(attached(passage, clause, value, peers), fields.__contains__)
    if len(fields) == 2 and limit in ("since", "until") and (len(named) != 1 or len(peers) == 1):
        is_reversed = evaluate(call(">", then(fields[0], 1), then(fields[1], 1)), sheet)
        is_overnight = evaluate(
            call("<", call("duration", then(fields[0], 1), then(fields[1], 1)), 43_200), sheet
        )
        named = [fields[(limit == "until") != bool(is_reversed and not is_overnight)]]
    own = {one.field for one in scopes.selectors[clause.index] if one.start == value.start}
    scope = scopes.at(clause, value.start, without=next(iter(own), columns[0].name))
    selectors = [
        one
        for one in scope.selectors
        if one.part != "span" and (one.names or one.field not in {c.name for c in columns})
    ]
    picks = scopes.picks_of(selectors) or ()
    if len(columns) == 1 and (day := on_its_day(clause, value, columns[0])):
        narrower = (*picks, one_of(columns[0].name, day))
        picks = narrower if select(narrower, sheet) and not limit else picks
    end = _end(clause, value, peers) or {"since": "first", "until": "last"}.get(limit, "")
    readings = _of_rows(
        value, named or fields, picks, end, sheet, tuple(filter(None, scope.others))
    )
    if len(peers) == 1 and len(named or fields) > 1 and not end:
        readings.is_sure = _is_plain_which(passage, clause, value, named or fields, picks)
    in_any_row = [one for field in fields for one in some_row(field, (), value, sheet)]
    if in_any_row and not (picks or end or limit):
        others = list(scope.others[:1]) if named else _named_next(passage, scopes, clause)
        if any(rows and not _has(fields, rows, value, sheet) for rows in others):
            readings = Readings(value.kind, [], in_any_row)
    elif not (end or limit) and _leaves_one_out(selectors, fields, peers, sheet):
        finding = rule_on(value, readings, sheet)
        return replace(finding, verdict="unchecked") if finding.verdict == "proved" else finding
    elif in_any_row and is_as_of(passage, value) and _is_later(in_any_row[0], picks, sheet):
        readings.possible += in_any_row
    stamp = scopes.stamp(clause)
    is_between = stamp and stamp.start <= value.start < stamp.end and not in_any_row
    # A round time was chosen to report at. Another is more likely a misread cell.
    if stamp and stamp.so_far and is_between and (value.number or 0) % 1800 == 0:
        has_rows = select((*picks, stamp.so_far), sheet) or clause.cue("none")
        if has_rows:
            return rule_on(value, Readings("limit", is_given=False), sheet)
    is_round = value.kind == "time" and (value.number or 0) % 1800 == 0 and len(fields) == 1
    if limit in ("after", "before") or (limit and is_round and len(columns[0].rows_of) > 1):
        finding = rule_on(value, readings, sheet)
        return (
            finding
            if finding.verdict == "proved"
            else rule_on(value, Readings("limit", is_given=False), sheet)
        )
    return rule_on(value, readings, sheet)


def _is_plain_which(
    passage: Passage, clause: Clause, value: Mention, fields: list[Expression], picks: Picks
) -> bool:
    """Of several columns of times, an unknown verb may mean any. An event's own is its start."""
    start = clause.start if passage.text.endswith(": ", 0, value.lead) else value.reach
    words = (one for one in passage.words[clause.index] if one.start >= start)
    if value.kind != "time" or not any(passage.is_free(one.start, one.end) for one in words):
        return True
    having = [one for one in fields if some_row(one, picks, value, passage.sheet)]
    return having == fields or any(pattern("begins").search(str(one)) for one in having)


def _named_next(passage: Passage, scopes: Scopes, clause: Clause) -> list[Picks]:
    """The rows of the first name in the rest of the sentence."""
    later = passage.clauses[clause.index : clause.index + 4]
    own = (one for one in later if one.sentence == clause.sentence)
    selectors = (one for its in own for one in scopes.selectors[its.index])
    first = next((one for one in selectors if one.names and not one.part), None)
    return [(first.pick,)] if first else []


def _leaves_one_out(
    selectors: list[Selector], fields: list[Expression], moments: list[Mention], sheet: Sheet
) -> bool:
    """Whether one of a list of names has none of the moments that are said of them all."""
    listed = (one for one in selectors if len(one.names) > 1 and one.pick.name != "not")
    each = (one_of(one.field, tuple(n.cells[one.field])) for one in listed for n in one.names)
    return any(not any(_has(fields, (own,), one, sheet) for one in moments) for own in each)


def _has(fields: list[Expression], picks: Picks, value: Mention, sheet: Sheet) -> bool:
    return any(some_row(field, picks, value, sheet) for field in fields)


def _is_later(moment: Expression, picks: Picks, sheet: Sheet) -> bool:
    """Whether it comes after the first of these rows, so that they can be summed up by then."""
    first = within(Field(next(names_in(moment))), (*picks, "first"))
    return holds(call(">", moment, first), sheet)


def _could_give(column: Column, value: Mention) -> bool:
    if column.day and column.day.year == NO_YEAR and (value.kind == "weekday" or is_year(value)):
        return False
    first = next((one for one in column.data if isinstance(one, Moment)), None)
    return first is not None and (first.seconds if value.kind == "time" else first.day) is not None


def _end(clause: Clause, value: Mention, peers: list[Mention]) -> str:
    for cue in clause.cues:
        if cue.name in ("earliest", "latest"):
            nearest = min(
                peers, key=lambda one: min(abs(one.start - cue.end), abs(cue.start - one.end))
            )
            if nearest is value or (len(peers) <= 2 and value.kind != nearest.kind):
                return "first" if cue.name == "earliest" else "last"
    return ""


def _of_rows(
    value: Mention,
    fields: list[Expression],
    picks: Picks,
    end: str,
    sheet: Sheet,
    others: tuple[Picks, ...] = (),
) -> Readings:
    """The value of the first or last row where the words say so, and else of any."""
    anywhere = [own for field in fields for own in some_row(field, picks, value, sheet)]
    possible = [
        own for rows in others for field in fields for own in some_row(field, rows, value, sheet)
    ]
    plain = [within(field, picks) for field in fields]
    if len(select(picks, sheet)) == 1 or all(evaluate(one, sheet) is not None for one in plain):
        return Readings(value.kind, plain, possible)
    if not end:
        return Readings(value.kind, anywhere or [then(one, "first") for one in plain], possible)
    is_moment = value.kind in MOMENTS
    ends = {
        name: [
            call(extreme, one) if is_moment and len(sheet.having("time")) > 1 else then(one, name)
            for one in plain
        ]
        for name, extreme in (("first", "least"), ("last", "most"))
    }
    is_swapped = any(
        agrees(value, evaluate(one, sheet)) for one in ends["first" if end == "last" else "last"]
    )
    return Readings(value.kind, ends[end], anywhere * (not is_swapped))


def judge_positions(passage: Passage, scopes: Scopes, clause: Clause) -> Iterator[Finding]:
    """A latitude and the longitude after it are of one row."""
    sheet = passage.sheet
    points: list[list[Mention]] = []
    for value in (one for one in clause.values if one.kind == "position"):
        if points and len(points[-1]) == 1 and value.lead - points[-1][0].reach < 6:
            points[-1].append(value)
        else:
            points.append([value])
    wholes = [Mention("position", p[0].start, p[-1].end, p[0].lead, p[-1].reach) for p in points]
    for point, whole in zip(points, wholes, strict=True):
        scope = scopes.at(clause, whole.start)
        picks = scopes.picks_of(one for one in scope.selectors if one.part != "span") or ()
        end = end_of_run(passage.text, whole, wholes) or _end(clause, whole, wholes)
        if not end and (now := scopes.present(clause, picks)):
            picks, end = now[:-1], "last"
        if end and len(wholes) == 2 and not _is_forward(scopes, clause, wholes, sheet):
            picks = scopes.picks_of(one for one in scope.selectors if one.names) or ()
        if not sheet.having(LATITUDE, LONGITUDE):
            yield from _without_columns(point, (*picks, end) if end else picks, sheet)
            continue
        for value, usual in zip(point, (LATITUDE, LONGITUDE), strict=False):
            kinds = (
                [value.unit] if value.unit != "deg" else [usual, *[LONGITUDE] * (len(point) < 2)]
            )
            fields: list[Expression] = [Field(one.name) for one in sheet.having(*kinds)]
            finding = rule_on(
                value, _of_rows(value, fields, picks, end, sheet, scope.others), sheet
            )
            if finding.verdict == "contradicted" and finding.expression:
                _widen_to_hemisphere(finding, value, evaluate(finding.expression, sheet))
            elif finding.verdict == "proved" and finding.expression and not end:
                is_narrower = len(rows_of(finding.expression, sheet)) < len(select(picks, sheet))
                same = call("=", fields[0], _number(finding.expression, sheet))
                picks = (*picks, same) if is_narrower else picks
            yield finding


def _is_forward(scopes: Scopes, clause: Clause, ends: list[Mention], sheet: Sheet) -> bool:
    """Whether the times beside a movement's two ends let it start no later than it ends."""
    start, end = (select(scopes.at(clause, one.start).picks or (), sheet) for one in ends)
    clock = sheet.clock
    return not (clock and len(start) == len(end) == 1) or (clock[start[0]] or 0) <= (
        clock[end[0]] or 0
    )


def _without_columns(point: list[Mention], picks: Picks, sheet: Sheet) -> Iterator[Finding]:
    """A table may hold both halves of a position in one cell."""
    for column in sheet.texts:
        rows = select(picks, sheet)[:_MOST_SEARCHED_ROWS]
        if not rows or len(_halves(column.cells[rows[0]])) != 2:
            continue
        row = max(rows, key=lambda at: sum(_is_in(one, column.cells[at]) for one in point))
        cell = column.cells[row]
        own = Field(column.name, picks if len(rows) == 1 else (sheet.place_of(row),))
        for value, half in zip(point, _halves(cell), strict=False):
            finding = Finding(value.start, value.end, "proved", "number", "position", own)
            if not _is_in(value, cell):
                finding.verdict, finding.why = "contradicted", f"{own} is {cell}"
                finding.expected = cell[half.start : half.end] if len(point) == 2 else None
            yield finding
        return
    for value in point:
        each = (some_row(Field(column.name), picks, value, sheet) for column in sheet.numbers)
        yield rule_on(value, Readings("position", [], [one for own in each for one in own]), sheet)


def _halves(cell: str) -> list[Mention]:
    return [one for one in scan(cell[:80]) if one.kind == "position"]


def _is_in(value: Mention, cell: str) -> bool:
    return any(
        value.unit in (half.unit, "deg") and agrees(value, Quantity(half.number, half.unit))
        for half in _halves(cell)
        if half.number is not None
    )


def _number(expression: Expression, sheet: Sheet) -> Decimal:
    datum = evaluate(expression, sheet)
    assert isinstance(datum, Quantity)
    return datum.number


def _widen_to_hemisphere(finding: Finding, value: Mention, datum: Datum | None) -> None:
    if not isinstance(datum, Quantity) or value.lead == value.start:
        return
    if value.number is None or datum.number * value.number < 0:
        finding.start = value.lead
        finding.expected = f"{spell(datum, 'hemisphere')} {finding.expected}"


def judge_direction(passage: Passage, scopes: Scopes, clause: Clause, value: Mention) -> Finding:
    sheet, scope = passage.sheet, scopes.at(clause, value.start)
    peers = [one for one in clause.values if one.kind == "direction"]
    fields: list[Expression] = [Field(column.name) for column in sheet.having("heading")]
    fields = best_of(attached(passage, clause, value, peers), fields.__contains__) or fields
    moved = call("bearing", within(ROWS, scope.picks or ()))
    has_moved = evaluate(moved, sheet) is not None
    fields = [] if has_moved and clause.cue("straight") else fields
    if scope.picks is None or not (fields or has_moved):
        is_given = any(role == "heading" for role in passage.usage.roles.values())
        return rule_on(
            value, Readings("direction", is_given=is_given and scope.picks is not None), sheet
        )
    end = _end(clause, value, peers) or (
        ("first", "last")[value is peers[1]] if len(peers) == 2 and len(fields) == 1 else ""
    )
    picks = scope.picks
    if not end and (now := scopes.present(clause, picks)):
        picks, end = now[:-1], "last"
    readings = (
        _of_rows(value, fields, picks, end, sheet, scope.others)
        if fields
        else Readings("direction", [moved])
    )
    readings.possible += [moved] * has_moved
    finding = rule_on(value, readings, sheet)
    said = value.number or Decimal(0)
    if finding.verdict == "contradicted" and finding.expression and said % 90 == 0:
        is_near = turn(said, _number(finding.expression, sheet)) < 2 * HALF_POINT
        if is_near:  # "south" on a compass of four points
            finding.verdict, finding.expected = "unchecked", None
    return finding
