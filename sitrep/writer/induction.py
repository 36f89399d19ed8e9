"""Learns a type's templates from its aligned reports, each with the conditions that it needs."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import combinations
from math import log

from sitrep.checker.conditions import chance
from sitrep.facts.data import Quantity
from sitrep.facts.evaluation import evaluate, holds
from sitrep.facts.expressions import (
    COMPARISONS,
    ROWS,
    Call,
    Expression,
    Field,
    call,
    fields_in,
    names_in,
    one_of,
)
from sitrep.facts.language import is_hangul
from sitrep.facts.sheet import Sheet
from sitrep.facts.syntax import parse
from sitrep.facts.wording import WORD, is_bare_noun, is_stop_word, stem
from sitrep.text.sentences import sentence_spans
from sitrep.writer.alignment import MOST_SENTENCES, Aligned
from sitrep.writer.slots import Formula, Part, Slot, Span, make_parts
from sitrep.writer.templates import Template

_ROWS = call("count", ROWS)
_CHANCE = log(1e-3)
_MOST_TEMPLATES, _MOST_OF_A_SHAPE, _MOST_CATEGORIES, _MOST_COLUMNS = 400, 6, 8, 12


@dataclass
class _Wording:
    """The reports that are the same but for their values."""

    parts: tuple[Part, ...]
    claims: tuple[Expression, ...]
    sheets: list[Sheet] = field(default_factory=list)

    @property
    def expressions(self) -> list[Expression]:
        formulas = (part.reference for part in self.parts if isinstance(part, Slot))
        return [parse(one.expression) for one in formulas if isinstance(one, Formula)]

    @property
    def words(self) -> set[str]:
        texts = (part for part in self.parts if isinstance(part, str))
        return {word[0] for text in texts for word in WORD.finditer(text) if word.start()}


def learn_templates(reports: Sequence[Aligned]) -> list[Template]:
    """Those in usual words come first; among them, those for special cases, then the fullest."""
    seen = Counter(own for report in reports for own in set(map(stem, WORD.findall(report.text))))
    wordings: dict[tuple, _Wording] = {}
    for report in reports:
        text, spans = _vouched(report, seen)
        claims = tuple(dict.fromkeys(parse(f.expression) for _, _, f in spans if f.word))
        parts = tuple(make_parts(text, (span for span in spans if not span[2].word)))
        if any(isinstance(part, Slot) for part in parts):
            own = wordings.setdefault((parts, claims), _Wording(parts, claims))
            own.sheets.append(report.judgement.passage.sheet)
    traits = _Traits(list(wordings.values()), reports[0].judgement.passage.usage.coverage.expected)
    ranked = []
    for wording in wordings.values():
        special, general = traits.conditions(wording)
        is_novel = any(seen[stem(word)] < 2 and _is_modifier(word) for word in wording.words)
        given = {name for one in (*wording.expressions, *wording.claims) for name in names_in(one)}
        count = len(wording.sheets)
        origin = f"From {count} report{'s' * (count > 1)}."
        template = Template(wording.parts, _simplified([*general, *special]), origin)
        is_special = any(_is_special(one) for one in special)
        ranked.append(((is_novel, not is_special, -count, -len(given)), frozenset(given), template))
    ranked.sort(key=lambda entry: entry[0])
    shapes: Counter[tuple] = Counter()
    kept = []
    for place, (_, fields, template) in enumerate(ranked):
        shapes[shape := (fields, template.conditions)] += 1
        kept += [(shapes[shape], place, template)] * (shapes[shape] <= _MOST_OF_A_SHAPE)
    return [
        template
        for _, _, template in sorted(sorted(kept)[:_MOST_TEMPLATES], key=lambda own: own[1])
    ]


def _simplified(conditions: list[Expression]) -> tuple[Expression, ...]:
    """Each once, and for a table of one row without totals."""
    is_one_row = call("=", _ROWS, 1) in conditions

    def plainer(one: Expression) -> Iterator[Expression]:
        if isinstance(one, Call) and one.name == "and":
            yield from (own for side in one.arguments for own in plainer(side))
        elif isinstance(one, Call) and one.name == "total" and is_one_row:
            yield one.arguments[0]
        elif isinstance(one, Call) and one.name in COMPARISONS:
            yield Call(one.name, tuple(next(plainer(side)) for side in one.arguments))
        else:
            yield one

    return tuple(dict.fromkeys(own for one in conditions for own in plainer(one)))


def _is_special(condition: Expression) -> bool:
    return isinstance(condition, Call) and condition.name in ("=", "tie", "missing", "and")


def _is_modifier(word: str) -> bool:
    """A bare word, such as 근거리, may hang on a value in a way that one report cannot show."""
    if not is_hangul(word[0]):
        return not is_stop_word(word)
    return len(word) > 1 and is_bare_noun(word)


def _vouched(report: Aligned, seen: Counter[str]) -> tuple[str, list[Span]]:
    """The report without the sentences that would say of another table what no cell shows."""
    sentences, text = sentence_spans(report.text), ""
    spans: list[Span] = []
    is_free, after = len(sentences) > MOST_SENTENCES, 0
    for start, end in sentences:
        own = [span for span in report.spans if start <= span[0] < end]
        gap, after = report.text[after:start], end
        if any(start <= at < end for at, _ in report.doubtful):
            continue
        if is_free and not _is_plain(report, start, end, own, seen):
            continue
        text += gap * bool(text)
        spans += [(a - start + len(text), b - start + len(text), one) for a, b, one in own]
        text += report.text[start:end]
    return text, spans


def _is_plain(report: Aligned, start: int, end: int, spans: list[Span], seen: Counter[str]) -> bool:
    """Whether a sentence is in usual words, all proved, and about one row. How two rows bear on
    each other, such as who beat whom, is more than one report can show."""
    passage = report.judgement.passage
    picks = {own.picks for *_, one in spans for own in fields_in(parse(one.expression))}
    clauses = [clause for clause in passage.clauses if start < clause.end and clause.start < end]
    unchecked = (
        one
        for one in report.judgement.findings
        if one.verdict != "proved" and start <= one.start < end
    )
    words = (w for w in WORD.finditer(report.text, start, end) if passage.is_free(*w.span()))
    is_usual = all(
        seen[stem(word[0])] > 2 and not (word.start() > start and word[0][0].isupper())
        for word in words
    )
    names_itself = bool(clauses[0].names) and not any(
        c.cue("elsewhere", "former", "latter") for c in clauses
    )
    return len(picks) == 1 and is_usual and names_itself and not any(unchecked)


class _Traits:
    """What tables of one type may differ in, and which of it a wording may depend on."""

    def __init__(self, wordings: Sequence[_Wording], expected: Sequence[str]) -> None:
        self._expected = expected
        self._sheets = sheets = [sheet for wording in wordings for sheet in wording.sheets]
        self._fields = list(dict.fromkeys(name for sheet in sheets for name in sheet.columns))
        numbers = list(dict.fromkeys(column.name for sheet in sheets for column in sheet.numbers))
        self._totals = {name: call("total", Field(name)) for name in numbers[:_MOST_COLUMNS]}
        self._counts: dict[Expression, int] = {}
        self._twins = [
            both for both in combinations(self._totals.values(), 2) if self._are_twins(*both)
        ]
        fields = (
            own for wording in wordings for one in wording.expressions for own in fields_in(one)
        )
        ranks = {p for own in fields for p in own.picks if isinstance(p, Call) and p.name == "most"}
        self._ties = [Call("tie", rank.arguments) for rank in sorted(ranks, key=str)][
            :_MOST_COLUMNS
        ]
        self._by_word = self._categories(wordings)

    def _are_twins(self, one: Expression, other: Expression) -> bool:
        """Two columns that are often equal, and at values too large for chance."""
        equal = [sheet for sheet in self._sheets[:300] if holds(call("=", one, other), sheet)]
        is_large = any(holds(call(">=", one, 20), sheet) for sheet in equal)
        return is_large and len(equal) >= 0.1 * len(self._sheets[:300])

    def _is_significant(self, trait: Expression, uses: int) -> bool:
        if uses < 3:
            return False
        if trait not in self._counts:
            self._counts[trait] = sum(holds(trait, sheet) for sheet in self._sheets)
        return chance(uses, self._counts[trait], len(self._sheets)) < _CHANCE

    def _categories(self, wordings: Sequence[_Wording]) -> dict[str, list[Expression]]:
        """For each word, the few categories with which alone it is used."""
        cells: dict[str, Counter[str]] = defaultdict(Counter)
        for sheet in self._sheets:
            for column in sheet.texts:
                cells[column.name].update(list(column.rows_of)[:2])
        closed = [
            name
            for name, own in cells.items()
            if 1 < len(own) <= _MOST_CATEGORIES and min(own.values()) > 2
        ]
        uses: dict[str, list[Sheet]] = defaultdict(list)
        for wording in wordings:
            for word in wording.words:
                uses[word] += wording.sheets
        found: dict[str, list[Expression]] = defaultdict(list)
        for word, own in uses.items():
            for name in sorted(cells.keys() - closed) if 2 < len(own) < len(self._sheets) else ():
                # However few the reports: the word and one cell never stand without each other.
                used = {evaluate(Field(name), sheet) for sheet in own}
                is_alone = len(used) == 1 and cells[name][str(min(used, key=str))] == len(own)
                if is_alone and 1 < len(cells[name]) <= _MOST_CATEGORIES:
                    found[word].append(one_of(name, tuple(map(str, used))))
            for name in closed:
                used = {evaluate(Field(name), sheet) for sheet in own}
                if None not in used and len(used) < len(cells[name]):
                    share = sum(cells[name][str(cell)] for cell in used)
                    if chance(len(own), share, cells[name].total()) < 2 * _CHANCE - len(
                        cells[name]
                    ):
                        found[word].append(one_of(name, tuple(sorted(map(str, used)))))
        return found

    def conditions(self, wording: _Wording) -> tuple[list[Expression], list[Expression]]:
        """Those that its words claim or its silence implies, and those on the table's shape."""
        sheets, expressions = wording.sheets, wording.expressions
        given = sorted({name for one in expressions for name in names_in(one)})

        def shared(traits: Iterable[Expression]) -> list[Expression]:
            return [one for one in traits if all(holds(one, sheet) for sheet in sheets)]

        special = [*wording.claims]
        special += shared(
            [call("=", total, 0) for name, total in self._totals.items() if name not in given]
        )
        special += shared([call(sign, *both) for both in self._twins for sign in "=><"])
        special += shared([*self._ties, *(call("missing", Field(name)) for name in given)])
        general = shared(self._shape(wording))
        # A field that reports give, and that has no slot here, is given in words of its own.
        for name in (own for own in self._expected if own not in given):
            cells = {evaluate(Field(name), sheet) for sheet in sheets}
            if all(isinstance(cell, str) for cell in cells):
                general.append(one_of(name, tuple(sorted(map(str, cells)))))
        general += shared(
            [call("=", call("count", Field(name)), 0) for name in self._fields if name not in given]
        )
        general += shared(
            [call(">", one, 0) for one in expressions if isinstance(one, Call) and one.name == "-"]
        )
        amounts = (
            one
            for one in dict.fromkeys(expressions)
            if isinstance(evaluate(one, sheets[0]), Quantity) and re.match(r"count|total", str(one))
        )
        usual = [*(call(">", one, 0) for one in amounts), *(call("not", tie) for tie in self._ties)]
        general += [one for one in shared(usual) if self._is_significant(one, len(sheets))]
        general += [one for word in sorted(wording.words) for one in self._by_word.get(word, ())]
        return special, general

    def _shape(self, wording: _Wording) -> Iterator[Expression]:
        """A wording for one row is not for several, and a list of two is not for three."""
        first = wording.sheets[0]
        yield from (call("=", _ROWS, 1), call(">", _ROWS, 1))
        fields = [own for one in wording.expressions for own in fields_in(one)]
        for own in fields:
            is_name = own.name in first.columns and first.columns[own.name].is_text
            if own.picks in [(place,) for place in range(2, 9)] or (
                is_name and own.picks == ("last",)
            ):
                yield call("=", _ROWS, len(first.rows))
                yield from [call("=", call("distinct", Field(own.name)), _ROWS)] * is_name
        for column in first.texts if len(first.rows) > 1 else ():
            names = call("=", call("distinct", Field(column.name)), len(column.rows_of))
            if (
                len(column.rows_of) > 1
                and all(holds(names, sheet) for sheet in wording.sheets)
                and self._is_significant(names, len(wording.sheets))
            ):
                yield names
