"""Learns the condition under which reports use a word, such as 전량, 없음 or 고속."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import reduce
from itertools import combinations
from math import lgamma, log

from sitrep.checker.claims import is_negated
from sitrep.checker.judging import Judgement
from sitrep.checker.scopes import Picks
from sitrep.facts.data import Quantity
from sitrep.facts.evaluation import evaluate, holds
from sitrep.facts.expressions import Call, Expression, Field, Literal, call, one_of, size, within
from sitrep.facts.language import is_hangul, pattern
from sitrep.facts.sheet import Sheet

# A condition holds in this share of a word's uses, and would do so by chance at most this often.
_HOLDS, _CHANCE = 0.98, 1e-3
# The language says of 없음 that something is zero or blank. Only what that is must be learned.
_CHANCE_OF_NONE = 0.05
_COMMONEST = 0.7  # a trait that more tables have is no news
_MOST_COLUMNS, _MOST_CATEGORIES, _MOST_USES = 8, 8, 300


@dataclass(frozen=True)
class Use:
    report: int
    sheet: Sheet
    picks: Picks


def chance(uses: int, holding: int, reports: int) -> float:
    """The log of the chance that so many reports, drawn at random, all have a trait."""
    if uses > holding:
        return 0.0
    return (
        lgamma(holding + 1)
        - lgamma(holding - uses + 1)
        - lgamma(reports + 1)
        + lgamma(reports - uses + 1)
    )


def learn_conditions(judged: Sequence[Judgement]) -> dict[str, str]:
    sheets = [one.passage.sheet for one in judged]
    uses, spellings = _uses(judged)
    # Chance is measured over all the places where a word could have stood.
    places = list({(use.report, use.picks): use for own in uses.values() for use in own}.values())
    traits = {
        t: sum(holds(within(t, at.picks), at.sheet) for at in places) for t in _traits(judged)
    }
    numbers = {
        name: sorted(
            own.number
            for at in places
            if isinstance(own := evaluate(Field(name, at.picks), at.sheet), Quantity)
        )
        for name in dict.fromkeys(
            column.name
            for sheet in sheets
            for column in sheet.numbers * (len(sheet.numbers) <= _MOST_COLUMNS)
        )
    }
    found: dict[str, tuple[Expression, set[int]]] = {}
    for word, own in sorted(uses.items(), key=lambda item: -len(item[1])):
        reports = {use.report for use in own}
        if not 2 <= len(reports) < 0.9 * len(judged):
            continue
        sample, is_none = own[:_MOST_USES], " " in word
        is_of_absence = is_none or pattern("unknown", "cues").match(spellings[word])
        holding = {
            t: n
            for t, n in traits.items()
            if n < _COMMONEST * len(places)
            and (is_of_absence or not _is_blank(t))
            and _holds_in(t, sample)
        }
        if is_none:
            zeros = [
                t
                for t in holding
                if isinstance(t, Call) and t.name == "=" and t.arguments[1] == Literal(Decimal(0))
            ]
            both = reduce(lambda a, b: call("and", a, b), zeros) if zeros else None
            holding = (
                {both: sum(holds(within(both, at.picks), at.sheet) for at in places)}
                if both
                else {}
            )
        else:
            holding |= dict(_limits(sample, numbers))
        scores = {
            t: chance(min(len(reports), n), n, _pool(t, numbers, len(places)))
            for t, n in holding.items()
        }
        best = min(
            scores, key=lambda one: (round(scores[one] / 3), size(one), scores[one]), default=None
        )
        is_limit = (
            isinstance(best, Call)
            and isinstance(best.arguments[0], Field)
            and best.name in (">=", "<")
        )
        if best is None or scores[best] > log(
            _CHANCE_OF_NONE if is_none else _CHANCE**2 if is_limit else _CHANCE
        ):
            continue
        # A word that only goes with another one, as 완료 with 전량, says nothing of its own.
        told = set().union(*(its for condition, its in found.values() if condition == best))
        if 2 * len(reports - told) >= len(reports):
            found[word] = best, reports
    return {spellings[word]: str(condition) for word, (condition, _) in found.items()}


def _is_blank(trait: Expression) -> bool:
    return "missing(" in str(trait) or "count(" in str(trait)


def _pool(trait: Expression, numbers: dict[str, list[Decimal]], reports: int) -> int:
    """A limit is surprising only among the tables that have the number at all."""
    match trait:
        case Call(">=" | "<", (Field(name), Literal())):
            return len(numbers[name])
    return reports


def _holds_in(trait: Expression, uses: Sequence[Use]) -> bool:
    misses = 0
    for use in uses:
        misses += not holds(within(trait, use.picks), use.sheet)
        if misses > (1 - _HOLDS) * len(uses):
            return False
    return True


def _uses(judged: Sequence[Judgement]) -> tuple[dict[str, list[Use]], dict[str, str]]:
    """Where each word that is not yet understood stands, and how it is spelled."""
    uses, spellings = defaultdict(list), {}
    for index, one in enumerate(judged):
        passage, text = one.passage, one.passage.text
        settled = {own.start for own in one.findings if own.verdict == "proved"}
        for clause in passage.clauses:
            if clause.cue("except", "elsewhere"):
                continue
            words = passage.words[clause.index]
            open_cues = {
                c.start: c
                for c in clause.cues
                if c.name in ("none", "full", "unknown") and c.start not in settled
            }
            for at, word in enumerate(words):
                cue = open_cues.get(word.start)
                if word.stem[0] == "@" or not (cue or passage.is_free(word.start, word.end)):
                    continue
                if (
                    is_negated(passage, clause, word.start, word.end)
                    or (picks := one.scopes.at(clause, word.start).picks) is None
                ):
                    continue
                spelled = (
                    word.stem if is_hangul(word.stem[0]) else text[word.start : word.end].lower()
                )
                key = word.stem
                if cue and cue.name == "unknown":
                    key = spelled = " ".join(
                        [
                            own.stem
                            for own in words[at - 1 : at]
                            if own.stem[0] != "@" and text[word.start : cue.end].count(" ")
                        ]
                        + [text[word.start : cue.end]]
                    )
                if cue and cue.name == "none":
                    if not at or words[at - 1].stem[0] == "@" or not is_hangul(key[0]):
                        continue
                    key, spelled = (
                        f"{words[at - 1].stem} {key}",
                        f"{words[at - 1].stem} {text[word.start : word.end]}",
                    )
                elif is_hangul(key[0]) and (
                    len(key) < 2
                    or pattern("verb").search(text, word.start + 1, word.end)
                    and not cue
                ):
                    continue
                uses[key].append(Use(index, passage.sheet, picks))
                spellings.setdefault(key, spelled)
    return uses, spellings


def _traits(judged: Sequence[Judgement]) -> Iterator[Expression]:
    """Conditions on which the truth of a word may hang. Those that only set a style are none."""
    sheets = [one.passage.sheet for one in judged]
    numeric = list(dict.fromkeys(column.name for sheet in sheets for column in sheet.numbers))
    totals = [call("total", Field(name)) for name in numeric[:_MOST_COLUMNS]]
    yield from (call("=", total, 0) for total in totals)
    for a, b in combinations(totals if len(numeric) <= _MOST_COLUMNS else (), 2):
        yield from (call(sign, a, b) for sign in "=><")
    for name in dict.fromkeys(field for sheet in sheets for field in sheet.columns):
        yield call("missing", Field(name))
        yield call("=", call("count", Field(name)), 0)
    cells: dict[str, Counter[str]] = defaultdict(Counter)
    quoted: Counter[tuple[str, str]] = Counter()
    for one in judged:
        for column in one.passage.sheet.texts:
            cells[column.name].update(column.rows_of.keys())
        quoted.update(
            {(f, c) for name in one.passage.names for f, own in name.cells.items() for c in own}
        )
    for name, own in cells.items():
        unquoted = (cell for cell, count in own.items() if 2 * quoted[name, cell] < count)
        yield from (one_of(name, (cell,)) for cell in unquoted if len(own) <= _MOST_CATEGORIES)


def _limits(
    uses: Sequence[Use], numbers: dict[str, list[Decimal]]
) -> Iterator[tuple[Expression, int]]:
    """For each column, the limit that all uses are above or below, and how many tables are."""
    for name, everywhere in numbers.items():
        own = [evaluate(Field(name, use.picks), use.sheet) for use in uses]
        used = [one.number for one in own if isinstance(one, Quantity)]
        if len(used) < len(own):
            continue
        below, above = (
            [n for n in everywhere if n < min(used)],
            [n for n in everywhere if n > max(used)],
        )
        if len(below) > (1 - _COMMONEST) / 2 * len(everywhere):
            yield call(">=", Field(name), min(used)), len(everywhere) - len(below)
        if len(above) > (1 - _COMMONEST) / 2 * len(everywhere):
            yield call("<", Field(name), above[0]), len(everywhere) - len(above)
