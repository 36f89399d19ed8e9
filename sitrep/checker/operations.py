"""Which operation the words around a number pick: a cell, a total, an extreme or a difference."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from sitrep.checker.amounts import adds_up_in_time, amount, held, is_amount, says, some_row
from sitrep.checker.clauses import Clause, Cue, Passage
from sitrep.checker.comparisons import comparable, compared, difference, rivalry
from sitrep.checker.findings import Readings
from sitrep.checker.groups import group_of, per_column, ranked_by
from sitrep.checker.lists import Listing
from sitrep.checker.measures import best_of, column_of, is_inverted, is_numeric, listed_with
from sitrep.checker.picks import Picks, Scope
from sitrep.checker.scopes import Scopes
from sitrep.checker.stamps import may_not_add_up, summed
from sitrep.checker.terms import is_header_word
from sitrep.checker.units import scaled
from sitrep.facts.agreement import BOUNDS, agrees
from sitrep.facts.data import dimension
from sitrep.facts.evaluation import evaluate, rows_of, select
from sitrep.facts.expressions import Expression, Field, call, is_rowwise, one_of, then, within
from sitrep.facts.language import is_hangul, pattern, stands_before
from sitrep.facts.scanner import Mention

EXTREMES = {"most": "most", "highest": "most", "least": "least", "lowest": "least"}
OPPOSITES = {"most": "least", "least": "most"}
_PREDICATES = ("rise", "fall", "more", "less", "most", "least", "same", "each")


def cues_of(passage: Passage, clause: Clause, number: Mention) -> dict[str, Cue]:
    """The clause's cues that belong to this one of its numbers."""
    own, numbers = {}, clause.numbers
    for cue in clause.cues:
        before = next((one for one in reversed(numbers) if one.start < cue.start), None)
        after = next((one for one in numbers if one.start >= cue.end), None)
        is_korean = is_hangul(passage.text[cue.start])
        if before and not is_korean and len(passage.text[before.reach : cue.start].split()) < 2:
            after = after if cue.name in ("highest", "lowest") else None
        follows = is_korean and (
            cue.name in _PREDICATES or pattern("verb").search(passage.text, cue.start, cue.end)
        )
        owner = before or after if follows else after or before
        is_shared = owner and cue.name == "each" and number in listed_with(passage, clause, owner)
        if owner is number or is_shared:
            own[cue.name] = cue
    return own


def end_of_run(text: str, value: Mention, peers: Sequence[Mention]) -> str:
    """`first` or `last`, in "from A to B" and "A에서 B로"."""

    def opens(one: Mention) -> bool:
        is_arrow = pattern("to").match(text, one.reach) and "→" in text[one.reach : one.reach + 2]
        return bool(pattern("from").match(text, one.reach) or is_arrow) or stands_before(
            "leads_from", text, one.lead
        )

    def closes(one: Mention) -> bool:
        is_arrow = "→" in text[max(0, one.lead - 2) : one.lead]
        return bool(pattern("to").match(text, one.reach) or is_arrow) or stands_before(
            "leads_to", text, one.lead
        )

    def is_alike(one: Mention) -> bool:
        return one.counter == value.counter and (
            dimension(one.unit) == dimension(value.unit) or not (one.unit and value.unit)
        )

    if opens(value) and any(
        closes(one) and is_alike(one) for one in peers if one.start > value.start
    ):
        return "first"
    if closes(value) and any(
        opens(one) and is_alike(one) for one in peers if one.start < value.start
    ):
        return "last"
    return ""


class Operation:
    """What the clause does with a measure to get one of its numbers."""

    def __init__(self, passage: Passage, scopes: Scopes, clause: Clause, number: Mention) -> None:
        self._passage, self._scopes, self._clause = passage, scopes, clause
        self._sheet, self._number = passage.sheet, number
        self.cues = cues_of(passage, clause, number)
        self._end = end_of_run(passage.text, number, clause.numbers)

    def on(self, measure: Expression, scope: Scope, rule: str) -> Readings:
        if scope.picks is None:
            return Readings(rule, is_given=False)
        if margin := self._margin(measure):
            return margin
        sheet, at_its_time = self._sheet, scope
        if adds_up_in_time(measure, sheet, self._number.unit):
            scope = summed(self._passage, self._clause, scope)
        picks = scope.picks or ()
        rows = select(picks, self._sheet)
        if (
            "total" in self.cues
            and len(rows) == 1
            and not self._sheet.summaries
            and scope.selectors
        ):
            field = scope.selectors[0].field
            if len(
                named := self._scopes.all_named(self._clause, field)
            ) > 1 and self._is_after_values(scope):
                picks, scope = (one_of(field, named),), scope._replace(others=(picks, ()))
            elif not (
                scope.is_own
                or self._clause.cue("one")
                or any(one.heading for one in scope.selectors)
            ):
                picks, scope = (), scope._replace(others=(picks,))
        readings = self._within(measure, picks, scope)
        if picks and self.is_whole:
            readings.selected.append(amount(measure, (), self._sheet, self._number.unit))
        readings.rule = f"{rule} {readings.rule}".strip()
        for other in scope.others:
            own = self._within(measure, other, scope._replace(selectors=()))
            # That some other row has the value is no reason to take the name away.
            readings.possible += own.selected * bool(other or own.rule != "some row")
        readings.selected = scaled(self._passage, self._number, measure, readings.selected)
        if self.is_spare and not says(measure, "stock"):
            others = (amount(one, picks, self._sheet) for one in comparable(measure, self._sheet))
            whole = amount(measure, picks, self._sheet)
            left = [difference(whole, one, self._sheet) for one in others]
            readings.possible += scaled(self._passage, self._number, measure, left)
            readings.is_sure &= not left or self.is_whole or len(self._clause.numbers) > 1
        elif says(measure, "stock") and self._has_word("spent") and len(self._clause.numbers) == 1:
            first, last = (within(measure, (*picks, end)) for end in ("first", "last"))
            readings.possible.append(difference(first, last, sheet))
            readings.is_sure = False
        readings.is_sure &= not (
            (readings.rule.endswith("some row") and not picks and self._is_stray(measure, scope))
            or may_not_add_up(self._passage, measure, "total" in self.cues, at_its_time, scope)
        )
        return readings

    def _is_stray(self, measure: Expression, scope: Scope) -> bool:
        """Whether a name that was spoken of may be meant, and the value is another's."""
        agreeing = (some_row(measure, one, self._number, self._sheet) for one in scope.others)
        return any(scope.others) and not any(agreeing)

    @property
    def is_spare(self) -> bool:
        """Whether the clause tells what is left over, which may be a difference of two columns."""
        return self._has_word("spare")

    def _has_word(self, key: str) -> bool:
        """Outside the headers."""
        passage, clause = self._passage, self._clause
        found = pattern(key).finditer(passage.text, clause.start, clause.end)
        return any(not is_header_word(one[0], passage.sheet.table.fields) for one in found)

    @property
    def is_whole(self) -> bool:
        """Whether another number is a part of this one, as in 46명 중 or "of the 46"."""
        number, text = self._number, self._passage.text
        is_before = any(
            cue.name == "part" and 0 <= cue.start - number.reach <= 1 for cue in self._clause.cues
        )
        return is_before or any(
            pattern("pair").fullmatch(text, one.reach, number.lead)
            for one in self._clause.numbers
            if one.reach < number.lead - 3
        )

    def _is_after_values(self, scope: Scope) -> bool:
        start = scope.selectors[0].start
        return not scope.is_own or any(
            start < one.start < self._number.start for one in self._clause.numbers
        )

    def difference(self, measures: Sequence[Expression]) -> Readings | None:
        """How much more or less, where the clause compares."""
        cues = self.cues
        if not (
            (self._clause.cue("than") or rivalry(self._passage, self._scopes, self._clause))
            and cues.keys() & {"more", "less", "gap", "rise", "fall"}
        ) or self._is_subjects_own(cues):
            return None
        sides = compared(self._passage, self._scopes, self._clause, measures)
        return Readings(
            "difference", [difference(*sides, self._sheet)] if sides else [], is_given=False
        )

    def _margin(self, measure: Expression) -> Readings | None:
        """The 5 of "A beat B by 5" is neither's own."""
        text, sheet, number = self._passage.text, self._sheet, self._number
        if not stands_before("leads_by", text, number.lead) or self._clause.cue(
            "rise", "fall", "than"
        ):
            return None
        own = self._scopes.selectors[self._clause.index]
        named = [one for one in own if one.names and not one.part and one.start < number.start]
        both = [one for one in named if one.field == named[-1].field]
        if len(both) != 2 or not is_rowwise(measure):
            return None
        left, right = (amount(measure, (one.pick,), sheet) for one in both)
        return Readings("margin", [difference(left, right, sheet)], is_given=False)

    def _within(self, measure: Expression, picks: Picks, scope: Scope) -> Readings:
        sheet, cues, number = self._sheet, self.cues, self._number
        own = within(measure, picks)
        if not is_rowwise(measure):
            return Readings("", [own])
        if compares := self.difference([measure]):
            return compares
        rows = rows_of(own, sheet)
        if self._clause.cue("change"):
            return Readings("change", is_given=False)
        if "per" in cues and "mean" not in cues:
            return self._rate(measure, picks)
        if "gap" in cues and isinstance(measure, Field) and not self._is_subjects_own(cues):
            return self._gap(measure, picks, scope)
        if ranging := self._range(own, len(rows)):
            return ranging
        if len(rows) == 1:
            return self._of_one_row(measure, own)
        if cues.keys() & {"rise", "fall"} and any(len(one.names) > 1 for one in scope.selectors):
            return Readings("changes", is_given=False)
        listing = Listing(self._passage, self._clause, number, cues)
        if every := listing.of_all(measure, picks, scope):
            return every
        if "each" in cues:
            return listing.in_turn(measure, picks, scope)
        if cues.keys() & {"known"} or number.hedge in ("at_least", "over"):
            own = then(own, "filled") if evaluate(call("missing", own), sheet) else own
        if end := self._end or (
            "first" if "earliest" in cues else "last" if "latest" in cues else ""
        ):
            limit = call("least" if end == "first" else "most", own)
            possible: list[Expression] = [limit] * (not self._clause.cue("rise", "fall"))
            if self._is_one_leg():
                possible += some_row(measure, picks, number, sheet)
            if not self._end:  # 최종 손실 may be all of it
                possible = [amount(measure, picks, sheet, number.unit)] * (end == "last")
            return Readings("run", [then(own, end)], possible)
        if cues.keys() & {"rise", "fall"}:
            first, last = then(own, "first"), then(own, "last")
            is_result = pattern("to").match(self._passage.text, number.reach) or stands_before(
                "leads_to", self._passage.text, number.lead
            )
            if is_result and says(measure, "loss") and self._scopes.stamp(self._clause):
                return Readings("change", [call("total", own)], [last], is_sure=False)
            return Readings("change", [last if is_result else difference(last, first, sheet)])
        group = group_of(self._passage, self._clause, cues, measure)
        is_additive = is_amount(measure, sheet, number.unit)
        if (
            cues.keys() & {"mean", *EXTREMES}
            and is_additive
            and not group
            and (per := per_column(self._passage, self._clause, picks)) is not None
        ):
            if per not in sheet.columns:
                return Readings("mean", is_given=False)
            group = Field(per)
        if "mean" in cues:
            mean = group and call("/", call("total", own), call("distinct", within(group, picks)))
            return Readings("mean", [mean or call("mean", own)])
        if cue := next((one for one in EXTREMES if one in cues), None):
            name = EXTREMES[cue]
            if ranked := ranked_by(self._passage, self._clause, cues[cue], measure):
                return Readings("at an extreme", [within(measure, (*picks, call(name, ranked)))])
            if is_inverted(self._passage, cues[cue], measure):
                name = OPPOSITES[name]
            if group:
                return Readings("extreme", [call(name, own, within(group, picks))])
            return self._extreme(name, measure, own, scope)
        return self._of_rows(measure, own, picks)

    def _range(self, own: Expression, rows: int) -> Readings | None:
        """12~18 gives the least and the most. A wider range is true, but is no value of ours."""
        text, number, clause = self._passage.text, self._number, self._clause
        for low, high in pairwise(clause.numbers):
            is_range = pattern("tilde").fullmatch(text, low.reach, high.lead)
            if is_range and (number is low or number is high) and not clause.cue("rise", "fall"):
                break
        else:
            return None
        if (low.number or 0) > (high.number or 0):
            return None
        end, hedge = ("least", "at_least") if number is low else ("most", "at_most")
        value = call("total" if clause.cue("total") else end, own) if rows > 1 else own
        datum, bare = evaluate(value, self._sheet), replace(number, unit=number.unit or high.unit)
        is_wider = agrees(replace(bare, hedge=hedge), datum) and not agrees(number, datum)
        return Readings("range", [] if is_wider else [value], is_given=False)

    def _is_one_leg(self) -> bool:
        """Whether the sentence tells of a rise and a fall, so that a run is not the whole."""
        clause = self._clause
        near = self._passage.clauses[max(0, clause.index - 3) : clause.index + 4]
        names = {cue.name for one in near if one.sentence == clause.sentence for cue in one.cues}
        return names >= {"rise", "fall"}

    def _is_subjects_own(self, cues: dict[str, Cue]) -> bool:
        """In "25명으로 1대대보다 많음", the number is the subject's, not the difference. In
        "more than B's 7" it is the rival's."""
        number, text = self._number, self._passage.text
        than, scope = self._clause.cue("than"), self._scopes.at(self._clause, number.start)
        if any(one.part == "rival" for one in scope.selectors):
            return True
        if than and is_hangul(text[than.start]) and number.start < than.start:
            return True
        if than and pattern("is_more").search(text, number.reach, than.end):
            return True
        marked = pattern("to").match(text, number.reach) and any(
            cue.start > number.start
            for name, cue in cues.items()
            if name in ("more", "less", "gap")
        )
        return bool(marked or self._end or text[number.lead - 1 : number.lead] == "(")

    def _rate(self, measure: Expression, picks: Picks) -> Readings:
        """So much for each of another column's. Without that column, the cell may be the rate."""
        sheet, after = self._sheet, self.cues["per"]
        terms = [t for t in self._clause.terms if after.end + 1 == t.start or after.start == t.end]
        others = best_of(terms, lambda one: is_numeric(one, sheet) and one != measure)
        own = amount(measure, picks, sheet)
        rates = [call("/", own, amount(other, picks, sheet)) for other in others]
        return Readings("rate", [*rates], [own], is_given=False)

    def _of_one_row(self, measure: Expression, own: Expression) -> Readings:
        if self.cues.keys() & {"rise", "fall", "mean"} and not self._end:
            return Readings("one row", [], [own], is_given=False)
        return Readings("", [own])

    def _gap(self, measure: Expression, picks: Picks, scope: Scope) -> Readings:
        sheet, found = self._sheet, []
        for one in scope.selectors:
            if len(one.cells) == 2:
                left, right = [
                    amount(measure, (one_of(one.field, (c,)),), sheet) for c in one.cells
                ]
                found.append(difference(left, right, sheet))
        others = list(comparable(measure, sheet))
        columns = [
            difference(amount(measure, picks, sheet), amount(o, picks, sheet), sheet)
            for o in others
        ]
        own = within(measure, picks)
        spread: list[Expression] = [call("-", call("most", own), call("least", own))] * (
            len(rows_of(own, sheet)) > 1
        )
        selected = found or (columns if len(others) == 1 else spread * (not others))
        return Readings("gap", selected, [*columns, *spread, amount(measure, picks, sheet)])

    def _extreme(self, name: str, measure: Expression, own: Expression, scope: Scope) -> Readings:
        sheet = self._sheet
        named = any(one.names and len(one.cells) == 1 for one in scope.selectors)
        is_predicate = bool(self.cues.keys() & {"most", "least"})
        selected: list[Expression] = [call(name, own)]
        if named and is_predicate and is_amount(measure, sheet, self._number.unit):
            selected.insert(0, call("total", own))
            del selected[1 if sheet.clock is None or len(set(sheet.clock)) == 1 else 2 :]
        bound: list[Expression] = [call("total", own)] * ("lowest" in self.cues)
        return Readings("extreme", selected, bound)

    def _of_rows(self, measure: Expression, own: Expression, picks: Picks) -> Readings:
        """With no word for an operation, an amount is the rows' total; a measure is any row's."""
        sheet, number, cues = self._sheet, self._number, self.cues
        anywhere = some_row(measure, picks, number, sheet)
        if "same" in cues and "total" not in cues and evaluate(own, sheet) is not None:
            return Readings("same", [own], [call("total", own)])
        if "all" in cues and "total" not in cues and not is_amount(measure, sheet, number.unit):
            edge = call("least" if number.hedge in ("at_least", "over") else "most", own)
            return Readings("all", [edge if number.hedge in BOUNDS else own])
        if "total" not in cues and not is_amount(measure, sheet, number.unit):
            if now := self._scopes.present(self._clause, picks):
                return Readings("now", [within(measure, now)])
            return Readings("some row", anywhere or [own, then(own, "last")], [call("total", own)])
        if stock := held(measure, picks, sheet):
            is_now = self._scopes.present(self._clause, picks)
            return Readings("stock", [stock], anywhere * (not is_now))
        total = call("total", own)
        rows = rows_of(own, sheet)
        is_one_thing = all(len({c.cells[row] for row in rows} - {""}) < 2 for c in sheet.labels)
        is_series = (
            is_one_thing and sheet.clock is not None and len({sheet.clock[r] for r in rows}) > 1
        )
        column = column_of(measure, sheet)
        if "total" in cues and column and column.role.dimension == "share":
            return Readings("overall share", is_given=False)  # its weights are not known
        if "total" in cues:
            return Readings("total", [total])
        if (
            is_series
            and says(measure, "level")
            and (now := self._scopes.present(self._clause, picks))
        ):
            return Readings("now", [within(measure, now)], [total])
        if is_series:
            same = then(own, "filled") if evaluate(call("missing", own), sheet) else own
            return Readings(
                "series",
                [same] if evaluate(same, sheet) is not None else [total, same],
                [then(own, "last"), total],
            )
        if "all" in cues:
            return Readings("total", [total, own])
        is_loose = number.hedge in BOUNDS or bool(self._clause.cue("part", "among", "only"))
        return Readings("rows", [total], anywhere * is_loose)
