"""Learns the condition under which reports use a word, such as 전량, 없음 or 고속."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from functools import reduce
from itertools import combinations
from math import lgamma, log
from typing import NamedTuple

from sitrep.checker.claims import GRADES
from sitrep.checker.clauses import Clause, Cue
from sitrep.checker.denial import is_negated
from sitrep.checker.judging import Judgement
from sitrep.checker.picks import Picks
from sitrep.facts.data import Quantity
from sitrep.facts.evaluation import evaluate, holds
from sitrep.facts.expressions import Call, Expression, Field, call, one_of, size, within
from sitrep.facts.language import is_hangul, pattern
from sitrep.facts.sheet import Sheet
from sitrep.facts.wording import words_in

# A condition holds in this share of a word's uses, and would do so by chance at most this often.
_HOLDS, _CHANCE = 0.98, log(1e-3)
# The language says of 없음 that something is zero or blank. Only what that is must be learned.
_CHANCE_OF_NONE = log(0.05)
_COMMONEST = 0.7  # a trait that more tables have is no news
_MOST_COLUMNS, _MOST_CATEGORIES, _MOST_USES = 8, 8, 300


class Place(NamedTuple):
    """The rows that a report speaks of, somewhere in it."""

    report: int
    sheet: Sheet
    picks: Picks

    def has(self, trait: Expression) -> bool:
        return holds(within(trait, self.picks), self.sheet)

    def number(self, name: str) -> Decimal | None:
        datum = evaluate(Field(name, self.picks), self.sheet)
        return datum.number if isinstance(datum, Quantity) else None


@dataclass
class _Word:
    """`cue` is what the language knows of it, if anything."""

    spelling: str
    cue: str
    uses: list[Place] = field(default_factory=list)


class Learned(NamedTuple):
    """Between a limit that reports have shown and its `leeway`, the word may or may not be true."""

    condition: Expression
    chance: float
    leeway: Expression | None = None


def chance(uses: int, holding: int, reports: int) -> float:
    """The log of the chance that so many reports, drawn at random, all have a trait."""
    if uses > holding:
        return 0.0
    ways = lgamma(holding + 1) - lgamma(holding - uses + 1)
    return ways - lgamma(reports + 1) + lgamma(reports - uses + 1)


def learn_conditions(judged: Sequence[Judgement]) -> dict[str, Learned]:
    words = _words(judged)
    places = list({use: None for word in words for use in word.uses})
    silent = set(range(len(judged))) - {place.report for place in places}
    places += [Place(at, judged[at].passage.sheet, ()) for at in sorted(silent)]
    background = _Background(judged, places)
    found: dict[str, Learned] = {}
    bar = min(_CHANCE, log(0.01 / (len(words) + 1)))  # the more words are tried, the more will pass
    told: dict[Expression, set[int]] = defaultdict(set)
    for word in sorted(words, key=lambda own: -len(own.uses)):
        reports = {use.report for use in word.uses}
        if word.cue.startswith(GRADES):
            best = background.grade(word, words)
        elif 2 <= len(reports) < 0.9 * len(judged):
            best = (
                background.absence(word)
                if word.cue in ("none", "unknown")
                else background.any(word, bar)
            )
            # A word that only goes with another one, as 완료 with 전량, says nothing of its own.
            if best and not word.cue and 2 * len(reports - told[best.condition]) < len(reports):
                continue
        else:
            continue
        if best:
            found[word.spelling] = best
            told[best.condition] |= reports
    return found


def _words(judged: Sequence[Judgement]) -> list[_Word]:
    """Those that are not yet understood, with where they stand."""
    words: dict[tuple[str, ...], _Word] = {}
    for index, one in enumerate(judged):
        for clause in one.passage.clauses:
            for start, spelling, cue in (
                () if clause.cue("except", "elsewhere") else _open(one, clause)
            ):
                if (picks := one.scopes.at(clause, start).picks) is not None:
                    key = tuple(word.stem for word in words_in(spelling))
                    own = words.setdefault(key, _Word(spelling, cue))
                    own.uses.append(Place(index, one.passage.sheet, picks))
    return list(words.values())


def _open(one: Judgement, clause: Clause) -> Iterator[tuple[int, str, str]]:
    passage, text = one.passage, one.passage.text
    settled = {own.start for own in one.findings if own.verdict == "proved"}
    cues: dict[int, Cue] = {cue.start: cue for cue in clause.cues if cue.start not in settled}
    words = passage.words[clause.index]
    for at, word in enumerate(words):
        if word.stem[0] == "@" or (
            is_negated(passage, clause, word.start, word.end) and word.start not in cues
        ):
            continue
        is_korean, cue = is_hangul(word.stem[0]), cues.get(word.start)
        spelling = word.stem if is_korean else text[word.start : word.end].lower()
        if cue and cue.name in ("none", "unknown"):
            said, noun = text[cue.start : cue.end], words[at - 1].stem if at else "@"
            if is_korean and noun[0] != "@" and cue.end >= words[-1].end:
                yield word.start, f"{noun} {said}", cue.name
            elif cue.name == "unknown":
                yield word.start, said, cue.name
        elif cue and cue.name.startswith(("full", *GRADES)):
            yield word.start, spelling, cue.name
        elif passage.is_free(word.start, word.end):
            is_verb = is_korean and pattern("verb").search(text, word.start + 1, word.end)
            if len(word.stem) > 1 and not is_verb:
                yield word.start, spelling, ""


class _Background:
    """All the places where a word could have stood, against which chance is measured."""

    def __init__(self, judged: Sequence[Judgement], places: list[Place]) -> None:
        self._places = places
        sheets = [one.passage.sheet for one in judged]
        self._columns = {column.name: column for sheet in sheets for column in sheet.numbers}
        names = list(self._columns) * (len(self._columns) <= _MOST_COLUMNS)
        self._numbers = {
            name: sorted(own for at in places if (own := at.number(name)) is not None)
            for name in names
        }
        totals = {name: call("total", Field(name)) for name in list(self._columns)[:_MOST_COLUMNS]}
        fields = dict.fromkeys(name for sheet in sheets for name in sheet.columns)
        self._zeros = self._counted([call("=", total, 0) for total in totals.values()])
        self._blanks = self._counted([call("=", call("count", Field(name)), 0) for name in fields])
        # Traits that only set a style, such as who reports, are none to check a word by.
        twins = [
            (totals[a], totals[b])
            for a, b in combinations(names, 2)
            if any(at.has(call("=", totals[a], totals[b])) and at.number(a) for at in places[:300])
            and self._columns[a].role == self._columns[b].role
        ]
        comparisons = [call(sign, *both) for both in twins for sign in "=><"]
        self._others = self._counted([*comparisons, *_unquoted(judged)])

    def _counted(self, traits: Sequence[Expression]) -> dict[Expression, int]:
        counts = {trait: sum(at.has(trait) for at in self._places) for trait in traits}
        return {trait: n for trait, n in counts.items() if 0 < n < _COMMONEST * len(self._places)}

    def _chance(self, word: _Word, holding: int, among: int | None = None) -> float:
        uses = len({use.report for use in word.uses})
        return chance(min(uses, holding), holding, among or len(self._places))

    def absence(self, word: _Word) -> Learned | None:
        """All that is zero or blank wherever the word is used."""
        traits = self._blanks | self._zeros if word.cue == "none" else self._blanks
        if not (holding := [trait for trait in traits if _holds_in(trait, word)]):
            return None
        every = reduce(lambda a, b: call("and", a, b), holding)
        found = Learned(every, self._chance(word, sum(at.has(every) for at in self._places)))
        return found if found.chance < _CHANCE_OF_NONE else None

    def any(self, word: _Word, bar: float) -> Learned | None:
        traits = (self._zeros | self._others).items()
        found = [Learned(one, self._chance(word, n)) for one, n in traits if _holds_in(one, word)]
        found = [one for one in found if one.chance < bar]
        # A limit is fitted to the uses, so it has to be far less likely.
        limits = (
            self._limit(word, name, is_high) for name in self._numbers for is_high in (True, False)
        )
        found += [one for one in limits if one and one.chance < bar + _CHANCE]
        return min(
            found,
            key=lambda one: (round(one.chance / 3), size(one.condition), one.chance),
            default=None,
        )

    def grade(self, word: _Word, words: Sequence[_Word]) -> Learned | None:
        """A word such as 고속 is known to hang on a measure. It holds as far as reports show."""
        end, _, dimension = word.cue.partition("_")
        names = [name for name in self._numbers if self._columns[name].role.dimension == dimension]
        limits = filter(None, (self._limit(word, name, end == "high", 0) for name in names))
        if not (best := min(limits, key=lambda one: one.chance, default=None)):
            return None
        assert isinstance(best.condition, Call)
        measure = best.condition.arguments[0]
        opposite = f"{'low' if end == 'high' else 'high'}_{dimension}"
        uses = (use for other in words if other.cue == opposite for use in other.uses)
        taken = [
            own for use in uses if (own := use.number(getattr(measure, "name", ""))) is not None
        ]
        if not taken:
            return best._replace(leeway=call("not", call("missing", measure)))
        return best._replace(
            leeway=call(">", measure, max(taken))
            if end == "high"
            else call("<", measure, min(taken))
        )

    def _limit(self, word: _Word, name: str, is_high: bool, fewest: float = 0.15) -> Learned | None:
        """The limit that all uses are beyond, if `fewest` of the tables are not."""
        used = [own for use in word.uses if (own := use.number(name)) is not None]
        if len(used) < len(word.uses):
            return None
        everywhere, edge = self._numbers[name], min(used) if is_high else max(used)
        outside = [own for own in everywhere if (own < edge if is_high else own > edge)]
        if len(outside) < fewest * len(everywhere):
            return None
        odds = self._chance(word, len(everywhere) - len(outside), len(everywhere))
        leeway = call(">" if is_high else "<", Field(name), outside[-is_high]) if outside else None
        return Learned(call(">=" if is_high else "<=", Field(name), edge), odds, leeway)


def _holds_in(trait: Expression, word: _Word) -> bool:
    misses, uses = 0, word.uses[:_MOST_USES]
    for use in uses:
        misses += not use.has(trait)
        if misses > (1 - _HOLDS) * len(uses):
            return False
    return True


def _unquoted(judged: Sequence[Judgement]) -> Iterator[Expression]:
    """Categories that reports give in other words than their cells'."""
    cells: dict[str, Counter[str]] = defaultdict(Counter)
    quoted: Counter[tuple[str, str]] = Counter()
    for one in judged:
        for column in one.passage.sheet.texts * (not one.passage.sheet.summaries):
            cells[column.name].update(column.rows_of.keys())
        names = one.passage.names
        quoted.update(
            {(f, cell) for name in names for f, own in name.cells.items() for cell in own}
        )
    for name, own in cells.items():
        unquoted = (cell for cell, count in own.items() if 2 * quoted[name, cell] < count)
        yield from (one_of(name, (cell,)) for cell in unquoted if len(own) <= _MOST_CATEGORIES)
