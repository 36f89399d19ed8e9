"""Which rows a place in a report speaks of: by its clause's own names, and by those carried on."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

from sitrep.checker.clauses import MOMENTS, Clause, Passage
from sitrep.checker.owners import Owners
from sitrep.checker.parallels import is_complement
from sitrep.checker.picks import WHOLE, Picks, Scope, picks_of, summarized
from sitrep.checker.selectors import Selector
from sitrep.checker.topics import Topics, is_firm
from sitrep.facts.evaluation import select
from sitrep.facts.expressions import one_of
from sitrep.facts.language import pattern


class Scopes:
    def __init__(self, passage: Passage) -> None:
        self._passage, self._sheet = passage, passage.sheet
        self._owners = Owners(passage)
        self.selectors = self._owners.selectors
        has_rest = len(passage.sheet.rows) > 1 and any(one.cue("others") for one in passage.clauses)
        self._any = has_rest or any(self.selectors)
        self._found: dict[tuple[int, int, str, bool], Scope] = {}
        if self._any:
            self._topics = Topics(passage, self._owners)
            for previous, clause in pairwise(passage.clauses):
                self._topics.go_on(previous, self._at_end(previous), clause)

    def at(self, clause: Clause, start: int, without: str = "", forward: bool = True) -> Scope:
        """`without` is a field that must not pick rows. `forward` lets later names pick them."""
        if not self._any:
            return WHOLE
        key = clause.index, start, without, forward
        if key not in self._found:
            self._found[key] = self._at(clause, start, without, forward)
        return self._found[key]

    def _at(self, clause: Clause, start: int, without: str, forward: bool) -> Scope:
        carried, others = self._topics.carried[clause.index]
        own = self._owners.near(clause, start, without, forward, bool(carried))
        carried = [one for one in carried if one.field != without or not without]
        if not own:
            return self._scope(carried, others, False)
        if own[0].part == "rival":
            return self._scope(own, (), True)
        if self._is_described(clause, carried, own):
            return self._scope(carried + own, (), True)
        fields = {one.field for one in own}
        is_clipped = self._is_clipped(clause, start)
        kept = [one for one in carried if one.field not in fields]
        kept = [one for one in kept if self.holds_on(one, clause) or (is_clipped and one.names)]
        kept = [
            one for one in kept if not (one.heading and one.so_far and self._rules_out(one, own))
        ]
        if any(self._rules_out(one, own) for one in kept):
            return Scope(None, (), True, (*own, *kept))
        rivals = [
            [one]
            for one in (
                self._owners.in_reach(clause, start) if without else self._owners.spoken_of(clause)
            )
            if one not in own and (not without or one.field != without)
            if self._owners.is_idle(clause, one)
        ]
        surely = own + [one for one in kept if is_firm(one, clause)]
        alternatives = [*rivals, own + carried, surely] if carried else rivals
        is_listed = any(len(one.names) > 1 for one in own)
        if not (carried or without or is_listed or clause.cue("total")):
            alternatives += (
                [*own, one]
                for one in self._topics.recent[clause.index][-3:]
                if one.field not in fields
            )
        others = tuple(p for one in alternatives if (p := self.picks_of(one)) is not None)
        return self._scope(own + kept, others, True)

    def holds_on(self, carried: Selector, clause: Clause) -> bool:
        """A topic does, and so does the 1대대 that "1대대 전차 4대, 트럭 9대" does not repeat."""
        earlier, own = self._passage.clause_at(carried.start), self._owners.spoken_of(clause)
        if carried.is_topic or earlier.sentence != clause.sentence or not own:
            return carried.is_topic
        peers = self._owners.spoken_of(earlier)
        if self.is_one_event(earlier, clause):
            return True
        fork = next((one.start for one in peers if one.field == own[0].field), -1)
        return carried.start < fork and not is_complement(self._passage.text, carried, peers)

    def is_one_event(self, earlier: Clause, clause: Clause) -> bool:
        """Whether the clause tells how the last one turned out, as in 사격하여 명중함."""
        own, peers = self._owners.spoken_of(clause), self._owners.spoken_of(earlier)
        if earlier.index + 1 != clause.index or earlier.sentence != clause.sentence:
            return False
        is_new = {one.field for one in own}.isdisjoint(one.field for one in peers)
        return is_new and all(pattern("outcome").search(one.field) for one in own)

    def stamp(self, clause: Clause) -> Selector | None:
        """The time as of which the clause speaks."""
        carried = self._topics.carried[clause.index][0] if self._any else []
        both = (*self.selectors[clause.index], *carried)
        return next((one for one in both if one.so_far and one.part in ("", "span")), None)

    def present(self, clause: Clause, picks: Picks) -> Picks | None:
        """The last row so far, if the clause speaks of the present of one thing."""
        passage, sheet, stamp = self._passage, self._sheet, self.stamp(clause)
        if stamp and stamp.so_far:
            picks = picks if stamp.so_far in picks else (*picks, stamp.so_far)
            rows = select(picks, sheet)
            if any(len({one.cells[row] for row in rows}) > 1 for one in sheet.holders[:1]):
                return None
        else:
            word = pattern("now").search(passage.text, clause.start, clause.end)
            has_time = any(one.kind in MOMENTS for one in clause.values)
            if not word or has_time or passage.is_term(word.start()):
                return None
        times = [sheet.clock[row] for row in select(picks, sheet)] if sheet.clock else []
        return (*picks, "last") if (not stamp) < len(times) == len(set(times)) else None

    def sides(self, clause: Clause) -> tuple[Picks, Picks] | None:
        """The two whom a pair of numbers, such as a score, belongs to."""
        if not self._any:
            return None
        named = self._owners.spoken_of(clause)
        for earlier in reversed(self._passage.clauses[max(0, clause.index - 4) : clause.index]):
            if earlier.sentence == clause.sentence and len(self._distinct(named)) < 2:
                named = self._owners.spoken_of(earlier) + named
        found = self._distinct(named)
        if len(found) < 2 and clause.cue("many"):
            found = self._distinct([*self._topics.carried[clause.index][0], *named])
        if len(found) == 1 and len(self._sheet.summaries) == 2:
            rows = set(self._sheet.summaries) - set(select(found[0], self._sheet))
            found += [(row + 1,) for row in rows] * (len(rows) == 1)
        return (found[0], found[1]) if len(found) == 2 else None

    def all_named(self, clause: Clause, field: str) -> tuple[str, ...]:
        """The cells of a field that the sentence has named up to this clause's end."""
        own = (*self._topics.recent[clause.index], *self._owners.spoken_of(clause))
        here = (
            one for one in own if self._passage.clause_at(one.start).sentence == clause.sentence
        )
        return tuple(
            dict.fromkeys(cell for one in here if one.field == field for cell in one.cells)
        )

    def picks_of(self, selectors: Iterable[Selector]) -> Picks | None:
        return picks_of(self._passage, selectors)

    def _at_end(self, clause: Clause) -> Scope:
        own = self._owners.spoken_of(clause)
        numbers = [
            one
            for one in clause.numbers
            if self._passage.text[one.reach : one.reach + 1] not in ")-"
        ]
        is_last = numbers and not (
            own and own[-1].start > numbers[-1].start and self._owners.is_agent(own[-1])
        )
        return self.at(clause, numbers[-1].start if is_last else clause.end)

    def _is_clipped(self, clause: Clause, start: int) -> bool:
        """Whether this number has only names before it, as in "08:00 A함 12kt, 09:00 9kt"."""
        number = next((one for one in clause.numbers[:1] if one.start == start), None)
        if (
            not number
            or self._passage.clauses[max(0, clause.index - 1)].sentence != clause.sentence
        ):
            return False
        return self._passage.is_setting(clause.start, number.lead)

    def _rules_out(self, kept: Selector, own: list[Selector]) -> bool:
        """Whether a time that holds on has none of the rows. A name would be contradicted."""
        return not kept.names and not select((kept.pick, *(self.picks_of(own) or ())), self._sheet)

    def _is_described(self, clause: Clause, carried: list[Selector], own: list[Selector]) -> bool:
        """Whether common nouns only describe the one row that the sentence is about."""
        text, clauses = self._passage.text, self._passage.clauses
        goes_on = clause.cue("one") or (
            clause.index and clauses[clause.index - 1].sentence == clause.sentence
        )
        is_one = carried and carried[0].names and len(select((carried[0].pick,), self._sheet)) == 1
        return bool(goes_on and is_one) and all(
            text[one.start].islower() and one.field != carried[0].field for one in own
        )

    def _distinct(self, selectors: Sequence[Selector]) -> list[Picks]:
        listed = [
            own
            for one in selectors
            if not one.part
            for own in (
                [(one_of(one.field, (c,)),) for c in one.cells]
                if len(one.names) > 1
                else [(one.pick,)]
            )
        ]
        by_rows = {
            select(own, self._sheet): own
            for own in (summarized(one, self._sheet) for one in listed)
        }
        groups = [
            picks
            for rows, picks in by_rows.items()
            if rows and rows[0] in self._sheet.summaries and len(rows) == 1
        ]
        return groups or [picks for rows, picks in by_rows.items() if len(rows) == 1]

    def _scope(self, selectors: list[Selector], others: tuple[Picks, ...], is_own: bool) -> Scope:
        return Scope(self.picks_of(selectors), others, is_own, tuple(selectors))
