"""Judges a clause's times, dates, positions and compass words."""

from sitrep.checker.clauses import MOMENTS, Clause, Passage
from sitrep.checker.findings import Finding, Readings, rule_on
from sitrep.checker.measures import attached, best_of
from sitrep.checker.operations import end_of_run, some_row
from sitrep.checker.scopes import Picks, Scopes
from sitrep.checker.selectors import bound
from sitrep.facts.agreement import HALF_POINT, agrees, turn
from sitrep.facts.data import LATITUDE, LONGITUDE, Moment, Quantity
from sitrep.facts.evaluation import evaluate, rows_of, select
from sitrep.facts.expressions import ROWS, Expression, Field, call, then, within
from sitrep.facts.scanner import Mention
from sitrep.facts.sheet import Column, Sheet


def judge_moment(passage: Passage, scopes: Scopes, clause: Clause, value: Mention) -> Finding:
    sheet = passage.sheet
    columns = [one for one in sheet.having("time", "date") if _could_give(one, value)]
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
    end = _end(clause, value, peers) or {"since": "first", "until": "last"}.get(limit, "")
    readings = _of_rows(
        value, named or fields, picks, end, sheet, tuple(filter(None, scope.others))
    )
    is_round = value.kind == "time" and (value.number or 0) % 1800 == 0 and len(fields) == 1
    if limit in ("after", "before") or (limit and is_round and len(columns[0].rows_of) > 1):
        finding = rule_on(value, readings, sheet)
        return (
            finding
            if finding.verdict == "proved"
            else rule_on(value, Readings("limit", is_given=False), sheet)
        )
    return rule_on(value, readings, sheet)


def _could_give(column: Column, value: Mention) -> bool:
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


def judge_positions(passage: Passage, scopes: Scopes, clause: Clause) -> list[Finding]:
    """A latitude and the longitude after it are of one row."""
    sheet, findings = passage.sheet, []
    values = [one for one in clause.values if one.kind == "position"]
    points: list[list[Mention]] = []
    for value in values:
        is_second = points and len(points[-1]) == 1 and value.lead - points[-1][0].reach < 6
        points[-1:] = [[*points[-1], value]] if is_second else [*points[-1:], [value]]
    wholes = [Mention("position", p[0].start, p[-1].end, p[0].lead, p[-1].reach) for p in points]
    for point, whole in zip(points, wholes, strict=True):
        scope = scopes.at(clause, whole.start)
        picks = scopes.picks_of(one for one in scope.selectors if one.part != "span") or ()
        end = end_of_run(passage.text, whole, wholes) or _end(clause, whole, wholes)
        for index, value in enumerate(point):
            kind = value.unit if value.unit != "deg" else (LATITUDE, LONGITUDE)[index]
            columns = sheet.having(kind) or sheet.having(LATITUDE, LONGITUDE) * (
                value.unit == "deg"
            )
            fields: list[Expression] = [Field(one.name) for one in columns]
            if value.unit == "deg" and len(point) == 1:
                fields = [Field(one.name) for one in sheet.having(LATITUDE, LONGITUDE)]
            readings = (
                _of_rows(value, fields, picks, end, sheet, scope.others)
                if fields
                else Readings("position")
            )
            if not fields:
                readings.possible = [
                    own
                    for one in sheet.numbers
                    for own in some_row(Field(one.name), picks, value, sheet)
                ]
            finding = rule_on(value, readings, sheet)
            if finding.verdict == "contradicted" and finding.expression:
                _widen_to_hemisphere(finding, value, sheet)
            elif (
                finding.verdict == "proved"
                and finding.expression
                and not end
                and len(rows_of(finding.expression, sheet)) < len(select(picks, sheet))
            ):
                picks = (*picks, call("=", fields[0], _number(finding.expression, sheet)))
            findings.append(finding)
    return findings


def _number(expression: Expression, sheet: Sheet):
    datum = evaluate(expression, sheet)
    assert isinstance(datum, Quantity)
    return datum.number


def _widen_to_hemisphere(finding: Finding, value: Mention, sheet: Sheet) -> None:
    from sitrep.facts.forms import spell

    assert finding.expression is not None
    datum = evaluate(finding.expression, sheet)
    is_other_side = isinstance(datum, Quantity) and (
        value.number is None or datum.number * value.number < 0
    )
    if is_other_side and value.lead < value.start:
        finding.start, finding.expected = (
            value.lead,
            f"{spell(datum, 'hemisphere')} {finding.expected}",
        )


def judge_direction(passage: Passage, scopes: Scopes, clause: Clause, value: Mention) -> Finding:
    sheet, scope = passage.sheet, scopes.at(clause, value.start)
    peers = [one for one in clause.values if one.kind == "direction"]
    fields: list[Expression] = [Field(column.name) for column in sheet.having("heading")]
    fields = best_of(attached(passage, clause, value, peers), fields.__contains__) or fields
    moved = call("bearing", within(ROWS, scope.picks or ()))
    has_moved = evaluate(moved, sheet) is not None
    if scope.picks is None or not (fields or has_moved):
        is_given = any(role == "heading" for role in passage.usage.roles.values())
        return rule_on(
            value, Readings("direction", is_given=is_given and scope.picks is not None), sheet
        )
    end = _end(clause, value, peers) or (
        ("first", "last")[value is peers[1]] if len(peers) == 2 and len(fields) == 1 else ""
    )
    readings = (
        _of_rows(value, fields, scope.picks, end, sheet, scope.others)
        if fields
        else Readings("direction", [moved])
    )
    readings.possible += [moved] * has_moved
    finding = rule_on(value, readings, sheet)
    if finding.verdict == "contradicted" and finding.expression and (value.number or 0) % 90 == 0:
        if (
            turn(value.number or HALF_POINT * 0, _number(finding.expression, sheet))
            < 2 * HALF_POINT
        ):
            finding.verdict, finding.expected = (
                "unchecked",
                None,
            )  # "south" on a compass of four points
    return finding
