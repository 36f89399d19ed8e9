"""A statement while it is being judged, and the rule that gives its verdict."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from sitrep.checker.clauses import Cue
from sitrep.facts.agreement import agrees
from sitrep.facts.evaluation import evaluate, holds, series
from sitrep.facts.expressions import ROWS, Call, Expression, Field, names_in
from sitrep.facts.forms import plain, respell
from sitrep.facts.report import Ruling
from sitrep.facts.scanner import Mention
from sitrep.facts.sheet import Sheet

MOST_LISTED = 6


@dataclass(slots=True)
class Finding:
    """`about` is `number`, `identifier`, `name`, `direction` or `word`. `rule` says how the
    expression was selected, and `why` what the table gives, where `expected` does not."""

    start: int
    end: int
    verdict: Ruling
    about: str
    rule: str
    expression: Expression | None = None
    expected: str | None = None
    why: str = ""
    mention: Mention | None = None


@dataclass(slots=True)
class Readings:
    """`selected` are the expressions that the clause selects; only they can prove a value. One of
    `possible` that agrees may be meant, or may agree by coincidence."""

    rule: str
    selected: list[Expression] = field(default_factory=list)
    possible: list[Expression] = field(default_factory=list)
    is_given: bool = True  # whether the table should give a value of this kind
    is_sure: bool = True  # False where `selected` can contradict a value, but not prove it


def rule_on(mention: Mention, readings: Readings, sheet: Sheet, quickly: bool = False) -> Finding:
    """`quickly` looks for a proof and nothing else."""
    about = "direction" if mention.kind == "direction" else "number"
    finding = Finding(
        mention.start, mention.end, "unchecked", about, readings.rule, mention=mention
    )
    verdicts: Sequence[tuple[Ruling, list[Expression]]]
    agreed: Ruling = "proved" if readings.is_sure else "unchecked"
    verdicts = (agreed, readings.selected), ("unchecked", readings.possible)
    for verdict, expressions in verdicts:
        for expression in expressions:
            if agrees(mention, evaluate(expression, sheet)):
                finding.verdict, finding.expression = verdict, expression
                return finding
        if quickly:
            return finding
    for expression in readings.selected:
        if (datum := evaluate(expression, sheet)) is not None:
            finding.verdict, finding.expression = "contradicted", expression
            finding.expected = respell(mention, datum)
            return finding
    if readings.selected or readings.is_given:
        finding.verdict, finding.expression = "unsupported", next(iter(readings.selected), None)
    return finding


def rule_on_word(
    start: int, end: int, rule: str, condition: Expression, sheet: Sheet, why: str = ""
) -> Finding:
    verdict: Ruling = "proved" if holds(condition, sheet) else "contradicted"
    if verdict != "proved" and evaluate(condition, sheet) is None:
        verdict = "unsupported"
    return Finding(start, end, verdict, "word", rule, condition, why=why)


def unchecked(cue: Cue) -> Finding:
    return Finding(cue.start, cue.end, "unchecked", "word", cue.name)


def what_it_gives(expression: Expression, sheet: Sheet) -> str:
    """The values that decide a condition, for a message."""
    sides = expression.arguments if isinstance(expression, Call) else (expression,)
    shown = []
    for side in sides:
        if isinstance(side, Call) and side.name in ("not", "and", "or", "=", "<", ">", "missing"):
            shown.append(what_it_gives(side, sheet))
        elif any(names_in(side)) or side == ROWS or isinstance(side, Call):
            datum = evaluate(side, sheet)
            data = (
                [datum] if datum is not None or not isinstance(side, Field) else series(side, sheet)
            )
            listed = ", ".join(
                "a blank" if one is None else plain(one) for one in data[:MOST_LISTED]
            )
            shown.append(f"{side} is {listed or 'not there'}{', …' * (len(data) > MOST_LISTED)}")
    return "; ".join(dict.fromkeys(filter(None, shown)))
