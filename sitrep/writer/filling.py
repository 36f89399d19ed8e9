"""Fills a template from a table, and keeps of its further sentences those that are borne out."""

from dataclasses import replace

from sitrep.checker.checker import Checker
from sitrep.facts.report import DOUBTED, Report
from sitrep.facts.sheet import Sheet
from sitrep.writer.additions import Addition
from sitrep.writer.counters import Counters
from sitrep.writer.slots import Part, names_of, realize
from sitrep.writer.templates import Template


def filled(template: Template, sheet: Sheet, counters: Counters, checker: Checker) -> Report:
    """A sentence that the checker doubts gives way to its next alternative. If it has none, a
    note says that it is left out. Part of a sentence is never left out, so its doubt stays."""
    words = checker.lexicon.of(sheet.table.report_type).cell_words
    counters = {**counters, **{names_of(field): own for field, own in words.items()}}
    pending = [
        ((one, parts) for one in alternatives if (parts := one.said_of(sheet, counters)))
        for alternatives in template.additions
    ]
    chosen = [next(alternatives, None) for alternatives in pending]
    notes: list[str] = []
    while True:
        parts = [*template.parts, *(part for one in chosen if one for part in one[1])]
        report = checker.checked(realize(parts, sheet, counters), sheet)
        doubt = next((one for one in report.statements if one.verdict in DOUBTED), None)
        at = _owner(doubt.start, template, chosen, sheet, counters) if doubt else None
        if doubt is None or at is None or not (dropped := chosen[at]):
            return replace(report, notes=tuple(notes), written_by="template")
        chosen[at] = next(pending[at], None)
        if not chosen[at]:
            before = [*template.parts, *(part for one in chosen[:at] if one for part in one[1])]
            if not (_ends_sentence(before) and _ends_sentence(dropped[1])):
                return replace(report, written_by="template")
            notes.append(f"The sentence at {dropped[0].origin} is left out: the checker doubts it.")


def _ends_sentence(parts: list[Part]) -> bool:
    return not parts or (
        isinstance(parts[-1], str) and parts[-1].rstrip().endswith((".", "!", "?"))
    )


def _owner(
    position: int,
    template: Template,
    chosen: list[tuple[Addition, list[Part]] | None],
    sheet: Sheet,
    counters: Counters,
) -> int | None:
    """Which of the additions has this place of the text. None for the template's own text."""
    parts, owner = list(template.parts), None
    for at, one in enumerate(chosen):
        if one and position >= len(realize(parts, sheet, counters).text):
            parts, owner = parts + one[1], at
    return owner
