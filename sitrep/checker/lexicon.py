"""A trade's words: what the checker has learned from reports, or was told in the settings."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from sitrep.checker.coverage import Coverage
from sitrep.facts.expressions import Call, Expression, Field, Literal
from sitrep.facts.syntax import parse
from sitrep.facts.wording import words_in


@dataclass(frozen=True)
class Sense:
    """What numbers mean in one context. With `sides`, two in a pair belong to two names."""

    expression: str
    confidence: float
    sides: bool = False


@dataclass(frozen=True)
class Usage:
    """How one type of report speaks of its table.

    `words` gives a word's measure or condition, `senses` the measure of a number's context, and
    `superlatives` the measure by which a word's subject has most or least. Where reports speak
    `beyond` the table, the share of their statements that it does not bear out. `names` are each
    field's known cells, and `verbs` the usual ones. A condition that fails within its `leeway`
    proves nothing either way. `sides` says whose a field's names are. `counters` has a field's
    counter after each name, and under "" the one that it takes whatever is named.
    """

    words: dict[str, str] = field(default_factory=dict)
    leeway: dict[str, str] = field(default_factory=dict)
    roles: dict[str, str] = field(default_factory=dict)
    senses: dict[str, Sense] = field(default_factory=dict)
    superlatives: dict[str, str] = field(default_factory=dict)
    beyond: dict[str, float] = field(default_factory=dict)
    names: dict[str, tuple[str, ...]] = field(default_factory=dict)
    verbs: tuple[str, ...] = ()
    coverage: Coverage = field(default_factory=Coverage)
    sides: dict[str, str] = field(default_factory=dict)
    counters: dict[str, dict[str, str]] = field(default_factory=dict)

    @cached_property
    def phrases(self) -> Mapping[str, list[tuple[tuple[str, ...], Expression]]]:
        """The stems of each of `words`, by the first of them, longest first."""
        phrases = defaultdict(list)
        for phrase, expression in sorted(self.words.items(), key=lambda item: -len(item[0])):
            if stems := tuple(word.stem for word in words_in(phrase)):
                phrases[stems[0]].append((stems, parse(expression)))
        return dict(phrases)

    @cached_property
    def cell_words(self) -> Mapping[str, dict[str, str]]:
        """By field, the first word for each cell: one whose condition is to have that cell."""
        found: dict[str, dict[str, str]] = defaultdict(dict)
        for word, expression in self.words.items():
            match parse(expression):
                case Call("=", (Field(name, ()), Literal(str(cell)))):
                    found[name].setdefault(cell, word)
        return dict(found)

    @cached_property
    def known_names(self) -> Mapping[str, list[tuple[str, str]]]:
        """Each known cell with its field, by its first two characters."""
        names = defaultdict(list)
        for name, cells in self.names.items():
            for cell in cells:
                names[cell[:2].lower()].append((cell, name))
        return dict(names)


@dataclass(frozen=True)
class Lexicon:
    """`words` and `roles` are those of the settings. They hold for every type, and overrule.
    `by_type` has the words and roles that the settings give for one type alone."""

    types: dict[str, Usage] = field(default_factory=dict)
    words: dict[str, str] = field(default_factory=dict)
    roles: dict[str, str] = field(default_factory=dict)
    by_type: dict[str, Usage] = field(default_factory=dict)

    @cached_property
    def _overruled(self) -> dict[str, Usage]:
        """The type "" stands for those that it has not learned."""
        found = {}
        for name in ("", *self.types, *self.by_type):
            own, given = (one.get(name, Usage()) for one in (self.types, self.by_type))
            words, roles = own.words | self.words, own.roles | self.roles
            found[name] = replace(own, words=words | given.words, roles=roles | given.roles)
        return found

    def of(self, report_type: str) -> Usage:
        return self._overruled.get(report_type) or self._overruled[""]

    def over(self, other: Lexicon) -> Lexicon:
        """With what the other knows of further types and words."""
        return Lexicon(
            other.types | self.types,
            other.words | self.words,
            other.roles | self.roles,
            other.by_type | self.by_type,
        )
