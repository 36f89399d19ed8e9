"""Readings of numbers that no column holds: counts of rows, durations, distances and shares."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, permutations

from sitrep.checker.clauses import Clause, Passage
from sitrep.checker.findings import Readings
from sitrep.checker.measures import best_of, column_of, fits, is_numeric, pair_of
from sitrep.checker.operations import (
    EXTREMES,
    amount,
    comparable,
    compared,
    cues_of,
    is_amount,
    rate,
    some_row,
)
from sitrep.checker.scopes import Picks, Scope, Scopes
from sitrep.facts.agreement import BOUNDS
from sitrep.facts.data import Quantity, convert
from sitrep.facts.evaluation import evaluate, select
from sitrep.facts.expressions import ROWS, Call, Expression, Field, call, then, within
from sitrep.facts.language import pattern
from sitrep.facts.scanner import Mention
from sitrep.facts.sheet import Column, Sheet
from sitrep.facts.wording import WORD, stem


def as_count(
    passage: Passage,
    scopes: Scopes,
    clause: Clause,
    number: Mention,
    has_column: bool,
    named: Mapping[int, Sequence[Expression]],
) -> Readings | None:
    """None unless the number counts rows, or the names in them."""
    sheet, text = passage.sheet, passage.text
    is_of_kinds = pattern("kinds").fullmatch(number.counter)
    if number.unit or (has_column and number.counter and not is_of_kinds):
        return None
    is_subject = pattern("subject").match(text, number.lead - 2)  # 중대는 3개
    pair = pair_of(passage, clause, number)
    noun = WORD.match(text, (pair.right if pair else number).reach + 1)
    column = _counted(passage, clause, number, noun)
    is_events = pattern("events").fullmatch(number.counter or (noun[0] if noun else ""))
    is_only_way = not any(fits(number, Field(one.name), sheet) for one in sheet.numbers)
    is_adjacent = column and noun and column is _counted(passage, clause, number, noun, False)
    if has_column and not (is_adjacent or (column and (number.counter != "개" or is_subject))):
        return None
    if len(sheet.rows) == 1 and not number.counter:
        return None
    if not (column or is_events or (is_only_way and not number.weak and len(sheet.rows) > 1)):
        return None
    is_whole = (pair and pair.right is number) or any(
        cue.name == "part"
        and 0 <= cue.start - number.reach <= (len(noun[0]) + 2 if noun and column else 1)
        for cue in clause.cues
    )
    scope = scopes.at(clause, number.start, forward=not is_whole)
    selectors = [
        one
        for one in scope.selectors
        if not (column and one.field == column.name and not scope.is_own)
    ]
    picks = tuple(dict.fromkeys(one.pick for one in selectors))
    if (
        column
        and not is_adjacent
        and any(one.field == column.name and len(one.cells) == 1 for one in selectors)
    ):
        column = None
    if any(one.part == "unknown" and not one.names for one in selectors):
        return Readings("count", is_given=False)
    filters = () if is_whole else tuple(_filters(passage, clause, number, named))
    rows = Field(column.name if column else "", picks + filters)
    counts: list[Expression] = [call("distinct" if column else "count", rows)]
    if any(one.part == "example" for one in scopes.selectors[clause.index]) and clause.cue(
        "except"
    ):
        counts = [call("-", counts[0], len(scopes.selectors[clause.index][0].cells))]
    possible = [
        call("distinct" if column else "count", Field(rows.name, own)) for own in scope.others
    ]
    if not column:
        possible += [call("distinct", Field(one.name, rows.picks)) for one in sheet.texts] * (
            not is_events
        )
        possible += [
            amount(Field(one.name), picks, sheet)
            for one in sheet.numbers
            if fits(number, Field(one.name), sheet) and picks and not number.counter
        ]
    if not is_whole and not filters and (having := _having(passage, clause, number, named)):
        counts = [call("distinct" if column else "count", then(rows, having))]
    elif (
        not is_whole and not filters and not scope.is_own and _is_narrowed(passage, clause, number)
    ):
        # Some word that picks no rows narrows the count, so that fewer may be meant.
        is_all = evaluate(call("=", counts[0], number.number or 0), sheet)
        is_fewer = evaluate(call(">", counts[0], number.number or 0), sheet)
        if is_fewer or (is_all and len(clause.numbers) > 1 and not clause.cue("all")):
            return Readings("narrowed count", is_given=False)
    return Readings("count", counts, possible)


def _counted(
    passage: Passage,
    clause: Clause,
    number: Mention,
    noun: re.Match[str] | None,
    earlier_too: bool = True,
) -> Column | None:
    """The column whose names are counted: by its header, or by how its cells end."""
    sheet = passage.sheet
    if number.counter and not pattern("kinds").fullmatch(number.counter) and not number.weak:
        nouns = []
    else:
        nouns = [noun[0]] if noun else []
    if (
        earlier_too
        and number.counter
        and (
            pattern("kinds").fullmatch(number.counter)
            or not any(fits(number, Field(c.name), sheet) for c in sheet.numbers)
            or (pattern("subject").match(passage.text, number.lead - 2) and number.counter != "명")
        )
    ):
        earlier = WORD.findall(passage.text, max(clause.start, number.lead - 16), number.lead)
        nouns += [
            word
            for word in earlier
            if not (
                pattern("total", "cues").fullmatch(word) or pattern("all", "cues").fullmatch(word)
            )
        ][-1:]
    for word in map(stem, nouns + [number.counter] * number.weak * bool(number.counter)):
        for column in (
            sorted(sheet.texts, key=lambda one: -len(one.rows_of)) if len(word) > 1 else ()
        ):
            endings = {
                stem(own[-1]) for row in sheet.rows[:20] if (own := WORD.findall(column.cells[row]))
            }
            header = [stem(one) for one in WORD.findall(column.name)]
            if any(one.endswith(word) or one.startswith(word) for one in header) or (
                endings
                and all(one.endswith(word) for one in endings)
                and word not in column.rows_of
            ):
                return column
    return None


def _filters(
    passage: Passage, clause: Clause, number: Mention, named: Mapping[int, Sequence[Expression]]
) -> Iterator[Call]:
    """Conditions that narrow a count: a limit on a measure, or none of it."""
    sheet = passage.sheet
    for other in clause.numbers:
        columns = named[other.start] or [
            own for c in sheet.numbers if fits(other, own := Field(c.name), sheet)
        ]
        if (
            other is not number
            and len(columns) == 1
            and other.number is not None
            and other.hedge in BOUNDS
        ):
            column = column_of(columns[0], sheet)
            limit = convert(Quantity(other.number, other.unit), column.role.unit if column else "")
            yield call(BOUNDS[other.hedge], columns[0], other.number if limit is None else limit)
    measures = best_of(clause.terms, lambda one: is_numeric(one, sheet))
    if clause.cue("none") and len(measures) == 1:
        yield call("=", measures[0], 0)


def _having(
    passage: Passage, clause: Clause, number: Mention, named: Mapping[int, Sequence[Expression]]
) -> Call | None:
    """A count of those that have any of a measure, as in 부상자가 나온 부대는 2곳."""
    measures = best_of(
        clause.terms, lambda one: is_numeric(one, passage.sheet) and is_amount(one, passage.sheet)
    )
    if len(measures) != 1 or any(one is not number and named[one.start] for one in clause.numbers):
        return None
    if clause.cue(
        "most", "least", "than", "gap", "full", "rise", "fall", "not", "mean", "total", "unknown"
    ):
        return None
    is_said = pattern("relative").search(passage.text, clause.start, clause.end) or clause.cue(
        "all"
    )
    return call(">", measures[0], 0) if is_said and len(clause.numbers) <= 2 else None


def _is_narrowed(passage: Passage, clause: Clause, number: Mention) -> bool:
    if "total" in cues_of(passage, clause, number) or clause.cue("among"):
        return False
    part = clause.cue("part")
    is_part = part and (
        part.end - part.start > 1 or any(one.start < part.start for one in clause.numbers)
    )
    is_described = (
        pattern("relative").search(passage.text, clause.start, number.lead)
        and len(passage.words[clause.index]) > 3
    )
    words = ("not", "others", "only", "none", "unknown", "gap", "than", "full", "rise", "fall")
    return bool(is_part or is_described or clause.cue(*words) or pair_of(passage, clause, number))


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
        if any(one in term.matches and len(term.matches) == 1 for term in clause.terms)
    ]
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
            if not is_shared and set(operations) <= {"total"}:
                found.append(whole)
                possible += some_row(call("duration", first, last), picks, number, sheet)
        if len(columns) == 1:
            found += _between_rows(columns[0], picks, scopes, clause)
    if clause.cue("than") or (
        len(columns) == 1
        and len(select(scope.picks, sheet)) < 2
        and not any(evaluate(one, sheet) for one in selected)
    ):
        return Readings("duration", [], selected + possible, is_given=not clause.cue("than"))
    if number.unit == "days":
        possible += [call("distinct", within(columns[0], scope.picks))]
    return Readings("duration", selected, possible)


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


def as_distance(sheet: Sheet, scope: Scope) -> Readings | None:
    rows = within(ROWS, scope.picks or ())
    if scope.picks is None or evaluate(call("distance", rows), sheet) is None:
        return None
    return Readings("distance", [call("distance", rows), call("path", rows)])


def as_share(
    passage: Passage, scopes: Scopes, clause: Clause, number: Mention, earlier: Sequence[Expression]
) -> Readings:
    sheet, scope = passage.sheet, scopes.at(clause, number.start)
    if scope.picks is None:
        return Readings("share", is_given=False)
    picks = scope.picks
    each = (best_of([term], lambda one: is_numeric(one, sheet)) for term in clause.terms)
    named = list(dict.fromkeys(own[0] for own in each if len(own) == 1))
    columns: list[Expression] = [
        Field(one.name)
        for one in sheet.numbers
        if not one.role.dimension or len(sheet.numbers) == 1
    ]
    is_change = clause.cue("rise", "fall", "more", "less", "gap")
    if (
        (ratio := rate(passage, clause))
        and isinstance(ratio, Call)
        and not is_change
        and "?" not in str(ratio)
    ):
        return Readings(
            "share", [call("/", *(amount(one, picks, sheet) for one in ratio.arguments))]
        )
    if (
        sides := compared(passage, scopes, clause)
        if clause.cue("than") or number.unit == "ratio"
        else None
    ):
        gap = call("abs", call("-", *sides))
        times = call("/", *sides)
        is_gap = is_change and (number.unit == "%" or clause.cue("gap"))
        return Readings("share", [call("/", gap, sides[1]) if is_gap else times])
    if clause.cue("rise", "fall"):
        own = [within(one, picks) for one in named or columns]
        ends = [(then(one, "first"), then(one, "last")) for one in own]
        changes = [
            call("/", call("abs", call("-", b, a)) if number.unit == "%" else b, a) for a, b in ends
        ]
        return Readings("share", changes * (len(changes) == 1), changes, is_given=False)
    selected: list[Expression] = []
    possible: list[Expression] = []
    narrowing = [one for one in scope.selectors if one.names]
    last = max(narrowing, key=lambda one: one.start, default=None)
    whole = tuple(one.pick for one in narrowing if one is not last)
    of_whole = clause.cue("total") or any(
        not pattern("rate").match(passage.text, c.start) for c in clause.cues if c.name == "share"
    )
    if last:
        parts = [
            call("/", amount(one, picks, sheet), amount(one, whole, sheet))
            for one in named or columns
        ]
        counts = [call("/", call("count", within(ROWS, picks)), call("count", within(ROWS, whole)))]
        is_rate = pattern("share", "cues").match(passage.text, last.end) or not columns
        is_part = not is_rate and len(parts) == 1 and (of_whole or len(columns) == 1)
        selected += counts if is_rate and not named else parts * bool(is_part)
        if is_part and not named and len(select(picks, sheet)) > 1:
            selected += counts
        possible += counts + parts
    pairs = (
        list(permutations(named, 2))
        if len(named) == 2
        else [
            pair
            for one in named
            for other in comparable(one, sheet)
            for pair in ((one, other), (other, one))
        ]
        or list(permutations(columns[:6], 2))
    )
    ratios = [call("/", amount(a, picks, sheet), amount(b, picks, sheet)) for a, b in pairs]
    ratios.sort(key=lambda one: not evaluate(call("<=", one, 1), sheet))
    if len(ratios) == 2 and not selected:
        selected += (
            ratios[:1] if (number.number or 0) <= (100 if number.unit == "%" else 1) else ratios[1:]
        )
    stated = [call("/", a, b) for a, b in permutations(earlier[-2:], 2)]
    possible += ratios + [
        call("/", call("abs", call("-", *one.arguments)), one.arguments[1]) for one in ratios
    ]
    if not selected and len(stated) == 2:
        selected += sorted(stated, key=lambda one: not evaluate(call("<=", one, 1), sheet))[:1]
    return Readings("share", selected, possible + stated)
