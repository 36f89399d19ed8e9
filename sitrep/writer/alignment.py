"""Finds the expression behind each value of a report: the simplest that holds wherever the words
around the value are used."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from sitrep.checker.claims import GRADES
from sitrep.checker.judging import Judgement
from sitrep.checker.names import Name
from sitrep.checker.picks import Picks
from sitrep.facts.evaluation import evaluate, holds, rows_of
from sitrep.facts.expressions import Call, Expression, Field, call, fields_in, is_condition
from sitrep.facts.forms import CODE, forms_like, spell
from sitrep.facts.scanner import Mention
from sitrep.writer.candidates import Pool, generalized
from sitrep.writer.counters import deciding_field
from sitrep.writer.slots import COUNTER, WORD, Formula, Span

# A longer report is free prose: it is learned, or left out, sentence by sentence.
MOST_SENTENCES = 4

_ALWAYS = 0.95
# Rules of words that claim something of the table. Unproved, they may be false of the next one.
_CLAIMS = (
    *("cause", "only", "most", "least", "more", "less", "rise", "fall", "foreign", "extreme"),
    *("order", "ordinal", "together", "switch", "condition", *GRADES),
)
_NAME_FORMS = ("", "lower case", "last word", "first word", "part 1", "part 2")
_KINDS = {"time": ("time",), "position": ("latitude", "longitude"), "direction": ("heading",)}
_KINDS |= dict.fromkeys(("date", "weekday"), ("date", "time"))
_KINDS |= dict.fromkeys(("number", "duration"), ("number", "heading", "latitude", "longitude"))


@dataclass(eq=False)
class _Place:
    """`options` are the expressions that give its text, each with the forms in which it does.
    One that the checker has proved is `sure`. `repeats` counts the reports that have this very text
    in these surroundings, where none has another."""

    start: int
    end: int
    mention: Mention | None = None
    options: dict[Expression, list[str]] = field(default_factory=dict)
    contexts: tuple[str, ...] = ()
    text: str = ""
    repeats: int = 0
    sure: bool = False
    chosen: Expression | None = None


@dataclass(eq=False)
class Aligned:
    """A report with a formula for each value. `doubtful` are the spans that it cannot vouch for."""

    judgement: Judgement
    spans: list[Span] = field(default_factory=list)
    doubtful: list[tuple[int, int]] = field(default_factory=list)
    places: list[_Place] = field(default_factory=list)
    named: dict[tuple[str, str], Picks | None] = field(default_factory=dict)

    @property
    def text(self) -> str:
        return self.judgement.passage.text


def align(judged: Sequence[Judgement]) -> tuple[list[Aligned], dict[str, dict[str, str]]]:
    """The reports of one type, and its counters. Names go first, then times, since each picks
    the rows of what follows."""
    pool = Pool(list({id(one.passage.sheet): one.passage.sheet for one in judged}.values()))
    reports = [Aligned(one) for one in judged]
    masks = {report: _masked(report) for report in reports}
    for find in (_names, _times, _numbers):
        found = [(report, place) for report in reports for place in find(report, pool)]
        for report, place in found:
            before, after = masks[report][: place.start], masks[report][place.end :]
            before, after = (re.sub(r"\0+", "\0", own) for own in (before[-40:], after[:40]))
            kind = place.mention.kind if place.mention else "name"
            kind += " among rows" * (len(report.judgement.passage.sheet.rows) > 1)
            place.text = report.text[place.start : place.end]
            place.contexts = (
                f"{kind} {before[-4:]}<",
                f"{kind} >{after[:4]}",
                f"{kind} {before[-6:]}<>{after[:10]}",
            )
        _choose(found)
    _bind_categories(reports)
    _choose_forms(reports)
    counters = _counters(reports, {})
    for report in reports:
        report.spans = _apart([*report.spans, *_words(report)])
    return reports, counters


def _masked(report: Aligned) -> str:
    passage, letters = report.judgement.passage, list(report.text)
    values = [(one.start, one.end) for clause in passage.clauses for one in clause.values]
    for start, end in values + [(name.start, name.end) for name in passage.names]:
        letters[start:end] = "\0" * (end - start)
    return "".join(letters)


def _offer(place: _Place, report: Aligned, expressions: Iterable[Expression | None]) -> None:
    sheet, said = report.judgement.passage.sheet, report.text[place.start : place.end]
    for expression in expressions:
        if expression is None or (datum := evaluate(expression, sheet)) is None:
            continue
        forms = forms_like(place.mention, datum) if place.mention else _NAME_FORMS
        if own := [form for form in dict.fromkeys(forms) if spell(datum, form) == said]:
            place.options.setdefault(expression, own)
        elif not place.mention and isinstance(datum, str) and datum.lower() == said.lower():
            place.options.setdefault(expression, [""])


def _names(report: Aligned, pool: Pool) -> Iterator[_Place]:
    passage = report.judgement.passage
    for name in (*passage.names, *passage.qualifiers):
        if not name.foreign:
            place = _Place(name.start, name.end, sure=True)
            _offer(
                place,
                report,
                _ranked(report, name, pool) or pool.cells(list(name.cells), passage.sheet),
            )
            yield place


def _ranked(report: Aligned, name: Name, pool: Pool) -> list[Expression]:
    """What the checker has proved of a name that is said to have most or least."""
    for one in report.judgement.findings:
        if (one.rule, one.verdict, one.about) == (
            "extreme",
            "proved",
            "name",
        ) and one.start <= name.start < one.end:
            assert one.expression is not None
            leaders = next(fields_in(one.expression))
            if len(leaders.picks) == 1 and isinstance(rank := leaders.picks[0], Call):
                rank = pool.ranking(
                    rank.name, rank.arguments[0], leaders.name, report.judgement.passage.sheet
                )
                return [Field(leaders.name, (rank, *tied)) for tied in ((), (1,), (2,), (3,), (4,))]
    return []


def _times(report: Aligned, pool: Pool) -> Iterator[_Place]:
    return _values(report, pool, ("time", "date", "weekday"))


def _numbers(report: Aligned, pool: Pool) -> Iterator[_Place]:
    return _values(report, pool, ("number", "duration", "position", "direction", "identifier"))


def _values(report: Aligned, pool: Pool, kinds: tuple[str, ...]) -> Iterator[_Place]:
    passage = report.judgement.passage
    sheet, findings = passage.sheet, {one.start: one for one in report.judgement.findings}
    for value in (
        value for clause in passage.clauses for value in clause.values if value.kind in kinds
    ):
        place, finding = _Place(value.start, value.end, value), findings.get(value.start)
        if value.kind == "identifier":
            place.mention = None
            _offer(place, report, pool.cells([column.name for column in sheet.texts], sheet))
        elif finding and finding.verdict == "proved" and (proof := finding.expression):
            _offer(place, report, [generalized(proof, report.named, sheet)])
            # A cell that no name picks may be the first, the last, or that of the row with most.
            if isinstance(proof, Field) and not (
                place.options and any(isinstance(p, Call) for p in proof.picks)
            ):
                _offer(place, report, pool.cells([proof.name], sheet))
            place.sure = bool(place.options)
        if not place.options and not value.article:
            fields = [column.name for column in sheet.having(*_KINDS.get(value.kind, ()))]
            _offer(place, report, pool.cells(fields[:8], sheet))
            _offer(
                place,
                report,
                pool.computed(sheet)
                if value.kind in ("number", "duration") and len(fields) <= 8
                else (),
            )
        if (
            place.options
            or value.kind == "number"
            or not (parts := list(_digit_runs(report, value)))
        ):
            yield place
        else:
            yield from parts


def _digit_runs(report: Aligned, value: Mention) -> Iterator[_Place]:
    """The parts of a date or a time that each fill a cell."""
    sheet = report.judgement.passage.sheet
    for run in CODE.finditer(report.text, value.start, value.end):
        place = _Place(*run.span())
        _offer(place, report, (Field(name) for name in sheet.columns))
        yield place


def _choose(found: Sequence[tuple[Aligned, _Place]]) -> None:
    seen: Counter[str] = Counter()
    held: dict[str, Counter[Expression | str]] = defaultdict(Counter)
    for _, place in found:
        seen.update(place.contexts)
        for context in place.contexts:
            held[context].update([*place.options, place.text])
    for report, place in found:
        recurring = [context for context in place.contexts if seen[context] > 1]
        rates = {
            one: sum(held[context][one] / seen[context] for context in recurring)
            for one in (*place.options, place.text)
        }
        # max keeps the first of equals, and options come simplest first.
        best = max(place.options, key=rates.__getitem__, default=None)
        fixed = [seen[c] for c in place.contexts if seen[c] > 2 and held[c][place.text] == seen[c]]
        place.repeats = max(fixed) if len(fixed) > 1 else 0
        is_word = place.repeats and (best is None or rates[place.text] > rates[best])
        place.chosen = None if is_word or best is None else _safest(best, place, report)
        always = best is not None and recurring and rates[best] > _ALWAYS * len(recurring)
        if not is_word and (best is None or not (place.sure or always)):
            report.doubtful.append((place.start, place.end))
        report.places.append(place)
        _remember(report, place)


def _safest(best: Expression, place: _Place, report: Aligned) -> Expression:
    """A row's place in the file says least. Where all rows agree, the cell that they share is
    meant, and where rows have times, the first or last."""
    sheet = report.judgement.passage.sheet
    if not isinstance(best, Field) or len(best.picks) != 1 or len(set(sheet.clock or ())) < 2:
        return best
    safer: list[Picks] = []
    if place.mention and place.mention.kind == "number" and not isinstance(best.picks[0], Call):
        safer += [(), ("filled",)] * (best.picks != ("filled",))
    if best.picks[0] in (1, len(sheet.rows)):
        safer += [("first",), ("last",)]
    _offer(place, report, (Field(best.name, picks) for picks in safer))
    return next((own for picks in safer if (own := Field(best.name, picks)) in place.options), best)


def _remember(report: Aligned, place: _Place) -> None:
    """Note what picks the place's row, for the values that its name selects."""
    sheet, own = report.judgement.passage.sheet, place.chosen
    if own is None and place.repeats and not place.mention:
        fields = (name for name, column in sheet.columns.items() if place.text in column.rows_of)
        report.named |= {(name, place.text): None for name in fields}
    elif isinstance(own, Field) and own.name in sheet.columns and (rows := rows_of(own, sheet)):
        report.named.setdefault((own.name, sheet.columns[own.name].cells[rows[0]]), own.picks)


def _bind_categories(reports: Sequence[Aligned]) -> None:
    """Words that go with one common cell alone, as in 매복 중이던, may not suit another. There the
    cell stays a word, with its condition; and so it does everywhere, if that is the rule."""
    uses = defaultdict(list)
    for report in reports:
        for place in report.places:
            if not place.mention and isinstance(place.chosen, Field):
                uses[place.chosen].append((report, place))
    for chosen, own in uses.items():
        counts = Counter(place.text for _, place in own)
        shares = {text: count / len(own) for text, count in counts.items()}
        bound = {p for _, p in own if shares[p.text] > 0.1 and shares[p.text] ** p.repeats < 0.02}
        for report, place in own:
            if place in bound or len(bound) > 0.6 * len(own):
                cell = str(evaluate(chosen, report.judgement.passage.sheet))
                formula = Formula(str(call("=", chosen, cell)), WORD + place.text)
                report.spans.append((place.start, place.end, formula))
                place.chosen = None


def _choose_forms(reports: Sequence[Aligned]) -> None:
    """Of the forms that give a value, the one that most of its field's values are written in."""
    places = [(r, p, p.chosen) for r in reports for p in r.places if p.chosen is not None]
    votes: dict[str, Counter[str]] = defaultdict(Counter)
    for _, place, chosen in places:
        votes[_first_field(chosen)].update(place.options[chosen])
    for report, place, chosen in places:
        form = max(place.options[chosen], key=votes[_first_field(chosen)].__getitem__)
        report.spans.append((place.start, place.end, Formula(str(chosen), form)))
        if (own := place.mention) and own.kind == "position" and own.lead < own.start:
            side = report.text[own.lead : own.start].rstrip()
            report.spans.append(
                (own.lead, own.lead + len(side), Formula(str(chosen), "hemisphere"))
            )


def _first_field(expression: Expression) -> str:
    return next((own.name for own in fields_in(expression)), "")


def borrow_counters(
    reports: Sequence[Aligned], known: Mapping[str, str]
) -> dict[str, dict[str, str]]:
    """The counters of a type whose own reports are too few to show what they depend on."""
    counters = _counters(reports, known)
    for report in reports:
        report.spans = _apart(report.spans)
    return counters


def _counters(reports: Sequence[Aligned], known: Mapping[str, str]) -> dict[str, dict[str, str]]:
    """Give a slot to each counter that depends on a cell of its row."""
    uses = defaultdict(list)
    for report in reports:
        sheet = report.judgement.passage.sheet
        for place in report.places:
            own, chosen = place.mention, place.chosen
            if own and chosen and own.kind == "number" and (suffix := _suffix(report.text, own)):
                if own.unit and getattr(evaluate(chosen, sheet), "unit", ""):
                    continue  # the choice between m and km goes with the form, not with a name
                rows = rows_of(chosen, sheet)
                named = [name for name in report.judgement.passage.names if name.start < own.start]
                columns = [
                    sheet.columns[f] for name in named[-1:] for f in name.cells if not name.foreign
                ]
                cells = {
                    c.name: c.cells[rows[0]]
                    for c in columns
                    if len({c.cells[r] for r in rows}) == 1
                }
                uses[_first_field(chosen)].append((report, place, chosen, suffix, cells))
    deciding = {
        name: deciding_field([(w[2], cells) for *_, w, cells in own], known)
        for name, own in uses.items()
    }
    counters: dict[str, dict[str, str]] = defaultdict(dict)
    for name, its_uses in uses.items():
        for report, _, chosen, (start, end, said), cells in its_uses:
            if (
                (by := deciding[name]) in cells
                and by
                and counters[by].setdefault(cells[by], said) == said
            ):
                picks = tuple(p for p in next(fields_in(chosen)).picks if p != "filled")
                report.spans.append((start, end, Formula(str(Field(by, picks)), COUNTER)))
    return dict(counters)


def _suffix(text: str, number: Mention) -> tuple[int, int, str] | None:
    word = re.compile(r" ?([^\W\d]+)").match(text, number.end, number.reach)
    is_bare = number.hedge in ("", "about") and word and (number.counter or number.unit)
    return (*word.span(1), word[1]) if word and is_bare and word.end() == number.reach else None


def _words(report: Aligned) -> Iterator[Span]:
    """The words that the checker has proved, each with its condition."""
    sheet = report.judgement.passage.sheet
    for one in report.judgement.findings:
        if (
            one.about == "word"
            and one.verdict == "proved"
            and one.expression
            and is_condition(one.expression)
        ):
            condition = generalized(one.expression, report.named, sheet)
            if condition is not None and holds(condition, sheet):
                yield (
                    one.start,
                    one.end,
                    Formula(str(condition), WORD + report.text[one.start : one.end]),
                )
            else:
                report.doubtful.append((one.start, one.end))
        elif one.verdict != "proved" and one.rule.startswith(_CLAIMS):
            report.doubtful.append((one.start, one.end))


def _apart(spans: Iterable[Span]) -> list[Span]:
    kept: list[Span] = []
    for span in sorted(spans):
        if not kept or kept[-1][1] <= span[0]:
            kept.append(span)
    return kept
