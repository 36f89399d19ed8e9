"""XML records as rows. What is nested gets a dotted name, as in JSON."""

from __future__ import annotations

import codecs
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from sitrep.interface.errors import InputError
from sitrep.reading.decoding import detect_encoding
from sitrep.reading.formats.xml_outline import (
    Element,
    Stream,
    likely_records,
    local_name,
    named_records,
    outline,
    spell,
)
from sitrep.reading.grid import Block, Grid, Header, check_width, gather, no_rows
from sitrep.reading.header import Row
from sitrep.reading.kinds import name_key
from sitrep.reading.source import Source

_DECLARED = re.compile(rb"""\s*<\?xml[^>]*encoding=["']([\w.-]+)""")
_WHICH = "element"  # the column that names each record's element, where there are several


@dataclass(slots=True)
class _Slot:
    """The columns that one element fills. `children` has a slot for each repeat of a child."""

    text: int | None = None
    attributes: dict[str, int] = field(default_factory=dict)
    children: dict[str, list[_Slot]] = field(default_factory=dict)
    record: str = ""
    holds: bool = False
    """Whether records lie below, which share this element's values."""


class _Plan:
    """Which column each element and attribute goes to."""

    def __init__(self, document: Element, records: Sequence[Element], source: Source) -> None:
        self._records = records
        self._holders = {step for record in records for step in record.path[:-1]}
        self._asked = set(map(name_key, source.named_columns))
        self.columns: dict[str, int] = {}
        self.head: dict[str, str] = {}
        self.left_out: list[Element] = []
        self.which = self._column(_WHICH) if len({r.name for r in records}) > 1 else None
        [(tag, root)] = document.children.items()
        self.top = _Slot(children={tag: [self._slot(root, "", root in records)]})

    def _column(self, name: str) -> int:
        check_width(len(self.columns) + 1)
        return self.columns.setdefault(name, len(self.columns))

    def _slot(self, element: Element, name: str, in_rows: bool) -> _Slot:
        """Outside the records, only what differs between them is a column unless it is named."""
        slot = _Slot(holds=element in self._holders)
        if element in self._records:
            slot.record, name, in_rows = element.name, "", True
        in_rows |= slot.holds and element.count > 1

        def place(column: str, first: str) -> int | None:
            if not in_rows:
                self.head[column] = first.strip()
            return self._column(column) if in_rows or name_key(column) in self._asked else None

        prefix = name and name + "."
        if element.text or not (element.has_parts or slot.record):
            slot.text = place(name or element.name, element.text)
        taken = {_WHICH} if slot.record and self.which is not None else set()
        taken |= {element.name} if element.text and not name else set()

        def own(tag: str, mark: str) -> str:
            """Two parts never share a column, as an attribute and a child of one name would."""
            part = local_name(tag)
            while part in taken:
                part = mark + part
            taken.add(part)
            return prefix + part

        names = {tag: own(tag, "_") for tag in element.children}
        for tag, first in element.attributes.items():
            if (column := place(own(tag, "@"), first)) is not None:
                slot.attributes[tag] = column
        for tag, child in element.children.items():
            once = child in self._holders or child in self._records
            if not once and not in_rows and child.most > 1:
                self.left_out.append(child)
                continue
            numbers = ["", *(f".{n}" for n in range(2, 2 if once else min(child.most, 10**4) + 1))]
            slot.children[tag] = [self._slot(child, names[tag] + n, in_rows) for n in numbers]
        return slot

    def comes_late(self) -> bool:
        """Whether a value that records share may follow them in the file."""
        leading = {*self._holders, *self._records}
        return any(
            child not in leading and child.follows & leading
            for holder in self._holders
            if holder.count > 1 or self._asked & set(map(name_key, self.head))
            for child in holder.children.values()
        )


def open_xml(path: Path, sample: bytes, source: Source) -> Grid:
    encoding = source.encoding or _encoding(sample)
    document = outline(path, encoding)
    records = named_records(document, source.record) if source.record else likely_records(document)
    plan = _Plan(document, records, source)
    if not any(record.has_parts or record.text for record in records):
        raise no_rows()
    notes = [f"the rows are the elements {', '.join(map(spell, records))}"]
    if plan.left_out:
        others = ", ".join(f"{spell(other)} ({other.count:,})" for other in plan.left_out[:5])
        notes.append(f"these repeat too, and are not read unless record names one: {others}")

    def blocks() -> Iterator[Block]:
        return gather(_rows(Stream(path, encoding), plan))

    header = Header(tuple(plan.columns))
    return Grid("xml", header, blocks, encoding, notes=tuple(notes), head=plan.head)


def _encoding(sample: bytes) -> str:
    if not (declared := _DECLARED.match(sample)):
        return detect_encoding(sample)
    try:
        name = codecs.lookup(declared[1].decode().lower().replace("windows-949", "cp949")).name
        "a".encode(name)
    except LookupError as error:
        raise InputError(
            f"it declares the unknown encoding {declared[1].decode()}. Set encoding."
        ) from error
    # A declaration that can be read as ASCII is not in UTF-16, whatever it says.
    return {"euc_kr": "cp949", "utf-16": detect_encoding(sample)}.get(name, name)


def _rows(stream: Stream, plan: _Plan) -> Iterator[Row]:
    pieces, late, ignored = stream.pieces, plan.comes_late(), _Slot()
    # Each open element: its slot, the cells that it fills, and how many of each child it has had.
    stack: list[tuple[_Slot, dict[int, str], dict[str, int]]] = [(plan.top, {}, {})]
    found: list[tuple[int, list[dict[int, str]]]] = []
    ready = 0

    def take_text() -> None:
        slot, cells, _ = stack[-1]
        if slot.text is not None:
            cells[slot.text] = cells.get(slot.text, "") + "".join(pieces)
        pieces.clear()

    def start(tag: str, attributes: dict[str, str]) -> None:
        if pieces:
            take_text()
        parent, cells, seen = stack[-1]
        slots = parent.children.get(tag) or [ignored]
        slot = slots[0]
        if len(slots) > 1:
            seen[tag] = seen.get(tag, -1) + 1
            slot = slots[min(seen[tag], len(slots) - 1)]
        if slot.record:
            cells = {} if plan.which is None else {plan.which: slot.record}
            found.append((stream.line, [*(held for _, held, _ in stack), cells]))
        elif slot.holds:
            cells = {}
        for name, column in slot.attributes.items():
            if name in attributes:
                cells[column] = attributes[name]
        stack.append((slot, cells, {}))

    def end(_: str) -> None:
        nonlocal ready
        if pieces:
            take_text()
        slot = stack.pop()[0]
        if len(stack) == 1 if late else slot.record:
            ready = len(found)

    for _ in stream.run(start, end):
        for line, layers in found[:ready]:
            row = [""] * len(plan.columns)
            for layer in layers:
                for column, text in layer.items():
                    row[column] = text
            yield line, row
        del found[:ready]
        ready = 0
