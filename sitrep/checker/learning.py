"""Learns a lexicon from true reports. Each step reads them again with what the last one found."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import groupby
from random import Random

from sitrep.checker.conditions import learn_conditions
from sitrep.checker.counters import learn_counters
from sitrep.checker.coverage import Coverage
from sitrep.checker.judging import Judgement
from sitrep.checker.lexicon import Lexicon, Usage
from sitrep.checker.senses import learn_senses, learn_superlatives
from sitrep.checker.sides import learn_sides
from sitrep.data.example import Example
from sitrep.data.table import Table
from sitrep.facts.expressions import fields_in
from sitrep.facts.report import DOUBTED
from sitrep.facts.sheet import Sheet

Pair = tuple[Table, str]

_LONGEST_NAME, _MOST_NAMES = 60, 5000
# A cell's text is a common word, not a name, where reports use it this often with no such cell.
_COMMON_SHARE = 0.1
# Reports go beyond their tables where this share of statements fail, in enough of the reports.
_BEYOND, _FEWEST_DOUBTS, _SHARE_OF_REPORTS = 0.5, 3, 0.02
_SHARE_OF_UNIT = 0.95


def learn(
    examples: Iterable[Example[Table]], given: Lexicon, most: int = 2000, fullest: bool = True
) -> Lexicon:
    """`given` has the settings' words. `most` bounds the reports of a type that are read. With
    `fullest`, only the fullest of a table's reports show which fields are expected."""
    by_type: dict[str, dict[Table, list[str]]] = defaultdict(lambda: defaultdict(list))
    for example in examples:
        by_type[example.input.report_type][example.input] += example.references
    types = {}
    for name, reports in by_type.items():
        tables = list(reports)
        Random(0).shuffle(tables)
        pairs = [(table, text) for table in tables for text in reports[table]][:most]
        types[name] = _usage(pairs, _names(tables), given, fullest)
    return replace(given, types=types)


def fullest_of(alternatives: list[Judgement], coverage: Coverage) -> list[Judgement]:
    """Those of a table's reports that speak of the most fields."""
    if len(alternatives) == 1:
        return alternatives
    counts = [len(coverage.spoken_of(one.account)) for one in alternatives]
    return [one for one, count in zip(alternatives, counts, strict=True) if count == max(counts)]


def _usage(
    pairs: Sequence[Pair], names: dict[str, tuple[str, ...]], given: Lexicon, fullest: bool
) -> Usage:
    def read(usage: Usage) -> list[Judgement]:
        kind = pairs[0][0].report_type if pairs else ""
        own = replace(given, types={kind: usage}).of(kind)
        sheets = {table: Sheet(table, own.roles) for table in dict.fromkeys(t for t, _ in pairs)}
        return [Judgement(text, sheets[table], own) for table, text in pairs]

    judged = read(Usage(names=names))
    usage = Usage(names=_without_common_words(names, judged), roles=_roles(judged))
    usage = replace(usage, sides=learn_sides(one.passage for one in judged))
    judged = read(usage) if usage.roles or usage.sides or usage.names != names else judged
    usage = replace(usage, senses=learn_senses(judged), superlatives=learn_superlatives(judged))
    judged = read(usage) if usage.senses or usage.superlatives else judged
    conditions = learn_conditions(judged)
    words = {word: str(one.condition) for word, one in conditions.items()}
    leeway = {str(one.condition): str(one.leeway) for one in conditions.values() if one.leeway}
    usage = replace(usage, words=words, leeway=leeway)
    judged = read(usage) if words else judged
    verbs = (verb.stem for one in judged for c in one.passage.clauses for verb in one.verbs(c))
    coverage = Coverage.learn([one.account for one in judged])
    if fullest:
        by_table = (list(own) for _, own in groupby(judged, lambda one: one.passage.sheet))
        kept = (one for own in by_table for one in fullest_of(own, coverage))
        coverage = coverage.expecting([one.account for one in kept])
    counters = learn_counters((one.passage, own) for one in judged for own in one.findings)
    usage = replace(usage, counters=counters)
    return replace(
        usage, beyond=_beyond(judged), verbs=tuple(sorted(set(verbs))), coverage=coverage
    )


def _names(tables: Iterable[Table]) -> dict[str, tuple[str, ...]]:
    cells: dict[str, Counter[str]] = defaultdict(Counter)
    for table in dict.fromkeys(tables):
        for column in Sheet(table).texts:
            cells[column.name].update(filter(_could_be_name, column.rows_of))
    return {
        field: tuple(sorted(cell for cell, _ in own.most_common(_MOST_NAMES)))
        for field, own in cells.items()
    }


def _could_be_name(cell: str) -> bool:
    return len(cell) <= _LONGEST_NAME and sum(map(str.isalpha, cell)) >= 2


def _without_common_words(
    names: dict[str, tuple[str, ...]], judged: Sequence[Judgement]
) -> dict[str, tuple[str, ...]]:
    seen: Counter[tuple[str, bool]] = Counter()
    for one in judged:
        denied = {own.start for own in one.findings if own.rule == "foreign"}
        for name in one.passage.names:
            if not name.foreign or name.start in denied:
                seen.update((cell, name.foreign) for own in name.cells.values() for cell in own)

    def is_name(cell: str) -> bool:
        foreign = seen[cell, True]
        return foreign < 2 or foreign <= _COMMON_SHARE * (foreign + seen[cell, False])

    return {field: tuple(filter(is_name, cells)) for field, cells in names.items()}


def _roles(judged: Sequence[Judgement]) -> dict[str, str]:
    """The unit that reports give to a column whose header has none, and which are headings."""
    units: dict[str, Counter[str]] = defaultdict(Counter)
    roles: dict[str, str] = {}
    for one in judged:
        sheet = one.passage.sheet
        roles |= {column.name: column.role.kind for column in sheet.having("heading")}
        for own in one.findings:
            if (
                own.mention
                and own.expression
                and own.mention.kind == "number"
                and own.verdict in ("proved", "unchecked")
            ):
                for name in {field.name for field in fields_in(own.expression)}:
                    column = sheet.columns.get(name)
                    if (
                        column
                        and column.role[:2] == ("number", "")
                        and own.mention.unit not in ("%", "ratio")
                    ):
                        units[name][own.mention.unit] += 1
    for name, own_units in units.items():
        unit, count = own_units.most_common(1)[0]
        if unit and count >= max(5, _SHARE_OF_UNIT * own_units.total()):
            roles[name] = unit
    return roles


def _beyond(judged: Sequence[Judgement]) -> dict[str, float]:
    """The surroundings in which true reports say what their tables do not bear out. The one that
    explains most doubts is taken first, and the rest are weighed without its statements."""
    seen: dict[str, set[tuple[int, int]]] = defaultdict(set)
    doubts = set()
    for index, one in enumerate(judged):
        for own in one.findings:
            if own.verdict != "unchecked" and own.rule != "name":
                doubts |= {(index, own.start)} if own.verdict in DOUBTED else set()
                for name in one.surroundings(one.passage.clause_at(own.start), own):
                    seen[name].add((index, own.start))
    fewest = max(_FEWEST_DOUBTS, _SHARE_OF_REPORTS * len(judged))
    beyond: dict[str, float] = {}
    while True:
        failing = {name: own & doubts for name, own in seen.items()}
        seen = {n: seen[n] for n, own in failing.items() if len({i for i, _ in own}) >= fewest}
        gains = {name: len(failing[name]) - _BEYOND * len(own) for name, own in seen.items()}
        best = max(sorted(gains), key=gains.__getitem__, default=None)
        if best is None or gains[best] <= 0:
            return beyond
        # A rule that often fails still proves rightly; words that do may agree by coincidence.
        share = len(failing[best]) / len(seen[best])
        beyond[best] = round(min(share, _BEYOND) if ": " in best else share, 3)
        taken = seen[best]
        seen = {name: own - taken for name, own in seen.items()}
