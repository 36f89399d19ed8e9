"""A report with references in place of its values, and the realizer that fills them in."""

from collections.abc import Iterable
from typing import NamedTuple

from sitrep.table import Table
from sitrep.text.particles import agree, leading_particle
from sitrep.writer.references import Reference
from sitrep.writer.report import Flag, Report, Value

GAP = "[?]"


class Slot(NamedTuple):
    """A reference in running text. It carries the space before it, as a word piece does."""

    reference: Reference
    spaced: bool


class Particle(NamedTuple):
    name: str


Part = str | Slot | Particle


def make_template(text: str, spans: Iterable[tuple[int, int, Reference]]) -> list[Part]:
    """Replace each `(start, end, reference)` of `text`, and the particle that follows it."""
    text = " " + text
    parts: list[Part] = []
    position = 0
    for start, end, reference in spans:
        if start + 1 < position:
            parts.pop()  # what looked like a particle opens this value
            position = start + 1
        before = text[position : start + 1]
        parts += [before.removesuffix(" "), Slot(reference, before.endswith(" "))]
        position = end + 1
        if particle := leading_particle(text[position:]):
            parts.append(Particle(particle[0]))
            position += particle[1]
    return [part for part in (*parts, text[position:]) if part]


def realize(template: Iterable[Part], table: Table) -> Report:
    text = ""
    values: list[Value] = []
    flags = []
    for part in template:
        if isinstance(part, Slot):
            text += " " if part.spaced and text else ""
            if value := part.reference.value(table, len(text)):
                values.append(value)
                text += value.text
            else:
                text += GAP
                message = f"{GAP} stands for a value of {part.reference.field} that is not there."
                flags.append(Flag("missing_cell", message))
        elif isinstance(part, Particle):
            text += agree(text, part.name)
        else:
            text += part if text else part.lstrip()
    return Report(text.rstrip(), tuple(values), tuple(flags))
