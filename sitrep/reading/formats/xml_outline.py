"""Streams an XML file, outlines its elements, and tells which of them are its records."""

from __future__ import annotations

import codecs
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from xml.parsers import expat

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import DefusedXMLParser

from sitrep.interface.errors import InputError
from sitrep.reading import limits
from sitrep.reading.cleaning import clean_name
from sitrep.reading.decoding import byte_chunks

_MOST_PARTS = 8  # an element that its parent holds more often than this is a record, not a part
_ENDS_EARLY = {
    expat.errors.codes[message]
    for message in (
        expat.errors.XML_ERROR_NO_ELEMENTS,
        expat.errors.XML_ERROR_UNCLOSED_TOKEN,
        expat.errors.XML_ERROR_UNCLOSED_CDATA_SECTION,
    )
}


class Stream:
    """One pass over a file. Entities are refused, and nothing outside the file is fetched."""

    def __init__(self, path: Path, encoding: str) -> None:
        self._path, self._encoding = path, encoding
        self._parser = DefusedXMLParser().parser
        self._parser.ordered_attributes = False
        self._parser.CommentHandler = self._parser.ProcessingInstructionHandler = None
        self._parser.DefaultHandlerExpand = None
        self._parser.SkippedEntityHandler = self._refuse_entity
        self.pieces: list[str] = []
        """The text since the last tag, which each handler must clear."""
        self._parser.CharacterDataHandler = self.pieces.append

    @property
    def line(self) -> int:
        return self._parser.CurrentLineNumber

    @property
    def place(self) -> str:
        return f"line {self.line}, column {self._parser.CurrentColumnNumber + 1}"

    def run(
        self, start: Callable[[str, dict[str, str]], None], end: Callable[[str], None]
    ) -> Iterator[None]:
        """Call the handlers for each tag, and pause after each part of the file."""
        self._parser.StartElementHandler, self._parser.EndElementHandler = start, end
        fed = 0
        try:
            for text in codecs.iterdecode(byte_chunks(self._path, limits.MB), self._encoding):
                data = text if fed else text.lstrip("\ufeff \t\r\n")
                self._parser.Parse(data, False)
                fed += len(data.encode())
                held = fed - self._parser.CurrentByteIndex + sum(map(len, self.pieces))
                if held > limits.MAX_RECORD_BYTES:
                    raise InputError(
                        f"a tag or a text at {self.place} is longer than "
                        f"{limits.MAX_RECORD_BYTES // limits.MB} MB, which is the limit."
                    )
                yield
            self._parser.Parse("", True)
            yield
        except DefusedXmlException:
            self._refuse_entity()
        except expat.ExpatError as error:
            if error.code in _ENDS_EARLY:
                raise self._cut_off() from error
            raise InputError(
                f"the XML is broken at {self.place}: {expat.ErrorString(error.code)}. "
                "Mend it, or export it again."
            ) from error
        except EOFError as error:
            raise self._cut_off() from error
        except UnicodeDecodeError as error:
            line = self.line + error.object[: error.start].count(b"\n")
            raise InputError(
                f"line {line} has bytes that are not {self._encoding}. Set encoding, or if the "
                "file is cut off there, export it again."
            ) from error

    def _cut_off(self) -> InputError:
        return InputError(f"the XML is cut off at {self.place}. Copy or export it again.")

    def _refuse_entity(self, *_: object) -> None:
        raise InputError(
            f"the XML has an entity of its own at {self.place}, and those are never read. "
            "Export it with the text written out."
        )


@dataclass(eq=False, slots=True)
class Element:
    """All the elements at one path. `text` and `attributes` hold the first value of each."""

    name: str
    parent: Element | None = None
    children: dict[str, Element] = field(default_factory=dict)
    attributes: dict[str, str] = field(default_factory=dict)
    text: str = ""
    count: int = 0
    most: int = 0
    """The most of them that one parent holds."""
    follows: set[Element] = field(default_factory=set)
    """The siblings that one of them comes right after."""
    run: int = 0
    """While reading: how many the open parent has held so far."""
    owner: int = 0
    last_child: Element | None = None

    def enter(self) -> None:
        assert self.parent is not None
        self.run = self.run + 1 if self.owner == self.parent.count else 1
        self.owner = self.parent.count
        self.count += 1

    @property
    def path(self) -> list[Element]:
        """From the root element down to this one."""
        return [*self.parent.path, self] if self.parent else []

    @property
    def has_parts(self) -> bool:
        return bool(self.children or self.attributes)

    def descendants(self) -> Iterator[Element]:
        for child in self.children.values():
            yield child
            yield from child.descendants()


def local_name(tag: str) -> str:
    return clean_name(tag.rpartition("}")[2])


def outline(path: Path, encoding: str) -> Element:
    """The document, whose one child is the root element. This pass finds every fault."""
    stream = Stream(path, encoding)
    pieces, stack, known = stream.pieces, [Element("")], 0

    def new(tag: str, parent: Element) -> Element:
        nonlocal known
        if len(stack) > limits.MAX_XML_DEPTH:
            raise InputError(
                f"the XML is nested more than {limits.MAX_XML_DEPTH} levels deep at "
                f"{stream.place}, which is the limit. Export flatter records."
            )
        if (known := known + 1) > limits.MAX_XML_NAMES:
            raise too_many()
        return parent.children.setdefault(tag, Element(local_name(tag), parent))

    def too_many() -> InputError:
        return InputError(
            f"the XML has more than {limits.MAX_XML_NAMES:,} different elements and attributes by "
            f"{stream.place}, which is the limit. Export records that repeat one element."
        )

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal known
        parent = stack[-1]
        if pieces:
            parent.text = parent.text or "".join(pieces).strip()
            pieces.clear()
        element = parent.children.get(tag) or new(tag, parent)
        element.enter()
        element.most = max(element.most, element.run)
        if parent.last_child is not None:
            element.follows.add(parent.last_child)
        parent.last_child, element.last_child = element, None
        if attributes and not attributes.keys() <= element.attributes.keys():
            fresh = {n: value for n, value in attributes.items() if n not in element.attributes}
            element.attributes |= fresh
            if (known := known + len(fresh)) > limits.MAX_XML_NAMES:
                raise too_many()
        stack.append(element)

    def end(_: str) -> None:
        element = stack.pop()
        if pieces:
            element.text = element.text or "".join(pieces).strip()
            pieces.clear()

    for _ in stream.run(start, end):
        pass
    return stack[0]


def named_records(document: Element, wanted: str) -> list[Element]:
    """The elements whose path ends in `wanted`, such as Event, Events/Event or Events/*."""
    steps = [clean_name(step).casefold() for step in wanted.strip("/").split("/")]

    def fits(element: Element) -> bool:
        names = [step.name.casefold() for step in element.path[-len(steps) :]]
        pairs = zip(steps, names, strict=False)
        return len(names) == len(steps) and all(step in ("*", name) for step, name in pairs)

    found = list(filter(fits, document.descendants()))
    if not found:
        likely = spell(likely_records(document)[0])
        raise InputError(f'it has no element {wanted}, which record asks for. Try "{likely}".')
    return [element for element in found if not any(step in found for step in element.path[:-1])]


def likely_records(document: Element) -> list[Element]:
    """The commonest element that repeats and has parts, and its siblings that are records too."""
    every = list(document.descendants())
    repeated = [element for element in every if element.most > 1 and element.has_parts]
    if not (whole := [element for element in repeated if not _is_part(element)]):
        return [_lone_record(every[0])]
    best = max(whole, key=lambda element: (element.count, len(element.path)))
    assert best.parent is not None
    siblings = list(best.parent.children.values())
    if len(best.path) > 2 and all(sibling.has_parts for sibling in siblings):
        return siblings
    return [e for e in siblings if e in whole or (e.has_parts and best in e.follows)]


def _is_part(element: Element) -> bool:
    """Such as the two units of an engagement, beside its time and its place."""
    holders = [step for step in element.path[:-1] if step.most > 1]
    beside = holders and (len(holders[-1].children) > 1 or len(holders[-1].attributes) > 1)
    return bool(beside) and element.most <= _MOST_PARTS


def _lone_record(root: Element) -> Element:
    """Where nothing with parts repeats: the element that most of the file's values lie in."""

    def size(element: Element) -> int:
        return sum(bool(e.text) + len(e.attributes) for e in (element, *element.descendants()))

    element = root
    while element.children and all(child.has_parts for child in element.children.values()):
        element = max(reversed(element.children.values()), key=size)
    only = list(element.children.values())
    return only[0] if len(only) == 1 and only[0].most > 1 else element


def spell(element: Element) -> str:
    return "/".join(step.name for step in element.path[1:]) or element.name
