"""Templates: reports with expressions for values, each valid where its conditions hold. They are
kept as text that a person can edit; `docs/templates.md` describes it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from unicodedata import normalize

from sitrep.facts.evaluation import holds
from sitrep.facts.expressions import Expression, Field, is_condition, names_in
from sitrep.facts.forms import is_form
from sitrep.facts.sheet import Sheet
from sitrep.facts.syntax import QUOTED, parse
from sitrep.interface.errors import InputError
from sitrep.text.particles import agree
from sitrep.writer.additions import CLOSES, OPENS, Addition, is_filled
from sitrep.writer.counters import Counters
from sitrep.writer.slots import COUNTER, NAME, Formula, Part, Particle, Slot, Span, make_parts

MAX_CHARACTERS = 2_000_000

_BRACES = re.compile(rf"\{{\{{|\}}\}}|\{{((?:{QUOTED}|[^{{}}|\"`])+)(?:\|([^{{}}]*))?\}}|[{{}}]")
_ENTRY = re.compile(rf"\s*({QUOTED}|[^=,]+?)\s*=\s*([^,\s]*)\s*(?:,|$)")
_OPENS_LIKE_SYNTAX = re.compile(r"[\[#\\]|(?:when|counter|\+) |starter$")
_MARKS_OR_BRACES = re.compile(rf"{_BRACES.pattern}|\[\[|\]\]")
_ADDITION = re.compile(
    rf"[+|] +(?:(?=(?:for|if) )(?:for (?P<each>(?:{QUOTED}|[^:\"`])+?) *)?"
    rf"(?:(?<= )if (?P<condition>(?:{QUOTED}|[^:\"`])+))?: *|(?!(?:for|if) ))(?P<text>.+)"
)


@dataclass(frozen=True)
class Template:
    """`origin` is its file and line, or for a learned one how many reports it stands for.
    Of each of `additions`, the first alternative that suits the table is said."""

    parts: tuple[Part, ...]
    conditions: tuple[Expression, ...] = ()
    origin: str = ""
    additions: tuple[tuple[Addition, ...], ...] = ()

    def fits(self, sheet: Sheet, counters: Counters) -> bool:
        is_apt = all(holds(one, sheet) for one in self.conditions)
        return is_apt and is_filled(self.parts, sheet, counters)

    @property
    def fields(self) -> set[str]:
        further = [one for alternatives in self.additions for one in alternatives]
        parts = (*self.parts, *(part for one in further for part in one.parts))
        formulas = (part.reference for part in parts if isinstance(part, Slot))
        own = [parse(one.expression) for one in formulas if isinstance(one, Formula)]
        own += [picker for one in further for picker in (one.condition, one.each) if picker]
        return {name for one in (*own, *self.conditions) for name in names_in(one)}


@dataclass
class Book:
    """One type's templates, in the order in which they are tried. A `starter` gives way to
    whatever is learned from people's reports."""

    templates: list[Template] = field(default_factory=list)
    counters: dict[str, dict[str, str]] = field(default_factory=dict)
    starter: bool = False


def as_text(report_type: str, book: Book) -> str:
    lines = [f"[{report_type}]"]
    for name, own in book.counters.items():
        entries = (f"{_quoted(cell)} = {counter}" for cell, counter in sorted(own.items()))
        lines.append(f"counter {name}: {', '.join(entries)}")
    for template in book.templates:
        lines += ["", *[f"# {template.origin}"] * bool(template.origin)]
        lines += [f"when {condition}" for condition in template.conditions]
        for line in filter(
            str.strip, "".join(map(_part_as_text, template.parts)).strip().splitlines()
        ):
            lines.append("\\" + line if _OPENS_LIKE_SYNTAX.match(line) else line)
    return "\n".join(lines) + "\n"


def _quoted(cell: str) -> str:
    cell = " ".join(cell.split())
    return '"' + cell.replace('"', '""') + '"' if re.search('[=,"`]', cell) else cell


def _part_as_text(part: Part) -> str:
    if isinstance(part, str):
        return part.replace("{", "{{").replace("}", "}}")
    if isinstance(part, Particle):
        return agree("가", part.name)
    expression, form = part.reference[:2]
    return f"{' ' * part.spaced}{{{expression}{' | ' * bool(form)}{form}}}"


def read_templates(text: str, name: str = "templates") -> dict[str, Book]:
    """Each type's book. A mistake is refused with its line."""
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"{name} is longer than {MAX_CHARACTERS:,} characters.")
    books: dict[str, Book] = {}
    book: Book | None = None
    draft = _Draft()
    for number, line in enumerate(
        [*map(str.strip, normalize("NFC", text).split("\n")), ""], start=1
    ):
        origin = f"{name}, line {number}"
        try:
            if not line or line[0] == "[" or (draft.origin and line.startswith("when ")):
                if draft.conditions and not draft.origin:
                    raise InputError("The conditions above have no text. Put it right below them.")
                if book is not None and draft.origin:
                    book.templates.append(draft.finished())
                draft = _Draft()
            if not line or line[0] == "#":
                continue
            if line[0] == "[":
                if not line.endswith("]") or len(line) < 3:
                    raise InputError(
                        "Write a report type as [TYPE], and \\[ to open a text with [."
                    )
                book = books.setdefault(line[1:-1].strip(), Book())
            elif book is None:
                raise InputError("Name the report type first, on a line such as [report].")
            elif line == "starter":
                book.starter = True
            elif line.startswith("counter "):
                book.counters.update([_counter(line)])
            elif line.startswith("when "):
                draft.conditions.append(_condition(line.removeprefix("when ")))
            else:
                draft.add(line, origin)
        except InputError as error:
            raise InputError(f"{origin}: {error}") from error
    return books


@dataclass
class _Draft:
    """A template while its lines are read. `origin` is that of its first text."""

    conditions: list[Expression] = field(default_factory=list)
    lines: list[str] = field(default_factory=list)
    additions: list[list[Addition]] = field(default_factory=list)
    origin: str = ""

    def add(self, line: str, origin: str) -> None:
        self.origin = self.origin or origin
        if line.startswith("+ "):
            self.additions.append([])
        elif not self.additions:
            _parts(line)
            self.lines.append(line.removeprefix("\\"))
            return
        elif not line.startswith("| "):
            raise InputError("Below a line with +, each line opens with + or |.")
        self.additions[-1].append(replace(_addition(line), origin=origin))

    def finished(self) -> Template:
        parts = _parts("\n".join(self.lines)) if self.lines else ()
        additions = tuple(map(tuple, self.additions))
        return Template(tuple(parts), tuple(self.conditions), self.origin, additions)


def _addition(line: str) -> Addition:
    if not (found := _ADDITION.fullmatch(line)):
        raise InputError("Write + TEXT, + if CONDITION: TEXT or + for FIELD: TEXT.")
    each = parse(found["each"]) if found["each"] else None
    if not isinstance(each, Field | None):
        raise InputError(f"{each} is no field. Repeat for a field, or for rows.")
    parts = _parts(found["text"].removeprefix("\\"), _MARKS_OR_BRACES if each else _BRACES)
    slots = (part.reference for part in parts if isinstance(part, Slot))
    if [one for one in slots if one in (OPENS, CLOSES)] not in ([], [OPENS, CLOSES]):
        raise InputError("Put one [[ before what is repeated, and one ]] after it.")
    condition = _condition(found["condition"]) if found["condition"] else None
    return Addition(tuple(parts), condition, each)


def _condition(text: str) -> Expression:
    if not is_condition(condition := parse(text)):
        raise InputError(f"{text} is no condition. Compare it, as in {text} > 0.")
    return condition


def _counter(line: str) -> tuple[str, dict[str, str]]:
    name, _, listed = line.removeprefix("counter ").partition(": ")
    entries = list(_ENTRY.finditer(listed))
    if not entries or sum(len(entry[0]) for entry in entries) != len(listed):
        raise InputError("Write counters as: counter FIELD: CELL = COUNTER, CELL = COUNTER")
    cells = (e[1][1:-1].replace('""', '"') if e[1][0] == '"' else e[1] for e in entries)
    return name.strip(), dict(zip(cells, (entry[2] for entry in entries), strict=True))


def _parts(line: str, signs: re.Pattern[str] = _BRACES) -> list[Part]:
    text, at = "", 0
    spans: list[Span] = []
    for found in signs.finditer(line):
        text, at = text + line[at : found.start()], found.end()
        if len(found[0]) == 1:
            raise InputError(
                f"A {found[0]} is not matched. Write {found[0] * 2} for the sign itself."
            )
        if found[0] in (OPENS.form, CLOSES.form):
            spans.append((len(text), len(text) + 1, OPENS if found[0] == OPENS.form else CLOSES))
            text += "_"
            continue
        if found[1] is None:
            text += found[0][0]
            continue
        expression, form = parse(found[1]), " | ".join(map(str.strip, (found[2] or "").split("|")))
        if form not in (COUNTER, NAME) and not is_form(form):
            raise InputError(f"There is no form named {form}. docs/expressions.md lists them.")
        if is_condition(expression):
            raise InputError(f"{expression} is a condition. Put it on a line above, after when.")
        spans.append((len(text), len(text) + 1, Formula(str(expression), form)))
        text += "_"
    return make_parts(text + line[at:], spans)


def fitting(books: Sequence[Book], sheet: Sheet) -> Iterator[tuple[Template, Counters]]:
    for book in books:
        yield from (
            (one, book.counters) for one in book.templates if one.fits(sheet, book.counters)
        )
