"""Judges a word for friend or enemy before a name, as in 적 1대대."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from sitrep.checker.clauses import Clause, Passage
from sitrep.checker.findings import Finding
from sitrep.checker.names import Name
from sitrep.checker.selectors import field_of
from sitrep.facts.expressions import Field, one_of
from sitrep.facts.language import label, labelled, pattern
from sitrep.facts.roles import read_header

FRIEND, ENEMY = "friend", "enemy"

_WORD_BEFORE = re.compile(r"(?<![^\W_])([^\W\d_]+) $")
_FEWEST_SAID, _FEWEST_UNSAID = 2, 8


def judge_sides(passage: Passage, clause: Clause) -> Iterator[Finding]:
    """A side that only the reports' custom bears out gets no statement, as no cell proves it."""
    for name in clause.names:
        if name.foreign or not (said := _said(passage, name)):
            continue
        side, (start, end) = said
        field = field_of(passage, clause, name)
        finding = Finding(start, end, "unchecked", "word", "side")
        if given := _by_cells(passage, name, field):
            finding.expression, cell = given
            if _side(cell) == side:
                finding.verdict = "proved"
            else:
                finding.verdict, finding.expected = "contradicted", cell
        elif known := _by_header(field) or _by_custom(passage, field):
            if known == side:
                continue
            finding.verdict = "unsupported"
            finding.why = f"the names of {field} are {'friendly' if known == FRIEND else 'hostile'}"
        yield finding


def learn_sides(passages: Iterable[Passage]) -> dict[str, str]:
    """A field's names are of the one side that reports give them. Those that never get one are
    friendly, where the same reports do mark the enemy's."""
    seen: dict[str, Counter[str]] = defaultdict(Counter)
    for passage in passages:
        for clause in passage.clauses:
            for name in (one for one in clause.names if not one.foreign):
                side, _ = _said(passage, name) or ("", None)
                seen[field_of(passage, clause, name)][side] += 1
    sides = {
        field: side
        for field, own in seen.items()
        for side, other in ((FRIEND, ENEMY), (ENEMY, FRIEND))
        if own[side] >= _FEWEST_SAID and not own[other]
    }
    unsaid = (field for field, own in seen.items() if own[""] == own.total() >= _FEWEST_UNSAID)
    friends = [field for field in unsaid if _names_a_party(field)] * (ENEMY in sides.values())
    return sides | dict.fromkeys(friends, FRIEND)


def _names_a_party(field: str) -> bool:
    """A place is on no side, and a target may be on either."""
    words = read_header(field).words
    return bool(pattern("entity", "parts").search(words)) and not (
        pattern("tracked", "parts").search(words) or pattern("kind", "parts").search(words)
    )


def _side(text: str) -> str:
    return label(labelled("sides").fullmatch(text))


def _said(passage: Passage, name: Name) -> tuple[str, tuple[int, int]] | None:
    """A word that is itself a cell or a header is judged as that."""
    word = _WORD_BEFORE.search(passage.text, max(0, name.start - 12), name.start)
    if not word or passage.taken[word.start()] == 1 or not (side := _side(word[1])):
        return None
    return side, word.span(1)


def _by_header(field: str) -> str:
    return label(labelled("sides").match(read_header(field).words))


def _by_custom(passage: Passage, field: str) -> str:
    """As learned. Or beside a column 상대부대, those of 부대 are ours."""
    rivals = (name for name in passage.sheet.columns if name != field and name.endswith(field))
    return passage.usage.sides.get(field) or FRIEND * (ENEMY in map(_by_header, rivals))


def _by_cells(passage: Passage, name: Name, field: str) -> tuple[Field, str] | None:
    """The cell of a column of sides, where no other name of the row could be its owner."""
    sheet = passage.sheet
    columns = [one for one in sheet.texts if one.rows_of and all(map(_side, one.rows_of))]
    owners = [one.name for one in sheet.texts if pattern("entity", "parts").search(one.name)]
    others = [one.name for one in sheet.texts if one not in columns]
    if len(columns) != 1 or (owners or others) != [field]:
        return None
    rows = (row for cell in name.cells[field] for row in sheet.columns[field].rows_of[cell])
    cells = {columns[0].cells[row] for row in rows}
    given = Field(columns[0].name, (one_of(field, tuple(name.cells[field])),))
    return (given, cells.pop()) if len(cells) == 1 and "" not in cells else None
