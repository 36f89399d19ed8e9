"""Which of a clause's own names and times a place in it belongs to."""

import re

from sitrep.checker.breakdowns import breaks_down
from sitrep.checker.clauses import Clause, Passage
from sitrep.checker.parallels import in_reach
from sitrep.checker.picks import is_many
from sitrep.checker.selectors import Selector, selectors_in
from sitrep.checker.stamps import at_last_snapshot
from sitrep.facts.agreement import is_year
from sitrep.facts.data import dimension
from sitrep.facts.language import is_hangul, pattern, stands_before
from sitrep.facts.scanner import Mention

_DATED = re.compile(r" (?:[A-Za-z]{4,} )?[\"“]?")


class Owners:
    def __init__(self, passage: Passage) -> None:
        self._passage, self._sheet = passage, passage.sheet
        self.selectors = [
            [at_last_snapshot(one, passage.sheet) for one in selectors_in(passage, clause)]
            for clause in passage.clauses
        ]

    def near(
        self, clause: Clause, start: int, without: str, forward: bool, is_carried: bool
    ) -> list[Selector]:
        """One for each field, the surest first. `is_carried`: an earlier clause names rows."""
        own = [one for one in self.in_reach(clause, start) if one.field != without or not without]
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
        text = self._passage.text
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
            and self.is_agent(adjacent[0])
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

    def spoken_of(self, clause: Clause) -> list[Selector]:
        return [one for one in self.selectors[clause.index] if one.part in ("", "unknown", "span")]

    def in_reach(self, clause: Clause, start: int) -> list[Selector]:
        return in_reach(self._passage.text, self.spoken_of(clause), start)

    def is_agent(self, selector: Selector) -> bool:
        return stands_before("leads_agent", self._passage.text, selector.start)

    def is_idle(self, clause: Clause, selector: Selector) -> bool:
        """Whether no value stands between it and the next name, in English."""
        if is_hangul(self._passage.text[clause.end - 2 : clause.end].strip(" .,")[-1:]):
            return False
        later = (one.start for one in self.spoken_of(clause) if one.start > selector.start)
        end = next(later, None)
        return end is None or not any(selector.end <= v.start < end for v in clause.numbers)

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
        return [one for one in self.spoken_of(clause) if one.start in after and one.names]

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
        return bool(self._sheet.summaries) and is_many(selector, self._sheet)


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
