"""Readings of a percentage or a multiple that no column holds."""

from collections.abc import Sequence
from itertools import permutations

from sitrep.checker.amounts import amount
from sitrep.checker.clauses import Clause, Passage
from sitrep.checker.comparisons import comparable, compared, rate
from sitrep.checker.findings import Readings
from sitrep.checker.measures import best_of, is_numeric
from sitrep.checker.scopes import Scopes
from sitrep.facts.agreement import BOUNDS
from sitrep.facts.evaluation import evaluate, select
from sitrep.facts.expressions import ROWS, Call, Expression, Field, call, then, within
from sitrep.facts.language import pattern
from sitrep.facts.scanner import Mention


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
        changes: list[Expression] = [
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
        is_rate = pattern("share", "cues").match(passage.text, last.end) or not (
            columns or any(pattern("rate").match(passage.text, cue.start) for cue in clause.cues)
        )
        is_more = len(select(whole, sheet)) > len(select(picks, sheet))
        is_part = is_more and not is_rate and len(parts) == 1 and (of_whole or len(columns) == 1)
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
        or list(permutations((columns or [Field(one.name) for one in sheet.numbers])[:6], 2))
    )
    ratios = [call("/", amount(a, picks, sheet), amount(b, picks, sheet)) for a, b in pairs]
    ratios.sort(key=lambda one: not evaluate(call("<=", one, 1), sheet))
    if len(ratios) == 2 and not selected and (named or columns):
        selected += (
            ratios[:1] if (number.number or 0) <= (100 if number.unit == "%" else 1) else ratios[1:]
        )
    if not named and not of_whole:
        fields = (Field(one.name) for one in sheet.numbers[:6])
        alike = ((one, other) for one in fields for other in comparable(one, sheet))
        possible += (call("/", amount(a, picks, sheet), amount(b, picks, sheet)) for a, b in alike)
    stated = [call("/", a, b) for a, b in permutations(earlier[-2:], 2)]
    possible += ratios + [
        call("/", call("abs", call("-", *one.arguments)), one.arguments[1]) for one in ratios
    ]
    if not selected and len(stated) == 2:
        selected += sorted(stated, key=lambda one: not evaluate(call("<=", one, 1), sheet))[:1]
    is_of_each = clause.cue("all", "each") or any(len(one.names) > 1 for one in narrowing)
    is_sure = not (is_of_each and number.hedge in BOUNDS and len(select(picks, sheet)) > 1)
    is_sure &= not (number.unit == "ratio" and clause.cue("than"))  # of which, to which?
    return Readings("share", selected, possible + stated, is_sure=is_sure)
