"""Which headings each line of a report stands under."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from sitrep.checker.clauses import Clause, Passage
from sitrep.checker.selectors import Selector, is_as_of
from sitrep.facts.expressions import one_of
from sitrep.facts.language import pattern

_LONGEST, _DEEPEST = 80, 6
_LABEL = re.compile(r"\s*[^\n:]{1,24}: +(?=\S)")
_BLANK_LINE = re.compile(r"\n\s*\n")


@dataclass
class _Heading:
    """`is_nested`: its lines are indented or marked otherwise than it. None before the first."""

    marker: str
    selectors: list[Selector]
    is_nested: bool | None = None


@dataclass(frozen=True)
class _Line:
    marker: str
    clauses: list[Clause]
    follows_blank: bool


def headings(passage: Passage, selectors: Sequence[list[Selector]]) -> list[list[Selector]]:
    """For each clause, what the headings above it pick, the nearest first."""
    found: list[list[Selector]] = []
    above: list[_Heading] = []
    lines, is_first = list(_lines(passage)), True
    seen: dict[str, int] = {}  # a marker that comes first is of an outer level
    for line, following in zip(lines, [*lines[1:], None], strict=True):
        own = [
            one
            for clause in line.clauses
            for one in selectors[clause.index]
            if one.part in ("", "span") and not one.so_far
        ]
        above = _still_open(above, line, {one.field for one in own})[-_DEEPEST:]
        picked = [
            replace(one, is_topic=True, heading="nested" if its.is_nested else "flat")
            for its in reversed(above)
            for one in its.selectors
        ]
        found += [picked] * len(line.clauses)
        seen.setdefault(line.marker, len(seen))
        is_outer = (
            following
            and following.marker
            and seen.get(following.marker, len(seen)) < seen[line.marker]
        )
        own = _merged(own)
        opens_a_form = is_first and following and _is_form(passage, line, following)
        is_first &= not own
        if (
            own
            and following
            and not is_outer
            and (opens_a_form or _is_heading(passage, line, following))
        ):
            above.append(_Heading(line.marker, own))
    return found


def parents(passage: Passage) -> dict[int, list[Clause]]:
    """By each clause's index, the lines that it is set under, the nearest first."""
    found: dict[int, list[Clause]] = {}
    above: list[_Line] = []
    for line in _lines(passage):
        markers = [one.marker for one in above]
        if not line.marker or line.marker in markers:
            del above[markers.index(line.marker) if line.marker else 0 :]
        heads = [one.clauses[0] for one in reversed(above) if len(one.clauses) == 1]
        found |= dict.fromkeys((clause.index for clause in line.clauses), heads)
        above = [*above, line][-_DEEPEST:]
    return found


def _merged(selectors: list[Selector]) -> list[Selector]:
    """A heading such as 10:00 → 13:00 is of both."""
    found: dict[str, Selector] = {}
    for one in selectors:
        if (first := found.setdefault(one.field, one)) is not one and first.cells and one.cells:
            cells = first.cells + one.cells
            found[one.field] = replace(
                first, cells=cells, pick=one_of(one.field, cells), names=(*first.names, *one.names)
            )
    return list(found.values())


def _lines(passage: Passage) -> Iterator[_Line]:
    text = passage.text

    def opening(clause: Clause) -> int:
        first = clause.end - len(text[clause.start : clause.end].lstrip())
        return text.rfind("\n", 0, first) + 1

    last = 0
    for start, clauses in groupby(passage.clauses, opening) if "\n" in text else ():
        marker = pattern("bullet").match(text, start)
        shape = re.sub("[가-힣]", "가", re.sub(r"[0-9]+|[a-z]", "0", marker[0] if marker else ""))
        yield _Line(shape, list(clauses), bool(_BLANK_LINE.search(text, last, start)))
        last = start
    if "\n" not in text:
        yield _Line("", passage.clauses, False)


def _still_open(above: list[_Heading], line: _Line, fields: set[str]) -> list[_Heading]:
    if above and above[-1].is_nested is None:
        above[-1].is_nested = line.marker != above[-1].marker and bool(line.marker)
    elif line.follows_blank and not line.marker:
        return []
    for at, heading in enumerate(above):
        if heading.is_nested and line.marker in ("", heading.marker):
            return _still_named(above[:at], fields)
    return _still_named(above, fields)


def _still_named(above: list[_Heading], fields: set[str]) -> list[_Heading]:
    """With no marks to show where a heading ends, the next name of its field does."""
    return [
        one for one in above if one.is_nested or fields.isdisjoint(s.field for s in one.selectors)
    ]


def _label(passage: Passage, line: _Line) -> re.Match[str] | None:
    return _LABEL.match(passage.text, line.clauses[0].start, line.clauses[-1].end)


def _is_form(passage: Passage, line: _Line, following: _Line) -> bool:
    """Whether a line such as 선박: 은파호(9톤) says what the labelled lines under it are about."""
    label, text = _label(passage, line), passage.text
    if not label or not _label(passage, following) or any(one.cues for one in line.clauses):
        return False
    numbers = (one for clause in line.clauses for one in clause.numbers)
    is_bare = all("(" in text[label.end() : one.start] for one in numbers)
    return is_bare and 1 not in passage.taken[label.start() : label.end()]


def _is_heading(passage: Passage, line: _Line, following: _Line) -> bool:
    """Names and times alone make one. With other words, the next line must be set under it."""
    start, end = line.clauses[0].start, line.clauses[-1].end
    said = passage.text[start:end].strip()
    values = [one for clause in line.clauses for one in clause.values]
    if len(said) > _LONGEST or any(one.numbers for one in line.clauses):
        return False
    if any(cue.name not in ("forenoon", "afternoon") for one in line.clauses for cue in one.cues):
        return False
    if any(is_as_of(passage, one) for one in values):
        return False
    label = _label(passage, line)
    if label and 1 in passage.taken[start : label.end()] and following.marker == line.marker:
        return False  # 부분통제: 512호 is an entry of a list
    is_set_under = following.marker not in ("", line.marker) and not said.endswith(".")
    is_titled = said.endswith(")") or (pattern("title").search(said) and not said.endswith("."))
    is_dated = bool(values and is_titled) and not any(one.names for one in line.clauses)
    return is_set_under or is_dated or said.endswith(":") or passage.is_setting(start, end)
