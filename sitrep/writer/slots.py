"""A report with expressions in place of its values, and the realizer that fills them in."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import NamedTuple

from sitrep.facts.data import Quantity
from sitrep.facts.evaluation import evaluate
from sitrep.facts.expressions import fields_in
from sitrep.facts.forms import plain, spell
from sitrep.facts.origins import traced
from sitrep.facts.report import Flag, Report, Value
from sitrep.facts.sheet import Sheet
from sitrep.facts.syntax import parse
from sitrep.text.particles import agree, leading_particle, with_article
from sitrep.writer.counters import Counters, counter_for
from sitrep.writer.references import Reference

GAP = "[?]"
COUNTER = "counter"
NAME = "name"  # the lexicon's word for a cell, or else the cell
WORD = "word "  # before a word that stands only where the expression, its condition, holds


def names_of(field: str) -> str:
    """Where a field's names stand among the counters. No header has a line break."""
    return f"{NAME}\n{field}"


class Formula(NamedTuple):
    """An expression in a form. Beside those of `sitrep.facts.forms`, there are COUNTER, NAME
    and WORD."""

    expression: str
    form: str

    @property
    def word(self) -> str:
        return self.form.removeprefix(WORD) if self.form.startswith(WORD) else ""

    @property
    def field(self) -> str:
        return next((field.name for field in fields_in(parse(self.expression))), "")

    @property
    def is_value(self) -> bool:
        return not self.word and self.form not in (COUNTER, "hemisphere")

    def text(self, sheet: Sheet, counters: Counters) -> str | None:
        """None where the table does not bear it out."""
        datum = evaluate(parse(self.expression), sheet)
        if datum is None or self.word:
            return self.word if datum is True else None
        if self.form == COUNTER:
            return counter_for(plain(datum), counters.get(self.field, {}))
        if self.form == NAME:
            return counters.get(names_of(self.field), {}).get(plain(datum), plain(datum))
        text = spell(datum, self.form)
        if text and isinstance(datum, Quantity) and "rounded" in self.form:
            return None if datum.number and not text.strip("-0.") else text  # 400 m is not 0 km
        return text


class Slot(NamedTuple):
    """A formula in running text. It carries the space before it, as a word piece does."""

    reference: Formula | Reference
    spaced: bool


class Particle(NamedTuple):
    name: str


Part = str | Slot | Particle
Span = tuple[int, int, Formula]


def make_parts(text: str, spans: Iterable[Span]) -> list[Part]:
    """Replace each `(start, end, formula)` of `text`, and the particle that follows it."""
    text = " " + text
    parts: list[Part] = []
    position = 0
    for start, end, formula in spans:
        if start + 1 < position:
            parts.pop()  # what looked like a particle opens this value
            position = start + 1
        before = text[position : start + 1]
        parts += [before.removesuffix(" "), Slot(formula, before.endswith(" "))]
        position = end + 1
        if particle := leading_particle(text[position:]):
            parts.append(Particle(particle[0]))
            position += particle[1]
    return [part for part in (*parts, text[position:]) if part]


def fill(slot: Slot, sheet: Sheet, counters: Counters) -> str | None:
    if isinstance(slot.reference, Formula):
        return slot.reference.text(sheet, counters)
    value = slot.reference.value(sheet.table)
    return value.text if value else None


def realize(parts: Iterable[Part], sheet: Sheet, counters: Mapping[str, dict[str, str]]) -> Report:
    text = ""
    values: list[Value] = []
    flags = []
    for part in parts:
        if isinstance(part, Slot):
            own, filled = part.reference, fill(part, sheet, counters)
            text += " " if part.spaced and text and filled != "" else ""
            if filled and isinstance(own, Formula) and own.is_value:
                text = with_article(text, filled)
            if filled is None:
                message = f"{GAP} stands for a value of {own.field} that is not there."
                flags.append(Flag("missing_cell", message))
            elif isinstance(own, Reference):
                values += filter(None, [own.value(sheet.table, len(text))])
            elif own.is_value:
                values.append(traced(filled, len(text), parse(own.expression), own.form, sheet))
            text += GAP if filled is None else filled
        elif isinstance(part, Particle):
            text += agree(text, part.name)
        else:
            text += part if text else part.lstrip()
    return _without_glued(Report(text.rstrip(), tuple(values), tuple(flags)))


def _without_glued(report: Report) -> Report:
    """A value to which the model has glued a digit is that value no longer."""
    text = report.text

    def is_whole(value: Value) -> bool:
        edges = (text[max(0, at - 1) : at + 1] for at in (value.start, value.end))
        return not any(len(edge) == 2 and edge.isdigit() for edge in edges)

    return replace(report, values=tuple(filter(is_whole, report.values)))
