"""Learns what numbers and superlatives mean: the simplest measure that holds where words recur."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import combinations
from math import log

from sitrep.checker.clauses import Clause
from sitrep.checker.findings import rule_on
from sitrep.checker.judging import Judgement
from sitrep.checker.lexicon import Sense
from sitrep.checker.measures import contexts, fits, pair_of
from sitrep.checker.operations import EXTREMES, Operation
from sitrep.facts.data import dimension
from sitrep.facts.evaluation import series
from sitrep.facts.expressions import ROWS, Expression, Field, call, one_of, size, then
from sitrep.facts.scanner import Mention
from sitrep.facts.sheet import Sheet

Meaning = tuple[Expression, bool]  # a measure, and whether a pair's numbers belong to two names

_HOLDS = 0.75
_CHANCE = 0.02  # that any of the measures tried would hold so often by coincidence
_MOST_COMBINED, _MOST_CATEGORIES, _MOST_USES = 6, 6, 200


@dataclass
class _Tally:
    """`surprise` sums, for each meaning, minus the log of the chance of each agreement."""

    rank: int
    uses: int = 0
    unproved: int = 0
    hits: Counter[Meaning] = field(default_factory=Counter)
    surprise: dict[Meaning, float] = field(default_factory=lambda: defaultdict(float))
    tried: int = 1


def learn_senses(judged: Sequence[Judgement]) -> dict[str, Sense]:
    """Only contexts in which some number is not proved without help are kept."""
    tallies: dict[str, _Tally] = {}
    categories = _categories([one.passage.sheet for one in judged])
    for one in judged:
        proved = {own.start for own in one.findings if own.verdict == "proved"}
        for clause in one.passage.clauses:
            for number in clause.numbers if not clause.cue("elsewhere") else ():
                names = dict.fromkeys(contexts(one.passage, clause, number))
                own = [tallies.setdefault(name, _Tally(rank)) for rank, name in names]
                if all(tally.uses >= _MOST_USES for tally in own):
                    continue
                tried, hits = _meanings(one, clause, number, categories)
                for tally in own if tried else ():
                    tally.uses, tally.tried = tally.uses + 1, max(tally.tried, tried)
                    tally.unproved += number.start not in proved
                    tally.hits.update(hits)
                    for meaning in hits:
                        tally.surprise[meaning] += log(
                            min(200, 3 + abs(float((number.number or 0) / number.step)))
                        )
    return {name: sense for name, tally in tallies.items() if (sense := _sense(tally))}


def _sense(tally: _Tally) -> Sense | None:
    if tally.uses < 2 or not tally.hits or not (tally.unproved or tally.rank == 2):
        return None
    best = min(tally.hits, key=lambda one: (-tally.hits[one], size(one[0]), one[1]))
    hits, is_rivalled = (
        tally.hits[best],
        sum(n == tally.hits[best] and size(m[0]) == size(best[0]) for m, n in tally.hits.items())
        > 1,
    )
    least = _HOLDS if tally.rank == 2 else 0.9
    if (
        hits < max(2, least * tally.uses)
        or tally.surprise[best] < log(tally.tried / _CHANCE)
        or (is_rivalled and tally.uses < 3)
    ):
        return None
    return Sense(str(best[0]), round(hits / (tally.uses + 1), 3), best[1])


def _categories(sheets: Sequence[Sheet]) -> list[Expression]:
    """A count of the rows with each cell of the fields that have few."""
    cells: dict[str, set[str]] = defaultdict(set)
    for sheet in sheets:
        for column in sheet.texts if len(sheet.rows) > 1 else ():
            cells[column.name].update(column.rows_of)
    few = {name: sorted(own) for name, own in cells.items() if 1 < len(own) <= _MOST_CATEGORIES}
    picks = [one_of(name, (cell,)) for name, own in few.items() for cell in own]
    return [call("count", then(ROWS, own)) for pick in picks for own in (pick, call("not", pick))]


def measures_of(sheet: Sheet, number: Mention | None = None) -> list[Expression]:
    """Each column, and in a narrow table each sum and difference of two."""
    own = [Field(c.name) for c in sheet.numbers if not number or fits(number, Field(c.name), sheet)]
    own = own or [Field(column.name) for column in sheet.numbers if not column.role.dimension]
    found: list[Expression] = list(own)
    for a, b in combinations(own if len(own) <= _MOST_COMBINED else (), 2):
        if sheet.columns[a.name].role == sheet.columns[b.name].role:
            found += [call("+", a, b), call("-", a, b), call("-", b, a)]
    return found


def _meanings(
    one: Judgement, clause: Clause, number: Mention, counts: list[Expression]
) -> tuple[int, list[Meaning]]:
    """How many meanings were tried, and those that prove the number."""
    passage, sheet = one.passage, one.passage.sheet
    operation = Operation(passage, one.scopes, clause, number)
    measures = measures_of(sheet, number)
    if dimension(number.unit) == "share" and len(sheet.numbers) <= _MOST_COMBINED:
        totals = [call("total", Field(column.name)) for column in sheet.numbers]
        measures += [call("/", a, b) for a in totals for b in totals if a != b]
        measures += [call("/", count, call("count", ROWS)) for count in counts]
    elif not number.unit and len(sheet.rows) > 1:
        names = (call("distinct", Field(column.name)) for column in sheet.texts)
        measures += [call("count", ROWS), *names, *counts]
    scopes = [(one.scopes.at(clause, number.start), False)]
    if pair_of(passage, clause, number):
        scopes.append((one.numbers.side(clause, number), True))
    scopes = [
        (scope._replace(others=()), sides) for scope, sides in scopes if scope.picks is not None
    ]
    hits = [
        (measure, sides)
        for scope, sides in scopes
        for measure in measures
        if rule_on(number, operation.on(measure, scope, ""), sheet, quickly=True).verdict
        == "proved"
    ]
    return len(measures) * len(scopes), hits


def learn_superlatives(judged: Sequence[Judgement]) -> dict[str, str]:
    """The measure of a word such as 피해, by which a name has most or least wherever it is used."""
    holding: dict[str, list[list[Expression]]] = defaultdict(list)
    odds: dict[str, float] = defaultdict(float)
    for one in judged:
        for name, word, cells in _superlatives(one):
            sheet = one.passage.sheet
            leaders = {
                m: set(series(Field(cells[0], (call(name, m),)), sheet)) for m in measures_of(sheet)
            }
            holding[word].append([m for m, own in leaders.items() if own == set(cells[1:])])
            odds[word] += log(max(1, len(sheet.rows)))
    found = {}
    for word, uses in holding.items():
        hits = Counter(measure for use in uses for measure in use)
        best = [m for m, n in hits.items() if n >= 0.95 * len(uses)]
        if best and len(uses) > 1 and odds[word] > log(10):
            found[word] = _safest(best)
    return found


def _safest(measures: list[Expression]) -> str:
    """Where two columns both hold, the word may mean either, and their sum agrees with both."""
    columns = [one for one in measures if isinstance(one, Field)]
    both = call("+", *columns) if len(columns) == 2 else None
    return str(both if both in measures else min(measures, key=size))


def _superlatives(one: Judgement) -> Iterator[tuple[str, str, tuple[str, ...]]]:
    passage = one.passage
    for clause in passage.clauses:
        cue = clause.cue("most", "least")
        subject = cue and one.claims.extremes.subject(clause, cue)
        if (
            cue
            and subject
            and not subject.part
            and one.claims.extremes.measure(clause, cue) is None
        ):
            words = [
                w
                for w in passage.words[clause.index]
                if w.stem[0] != "@" and passage.is_free(w.start, w.end)
            ]
            if nearest := min(words, key=lambda word: abs(word.end - cue.start), default=None):
                yield EXTREMES[cue.name], nearest.stem, (subject.field, *subject.cells)
