"""What earlier clauses hand on to each: a topic, a pronoun's name, a heading or a stamp."""

from collections.abc import Iterable
from dataclasses import replace

from sitrep.checker.clauses import Clause, Cue, Passage
from sitrep.checker.outline import headings
from sitrep.checker.owners import Owners
from sitrep.checker.picks import Picks, Scope, is_many, picks_of
from sitrep.checker.selectors import Selector, unknown
from sitrep.checker.stamps import standing
from sitrep.facts.evaluation import select
from sitrep.facts.expressions import Field, call, one_of
from sitrep.facts.language import pattern

Carried = tuple[list[Selector], tuple[Picks, ...]]  # and the other rows that may be meant

_REMEMBERED = 6


class Topics:
    """`carried` and `recent`, the names last spoken of, grow by one for each clause."""

    def __init__(self, passage: Passage, owners: Owners) -> None:
        self._passage, self._sheet, self._owners = passage, passage.sheet, owners
        self._headings = headings(passage, owners.selectors)
        self._stamps = list(standing(passage, owners.selectors))
        first = passage.clauses[0]
        opening = [unknown()] * bool(first.cue("others"))
        self.carried = [_under(self._stamps[0], first, opening, ())]
        self.recent: list[list[Selector]] = [[]]

    def go_on(self, previous: Clause, ended: Scope, clause: Clause) -> None:
        """`ended` is the scope at the end of the previous clause."""
        self.recent.append([*self.recent[-1], *self._owners.spoken_of(previous)][-_REMEMBERED:])
        carried, others = self._inherited(clause, ended)
        above = self._headings[clause.index] + self._stamps[clause.index]
        self.carried.append(_under(above, clause, self._without_inner(clause, carried), others))

    def _inherited(self, clause: Clause, ended: Scope) -> Carried:
        recent = self.recent[clause.index]
        previous = self._passage.clauses[clause.index - 1]
        if cue := clause.cue("others"):
            return [self._rest(clause, cue)], ()
        if (meant := self._referent(clause, ended)) is not None:
            return meant, self._each(recent[-3:])
        last = sorted(ended.selectors, key=lambda one: not one.is_topic)
        if previous.sentence == clause.sentence:
            if self._sums_up(clause, last) or self._is_aside(previous):
                return [], self._each(last)
            if not last and not clause.cue("total"):
                return [], self.carried[previous.index][1]
            return last, (
                (),
                *self._each(
                    self._owners.spoken_of(previous)
                    * (len(last) < len(self._owners.spoken_of(previous)))
                ),
            )
        if self._sheet.summaries:
            return last, self._each(recent)
        last = [one for one in last if not (one.heading and one.so_far)]
        if last and pattern("then").search(self._passage.text, clause.start, clause.end):
            return last, self._each(last)
        topics = [one for one in last if one.is_topic and one.names and not one.heading]
        is_singled_out = previous.cue("most", "least", "more", "less") or clause.cue("total")
        is_counted = clause.cue("all") and clause.numbers  # 두 곳 모두
        if is_counted or self._is_next_item(previous, clause):
            topics = []
        if topics and not is_singled_out and self._is_only_topic(topics[0], previous):
            return topics, ((), *filter(None, [picks_of(self._passage, last)]))
        return [], self._each(last or recent[-2:] * (not clause.cue("total")))

    def _without_inner(self, clause: Clause, carried: list[Selector]) -> list[Selector]:
        """A new sentence's topic ends the last one of its field, and those that followed that."""
        fields = {one.field for one in self._owners.spoken_of(clause) if one.is_topic}
        ended = [one.start for one in carried if one.field in fields and not one.heading]
        if not ended or self._passage.clause_at(ended[0]).sentence == clause.sentence:
            return [one for one in carried if not self._is_displaced(clause, one)]
        return [one for one in carried if one.heading or one.start < ended[0]]

    def _is_displaced(self, clause: Clause, carried: Selector) -> bool:
        """Whether the clause has a subject of its own, in other rows than what was said before."""
        passage, sheet = self._passage, self._sheet
        is_near = passage.clause_at(carried.start).sentence == clause.sentence
        if carried.heading or not carried.names or (is_near and carried.is_topic):
            return False
        own = [one for one in self._owners.spoken_of(clause) if one.names and not one.part]
        subjects = (
            (
                one
                for one in own
                if one.field == sheet.labels[0].name != carried.field
                or (sheet.columns[one.field].role.kind == "name" and not is_near)
                if pattern("marked").match(passage.text, one.end)
            )
            if sheet.labels
            else ()
        )
        return any(not select((one.pick, carried.pick), sheet) for one in subjects)

    def _rest(self, clause: Clause, cue: Cue) -> Selector:
        """All but those that were just named, if they are of one field."""
        passage, recent = self._passage, self.recent[clause.index]
        last = passage.clause_at(recent[-1].start).sentence if recent else -2
        is_plain = len({one.field for one in recent}) == 1 and all(
            one.names and not one.part and one.pick.name != "not" for one in recent
        )
        is_whole = pattern("the_rest").match(passage.text, cue.start) and len(recent) < _REMEMBERED
        if not (is_plain and is_whole) or clause.sentence - last > 1 or clause.cue("each", "all"):
            return unknown()
        if len({passage.clause_at(one.start).sentence for one in recent}) > 1:
            return unknown()
        cells = tuple(dict.fromkeys(cell for one in recent for cell in one.cells))
        field = recent[0].field
        return Selector(cue.start, cue.end, field, (), call("not", one_of(field, cells)))

    def _is_next_item(self, previous: Clause, clause: Clause) -> bool:
        """Whether it opens a line of a list, after another, and names something anew."""
        text = self._passage.text
        ends = (len(text[: one.end].rstrip()) for one in (previous, clause)) if clause.names else ()
        starts = {text.rfind("\n", 0, at) + 1 for at in ends}
        markers = (pattern("bullet").match(text, at) for at in starts)
        return len(starts) == 2 and all(one and one[0].strip() for one in markers)

    def _each(self, selectors: Iterable[Selector]) -> tuple[Picks, ...]:
        return tuple(picks for one in selectors if (picks := picks_of(self._passage, [one])))

    def _is_only_topic(self, topic: Selector, clause: Clause) -> bool:
        recent = (*self.recent[clause.index], *self._owners.spoken_of(clause))
        sentences = (
            self._passage.clause_at(one.start).sentence
            for one in recent
            if one.field == topic.field and one.cells != topic.cells
        )
        return clause.sentence not in sentences

    def _is_aside(self, clause: Clause) -> bool:
        own = self._owners.spoken_of(clause)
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

    def _referent(self, clause: Clause, ended: Scope) -> list[Selector] | None:
        cue = clause.cue("one", "many", "former", "latter")
        named = [one for one in self.recent[clause.index] if one.names or one.part == "unknown"]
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
        previous = ended.selectors
        nouns = [term for term in clause.terms if 0 <= term.start - cue.end <= 1]
        for one in reversed(named):  # 해당 항적은, 같은 통신소에서
            if cue.name == "one" and any(Field(one.field) in term.matches for term in nouns):
                return [replace(one, is_topic=True)]
        sentence = self._passage.clause_at(named[-1].start).sentence
        subjects = [one for one in named if self._passage.clause_at(one.start).sentence == sentence]
        nearest = named[-1:] * (self._passage.text[cue.start : cue.end] == "who")
        for one in (*nearest, *previous, *subjects, *reversed(named)):
            if one.part == "unknown" or is_many(one, self._sheet) == (cue.name == "many"):
                return [one]
        return list(previous) or None


def is_firm(above: Selector, clause: Clause) -> bool:
    """Whether no reader would take the clause to stand outside a heading."""
    is_plain = all(cue.name == "total" for cue in clause.cues)
    return above.heading == "nested" or (above.heading == "title" and is_plain)


def _under(
    headed: list[Selector], clause: Clause, carried: list[Selector], others: tuple[Picks, ...]
) -> Carried:
    """With what the headings add. Where no marks show that it is under one, a total is not."""
    fields = {one.field for one in carried}
    for one in headed:
        if one.field not in fields and (
            one.heading != "flat" or one.part == "span" or not clause.cue("total")
        ):
            carried, fields = [*carried, one], {*fields, one.field}
            others = () if is_firm(one, clause) else (*others, ())
    return carried, others
