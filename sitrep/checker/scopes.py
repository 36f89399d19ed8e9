"""Which rows a place in a report speaks of. A name's rows carry over a clause and a pronoun."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from sitrep.checker.breakdowns import breaks_down
from sitrep.checker.clauses import MOMENTS, Clause, Passage
from sitrep.checker.outline import headings
from sitrep.checker.parallels import in_reach, is_complement
from sitrep.checker.selectors import Selector, selectors_in, unknown
from sitrep.checker.stamps import at_last_snapshot, is_snapshot, standing, widened
from sitrep.facts.agreement import is_year
from sitrep.facts.data import dimension
from sitrep.facts.evaluation import select
from sitrep.facts.expressions import Field, Pick, one_of
from sitrep.facts.language import is_hangul, pattern, stands_before
from sitrep.facts.scanner import Mention

Picks = tuple[Pick, ...]

_REMEMBERED = 6
_DATED = re.compile(r" (?:[A-Za-z]{4,} )?[\"“]?")


class Scope(NamedTuple):
    """The rows that are meant, and `others` that a reader might take to be. Where a name of no
    row is meant, `picks` is None. `is_own`: the clause itself names them."""

    picks: Picks | None
    others: tuple[Picks, ...] = ()
    is_own: bool = False
    selectors: tuple[Selector, ...] = ()


WHOLE = Scope(())


class Scopes:
    def __init__(self, passage: Passage) -> None:
        self._passage, self._sheet = passage, passage.sheet
        self.selectors = [
            [at_last_snapshot(one, passage.sheet) for one in selectors_in(passage, clause)]
            for clause in passage.clauses
        ]
        self._carried: list[tuple[list[Selector], tuple[Picks, ...]]] = []
        self._recent: list[list[Selector]] = []
        self._any = any(self.selectors)
        recent: list[Selector] = []
        above = headings(passage, self.selectors) if self._any else []
        stamps = standing(passage, self.selectors)
        for clause, headed, stamp in zip(passage.clauses, above, stamps, strict=False):
            self._recent.append(recent)
            carried, others = self._inherited(clause, recent)
            carried = self._without_inner(clause, carried)
            self._carried.append(_under(headed + stamp, clause, carried, others))
            recent = [*recent, *self._spoken_of(clause)][-_REMEMBERED:]

    def at(self, clause: Clause, start: int, without: str = "", forward: bool = True) -> Scope:
        """`without` is a field that must not pick rows. `forward` lets later names pick them."""
        if not self._any:
            return WHOLE
        own = self._near(clause, start, without, forward)
        carried, others = self._carried[clause.index]
        carried = [one for one in carried if one.field != without]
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
        kept = [one for one in kept if one.heading != "stamp" or not self._rules_out(one, own)]
        if any(self._rules_out(one, own) for one in kept):
            return Scope(None, (), True, (*own, *kept))
        rivals = [
            [one]
            for one in (self._in_reach(clause, start) if without else self._spoken_of(clause))
            if one not in own and (not without or one.field != without)
            if self._is_idle(clause, one)
        ]
        surely = own + [one for one in kept if one.heading == "nested"]
        alternatives = [*rivals, own + carried, surely] if carried else rivals
        if not carried and not without and not clause.cue("total"):
            alternatives += (
                [*own, one] for one in self._recent[clause.index][-3:] if one.field not in fields
            )
        others = tuple(p for one in alternatives if (p := self.picks_of(one)) is not None)
        return self._scope(own + kept, others, True)

    def _without_inner(self, clause: Clause, carried: list[Selector]) -> list[Selector]:
        """A new sentence's topic ends the last one of its field, and those that followed that."""
        fields = {one.field for one in self._spoken_of(clause) if one.is_topic}
        ended = [one.start for one in carried if one.field in fields and not one.heading]
        if not ended or self._passage.clause_at(ended[0]).sentence == clause.sentence:
            return carried
        return [one for one in carried if one.heading or one.start < ended[0]]

    def summed(self, clause: Clause, scope: Scope) -> Scope:
        """The rows to add up or count. In a log of events, those as of a time are all up to it."""
        stamp = next((one for one in scope.selectors if one.so_far and one.cells), None)
        if not stamp or scope.picks is None:
            return scope
        selectors = tuple(widened(one) for one in scope.selectors)
        if (picks := self.picks_of(selectors)) is None:
            return scope
        own = self._passage.clause_at(stamp.start)
        is_running = any(
            pattern("running").match(self._passage.text, cue.start)
            for cue in (*own.cues, *clause.cues)
        )
        if is_running:
            return scope._replace(picks=picks, selectors=selectors)
        if is_snapshot(stamp, self._sheet):
            return scope._replace(others=(*scope.others, picks))
        return Scope(picks, (*scope.others, scope.picks), scope.is_own, selectors)

    def holds_on(self, carried: Selector, clause: Clause) -> bool:
        """A topic does, and so does the 1대대 that "1대대 전차 4대, 트럭 9대" does not repeat."""
        earlier, own = self._passage.clause_at(carried.start), self._spoken_of(clause)
        if carried.is_topic or earlier.sentence != clause.sentence or not own:
            return carried.is_topic
        peers = self._spoken_of(earlier)
        fork = next((one.start for one in peers if one.field == own[0].field), -1)
        return carried.start < fork and not is_complement(self._passage.text, carried, peers)

    def _is_clipped(self, clause: Clause, start: int) -> bool:
        """Whether this number has only names before it, as in "08:00 A함 12kt, 09:00 9kt"."""
        number = next((one for one in clause.numbers[:1] if one.start == start), None)
        if (
            not number
            or self._passage.clauses[max(0, clause.index - 1)].sentence != clause.sentence
        ):
            return False
        return self._passage.is_setting(clause.start, number.lead)

    def stamp(self, clause: Clause) -> Selector | None:
        """The time as of which the clause speaks."""
        carried = self._carried[clause.index][0] if self._any else []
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

    def sides(self, clause: Clause) -> tuple[Picks, Picks] | None:
        """The two whom a pair of numbers, such as a score, belongs to."""
        if not self._any:
            return None
        named = self._spoken_of(clause)
        for earlier in reversed(self._passage.clauses[max(0, clause.index - 4) : clause.index]):
            if earlier.sentence == clause.sentence and len(self._distinct(named)) < 2:
                named = self._spoken_of(earlier) + named
        found = self._distinct(named)
        if len(found) < 2 and clause.cue("many"):
            found = self._distinct([*self._carried[clause.index][0], *named])
        if len(found) == 1 and len(self._sheet.summaries) == 2:
            rows = set(self._sheet.summaries) - set(select(found[0], self._sheet))
            found += [(row + 1,) for row in rows] * (len(rows) == 1)
        return (found[0], found[1]) if len(found) == 2 else None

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
        by_rows = {select(own, self._sheet): own for own in map(self._summarized, listed)}
        groups = [
            picks
            for rows, picks in by_rows.items()
            if rows and rows[0] in self._sheet.summaries and len(rows) == 1
        ]
        return groups or [picks for rows, picks in by_rows.items() if len(rows) == 1]

    def all_named(self, clause: Clause, field: str) -> tuple[str, ...]:
        """The cells of a field that the sentence has named up to this clause's end."""
        own = (*self._recent[clause.index], *self._spoken_of(clause))
        here = (
            one for one in own if self._passage.clause_at(one.start).sentence == clause.sentence
        )
        return tuple(
            dict.fromkeys(cell for one in here if one.field == field for cell in one.cells)
        )

    def picks_of(self, selectors: Iterable[Selector]) -> Picks | None:
        """As many of them as fit together, the earlier first."""
        picks: Picks = ()
        for one in sorted(selectors, key=lambda own: bool(own.so_far)):
            if one.so_far and not select((*picks, one.pick), self._sheet):
                one = widened(one)
                if not select((*picks, one.pick), self._sheet):
                    return None  # nothing had happened to them yet
            if one.part == "unknown":
                is_period = any(
                    c.start == one.start for c in self._passage.clause_at(one.start).cues
                )
                return None if is_period or (one.names and not one.names[0].sure) else picks or None
            left = len(select((*picks, one.pick), self._sheet))
            if not picks or 0 < left < len(select(picks, self._sheet)):
                picks = (*picks, one.pick)
        return self._summarized(picks)

    def _summarized(self, picks: Picks) -> Picks:
        """A group that has a row of its own is spoken of by that row."""
        if picks and (summaries := self._sheet.summaries):
            rows = select(picks, self._sheet)
            own = [row for row in rows if row in summaries and len(rows) == len(summaries[row]) + 1]
            if len(own) == 1:
                return (own[0] + 1,)
        return picks

    def _scope(self, selectors: list[Selector], others: tuple[Picks, ...], is_own: bool) -> Scope:
        return Scope(self.picks_of(selectors), others, is_own, tuple(selectors))

    def _spoken_of(self, clause: Clause) -> list[Selector]:
        return [one for one in self.selectors[clause.index] if one.part in ("", "unknown", "span")]

    def _is_idle(self, clause: Clause, selector: Selector) -> bool:
        """Whether no value stands between it and the next name, in English."""
        if is_hangul(self._passage.text[clause.end - 2 : clause.end].strip(" .,")[-1:]):
            return False
        later = (one.start for one in self._spoken_of(clause) if one.start > selector.start)
        end = next(later, None)
        return end is None or not any(selector.end <= v.start < end for v in clause.numbers)

    def _in_reach(self, clause: Clause, start: int) -> list[Selector]:
        return in_reach(self._passage.text, self._spoken_of(clause), start)

    def _bound_to(self, clause: Clause, start: int) -> list[Selector]:
        """The name that grammar ties a value to: the B of "than B's 5", or of "the 2021 B"."""
        text = self._passage.text
        if not (value := next((one for one in clause.values if one.start == start), None)):
            return []
        for one in (own for own in self.selectors[clause.index] if own.names):
            if one.part == "rival" and pattern("owns").fullmatch(text, one.end, value.lead):
                return [one]
            if not one.part and is_year(value) and _DATED.fullmatch(text, value.reach, one.start):
                return [one]
        return []

    def _counted(self, clause: Clause, start: int) -> list[Selector]:
        """The tanks of "4 tanks"."""
        after = {one.reach + 1 for one in clause.numbers if one.start == start and not one.counter}
        return [one for one in self._spoken_of(clause) if one.start in after and one.names]

    def _near(self, clause: Clause, start: int, without: str, forward: bool) -> list[Selector]:
        own = [one for one in self._in_reach(clause, start) if one.field != without or not without]
        numbers = [value.start for value in clause.values if value.start != start]
        before = [one for one in reversed(own) if one.start < start]
        after = [
            one
            for one in own
            if one.start > start and (one.part != "unknown" or clause.cue("period"))
        ] * forward
        after = [
            one
            for one in after
            if not breaks_down(self._passage.text, clause.numbers, start, one.start)
        ]
        text, is_carried = self._passage.text, bool(self._carried[clause.index][0])
        if before or is_carried:  # in English, a later name owns a value only after a preposition
            after = [
                one
                for one in after
                if is_hangul(text[one.end - 1])
                or is_hangul(text[one.end : one.end + 1])
                or not one.names
                or stands_before("leads_owner", text, one.start)
            ]
        adjacent = [one for one in after if not any(start < at < one.start for at in numbers)]
        is_bracketed = "(" in text[before[0].end : start] if before else False
        if (
            adjacent
            and not is_bracketed
            and self._is_agent(adjacent[0])
            and all(map(self._is_group, before))
        ):
            before, adjacent = adjacent[:1] + before, []  # "a 20-point effort from A"
        if before and adjacent and before[0].field == adjacent[0].field:
            first = next(one for one in own if one.field == before[0].field)
            if _has_peer_before(clause, start, first.start):
                before, adjacent = adjacent[:1] + before, []  # "17 at A and 4 at B"
        if len(before) > 1 and self._is_subject_meant(clause, before, start):
            before.reverse()
        counted = {one.field: one for one in self._counted(clause, start) * forward}
        before = [one for one in before if one.field not in counted]
        later = [*counted.values(), *(adjacent if before else after)]
        found: dict[str, Selector] = {}
        for one in self._bound_to(clause, start) + before + later:
            found.setdefault(one.field, one)
        return list(found.values())

    def _is_subject_meant(self, clause: Clause, before: list[Selector], start: int) -> bool:
        """In "A led B with 5", the number is A's."""
        nearest, text = before[0], self._passage.text
        if is_hangul(text[nearest.end - 1]) or stands_before("leads_agent", text, nearest.start):
            return False
        has_with = any(c.name == "with" and nearest.end <= c.start < start for c in clause.cues)
        is_bare = not any(before[-1].end <= v.start < nearest.start for v in clause.numbers)
        is_object = (
            stands_before("leads_object", text, nearest.start)
            and text[nearest.end :].lstrip()[:1] != "("
        )
        return (is_bare and (has_with or start == clause.end)) or (
            is_object and self._is_group(nearest) and not self._is_group(before[-1])
        )

    def _is_group(self, selector: Selector) -> bool:
        return bool(self._sheet.summaries) and self._is_many(selector)

    def _inherited(
        self, clause: Clause, recent: list[Selector]
    ) -> tuple[list[Selector], tuple[Picks, ...]]:
        if not clause.index:
            return [], ()
        previous = self._passage.clauses[clause.index - 1]
        if clause.cue("others"):
            return [unknown()], ()
        if (meant := self._referent(clause, recent)) is not None:
            return meant, self._each(recent[-3:])
        last = sorted(self._at_end(previous).selectors, key=lambda one: not one.is_topic)
        if previous.sentence == clause.sentence:
            if self._sums_up(clause, last) or self._is_aside(previous):
                return [], self._each(last)
            if not last and not clause.cue("total"):
                return [], self._carried[previous.index][1]
            return last, (
                (),
                *self._each(
                    self._spoken_of(previous) * (len(last) < len(self._spoken_of(previous)))
                ),
            )
        if self._sheet.summaries:
            return last, self._each(recent)
        last = [one for one in last if one.heading != "stamp"]
        if last and pattern("then").search(self._passage.text, clause.start, clause.end):
            return last, self._each(last)
        topics = [one for one in last if one.is_topic and one.names and not one.heading]
        is_singled_out = previous.cue("most", "least", "more", "less") or clause.cue("total")
        if topics and not is_singled_out and self._is_only_topic(topics[0], previous):
            return topics, ((), *filter(None, [self.picks_of(last)]))
        return [], self._each(last or recent[-2:] * (not clause.cue("total")))

    def _at_end(self, clause: Clause) -> Scope:
        own = self._spoken_of(clause)
        numbers = [
            one
            for one in clause.numbers
            if self._passage.text[one.reach : one.reach + 1] not in ")-"
        ]
        is_last = numbers and not (
            own and own[-1].start > numbers[-1].start and self._is_agent(own[-1])
        )
        return self.at(clause, numbers[-1].start if is_last else clause.end)

    def _is_agent(self, selector: Selector) -> bool:
        return stands_before("leads_agent", self._passage.text, selector.start)

    def _each(self, selectors: Iterable[Selector]) -> tuple[Picks, ...]:
        return tuple(picks for one in selectors if (picks := self.picks_of([one])))

    def _is_only_topic(self, topic: Selector, clause: Clause) -> bool:
        recent = (*self._recent[clause.index], *self._spoken_of(clause))
        sentences = (
            self._passage.clause_at(one.start).sentence
            for one in recent
            if one.field == topic.field and one.cells != topic.cells
        )
        return clause.sentence not in sentences

    def _is_aside(self, clause: Clause) -> bool:
        own = self._spoken_of(clause)
        opened = self._passage.text.rfind("(", clause.start, own[-1].start) if own else -1
        return opened >= 0 and ")" in self._passage.text[own[-1].end : clause.end]

    def _sums_up(self, clause: Clause, last: list[Selector]) -> bool:
        """Whether a total follows the values of several names."""
        previous = self._passage.clauses[clause.index - 1]
        return (
            bool(previous.cue("total") or clause.cue("total"))
            and bool(last)
            and not self._is_only_topic(last[0], previous)
        )

    def _referent(self, clause: Clause, recent: list[Selector]) -> list[Selector] | None:
        cue = clause.cue("one", "many", "former", "latter")
        named = [one for one in recent if one.names or one.part == "unknown"]
        if not cue or not named:
            return None
        if cue.name in ("former", "latter"):
            listed = next((one for one in reversed(named) if len(one.cells) == 2), None)
            if not listed:
                return [unknown()]
            cell = listed.cells[cue.name == "latter"]
            return [
                Selector(0, 0, listed.field, (cell,), one_of(listed.field, (cell,)), listed.names)
            ]
        previous = self._at_end(self._passage.clauses[clause.index - 1]).selectors
        nouns = [term for term in clause.terms if 0 <= term.start - cue.end <= 1]
        for one in reversed(named):  # 해당 항적은, 같은 통신소에서
            if cue.name == "one" and any(Field(one.field) in term.matches for term in nouns):
                return [replace(one, is_topic=True)]
        sentence = self._passage.clause_at(named[-1].start).sentence
        subjects = [one for one in named if self._passage.clause_at(one.start).sentence == sentence]
        nearest = named[-1:] * (self._passage.text[cue.start : cue.end] == "who")
        for one in (*nearest, *previous, *subjects, *reversed(named)):
            if one.part == "unknown" or self._is_many(one) == (cue.name == "many"):
                return [one]
        return list(previous) or None

    def _is_many(self, selector: Selector) -> bool:
        rows = select((selector.pick,), self._sheet)
        if self._sheet.summaries:
            return len(rows) > 1 or any(row in self._sheet.summaries for row in rows)
        return len(selector.cells) > 1


def _under(
    headed: list[Selector], clause: Clause, carried: list[Selector], others: tuple[Picks, ...]
) -> tuple[list[Selector], tuple[Picks, ...]]:
    """With what the headings add. Where no marks show that it is under one, a total is not."""
    fields = {one.field for one in carried}
    for one in headed:
        if one.field not in fields and (one.heading != "flat" or not clause.cue("total")):
            carried, fields = [*carried, one], {*fields, one.field}
            others = () if one.heading == "nested" else (*others, ())
    return carried, others


def _has_peer_before(clause: Clause, start: int, limit: int) -> bool:
    """Whether a number stands before `limit` that may be of the same sort as the one at `start`."""
    own = next((one for one in clause.values if one.start == start), None)
    earlier = [one for one in clause.numbers if one.start < limit]
    return any(own is None or _may_be_alike(own, one) for one in earlier)


def _may_be_alike(one: Mention, other: Mention) -> bool:
    """English drops a repeated noun, as in "17 points and 4". Korean repeats its counter."""
    sorts = {dimension(value.unit) if value.unit else value.counter for value in (one, other)}
    may_drop = not any(is_hangul(value.counter[:1]) for value in (one, other))
    return one.kind == other.kind and len(sorts - {""} if may_drop else sorts) < 2
