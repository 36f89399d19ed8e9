"""Judges a clause's names: that the table has them, and has them in the same row."""

import re
from collections.abc import Iterator

from sitrep.checker.clauses import Clause, Passage
from sitrep.checker.denial import is_name_denied
from sitrep.checker.findings import MOST_LISTED, Finding, rule_on_word, what_it_gives
from sitrep.checker.names import Name
from sitrep.checker.parties import twins
from sitrep.checker.scopes import Scopes
from sitrep.checker.selectors import Selector, field_of
from sitrep.facts.evaluation import evaluate, select, series
from sitrep.facts.expressions import Field, Pick, call, one_of
from sitrep.facts.forms import CODE, plain
from sitrep.facts.language import is_hangul, pattern
from sitrep.facts.roles import read_header


def judge_names(passage: Passage, scopes: Scopes, clause: Clause) -> Iterator[Finding]:
    selectors = scopes.selectors[clause.index]
    selecting = {name.start for one in selectors for name in one.names}
    for name in clause.names:
        field = field_of(passage, clause, name)
        if name.foreign:
            yield from _foreign(passage, clause, name, field)
        elif other := _other_role(passage, clause, name, field):
            yield _against(
                passage,
                name.start,
                name.end,
                Field(other, scopes.at(clause, name.start, field).picks or ()),
                "role",
            )
        elif name.start not in selecting and name.whole:
            is_denied = is_name_denied(passage, clause, name.start, name.end)
            yield Finding(
                name.start,
                name.end,
                "unchecked" if is_denied else "proved",
                "name",
                "name",
                Field(field),
            )
    yield from _compounds(passage, clause)
    # A group's own row is of another kind than the "six crews" that it has.
    counted = {one.reach + 1 for one in clause.numbers if passage.sheet.summaries}
    for selector in (one for one in selectors if one.start not in counted):
        if selector.names and not selector.part and selector.pick.name != "not":
            yield from _together(passage, scopes, clause, selector)


def _compounds(passage: Passage, clause: Clause) -> Iterator[Finding]:
    """Both parts of a name such as Busan Ferry must be cells of one row."""
    names = {name.start: name for name in clause.names if not name.foreign}
    for first in passage.qualifiers:
        if not first.foreign and (last := names.get(first.end + 1)):
            (field, cells), (other, others) = (next(iter(n.cells.items())) for n in (first, last))
            own = one_of(other, tuple(others))
            is_plain = len(first.cells) == len(last.cells) == 1
            if is_plain and not select((own, one_of(field, tuple(cells))), passage.sheet):
                yield _against(passage, first.start, first.end, Field(field, (own,)), "compound")


def _foreign(passage: Passage, clause: Clause, name: Name, field: str) -> Iterator[Finding]:
    if not name.sure:
        yield Finding(name.start, name.end, "unchecked", "name", "role")
        return
    if any(one.number == 0 for one in clause.numbers):
        return
    if is_name_denied(passage, clause, name.start, name.end):
        yield from _none_of(passage, clause, Field("", (one_of(field, tuple(name.cells[field])),)))
        return
    code = CODE.fullmatch(passage.text, name.start, name.end)
    finding = Finding(name.start, name.end, "unsupported", "name", "foreign")
    if field:  # a writer of format 1 knows names, but not their fields
        finding = _against(passage, name.start, name.end, Field(field), "foreign")
    finding.about = "identifier" if code else "name"
    yield finding


def _none_of(passage: Passage, clause: Clause, rows: Field) -> Iterator[Finding]:
    if cue := clause.cue("none"):
        condition = call("=", call("count", rows), 0)
        why = what_it_gives(condition, passage.sheet)
        yield rule_on_word(cue.start, cue.end, "none of", condition, passage.sheet, why)


def _against(passage: Passage, start: int, end: int, given: Field, rule: str) -> Finding:
    """The name stands where the table gives others."""
    cells = list(
        dict.fromkeys(plain(one) for one in series(given, passage.sheet) if one is not None)
    )
    finding = Finding(start, end, "unsupported", "name", rule, given)
    finding.why = f"{given} is {', '.join(cells[:MOST_LISTED]) or 'not there'}"
    if passage.text[start:end] in cells:
        finding.verdict = "proved"
    elif len(cells) == 1 or (cells and rule == "together"):
        finding.verdict, finding.expected = "contradicted", cells[0] if len(cells) == 1 else None
    return finding


def _other_role(passage: Passage, clause: Clause, name: Name, field: str) -> str | None:
    """The field that a word beside the name picks, where it is a twin of the name's own."""
    for term in clause.terms * (not pattern("object").match(passage.text, name.end)):
        gap = (
            passage.text[term.end : name.start]
            if term.manner == "noun"
            else passage.text[name.end : term.start]
        )
        is_beside = (
            term.end <= name.start if term.manner == "noun" else name.end <= term.start
        ) and len(gap) <= 3
        if is_beside and term.manner != "english" and len(term.matches) == 1:
            other = getattr(next(iter(term.matches)), "name", "")
            column = passage.sheet.columns.get(other)
            if (
                column
                and column.is_text
                and other not in name.cells
                and other[-1] == field[-1]
                and len(other) == len(field) > 2
            ):
                return other
    return None


def _is_predicate(passage: Passage, after: int, selector: Selector) -> bool:
    """Whether the name is said of all, as in 모두 명중, and does not say of whom all is said."""
    between = passage.text[after : selector.start]
    if is_hangul(passage.text[after - 1]):
        return len(between) <= 1 and not pattern("particle").match(
            passage.text[selector.end : selector.end + 1]
        )
    return bool(re.search(r"\b(?:were|are) $", between))


def _is_compound(selector: Selector, others: list[Selector]) -> bool:
    return all(one.end + 1 == selector.start for one in others)


def _is_state(selector: Selector) -> bool:
    """Whether its header says that a thing has one of these at a time."""
    header = read_header(selector.field).words
    return any(pattern(part, "parts").search(header) for part in ("state", "place"))


def _end_claimed(
    passage: Passage, clause: Clause, selector: Selector, others: list[Selector]
) -> str:
    """`first` or `last`, in 1포대의 마지막 임무는 성공."""
    cue = clause.cue("earliest", "latest")
    if not cue or not passage.sheet.clock or any(one.start > cue.start for one in others):
        return ""
    is_predicate = pattern("is_what").search(passage.text, cue.end, selector.start)
    return "" if not is_predicate else "first" if cue.name == "earliest" else "last"


def _stray(passage: Passage, selector: Selector, picks: tuple[Pick, ...]) -> Name | None:
    """One of a list of names that these rows do not have. With "or", any one will do."""
    if pattern("or").search(passage.text, selector.start, selector.end):
        return None
    column = passage.sheet.columns[selector.field]
    cells = {column.cells[row] for row in select(picks, passage.sheet)}
    return next((one for one in selector.names if cells.isdisjoint(one.cells[column.name])), None)


def _together(
    passage: Passage, scopes: Scopes, clause: Clause, selector: Selector
) -> Iterator[Finding]:
    sheet = passage.sheet
    scope = scopes.at(clause, selector.start, selector.field, forward=False)
    named = (
        one
        for one in scope.selectors
        if one.names
        or one.heading in ("flat", "nested")
        or (not one.so_far and scopes.is_one_event(passage.clause_at(one.start), clause))
    )
    others = [one for one in named if scope.is_own or scopes.holds_on(one, clause)]
    is_denied = is_name_denied(passage, clause, selector.start, selector.end)
    is_all = any(
        cue.end <= selector.start
        and (
            _is_predicate(passage, cue.end, selector)
            if cue.name == "all"
            else cue.name == "steadily" and cue.end + 1 == selector.start and not clause.values
        )
        for cue in clause.cues
    ) and not any(v.start > selector.start for v in clause.numbers)
    subjects: list[tuple[Pick, ...]] = [tuple(one.pick for one in others)]
    if len(others) == 1 and len(others[0].names) > 1 and len(selector.names) == 1:
        subjects = [(one_of(others[0].field, (cell,)),) for cell in others[0].cells]
    is_now = _is_state(selector) and any(scopes.present(clause, own) for own in subjects)
    unchecked = Finding(selector.start, selector.end, "unchecked", "name", "together")
    is_korean = any(map(is_hangul, passage.text[max(0, selector.start - 2) : selector.end + 1]))
    if not is_korean and any(
        one.end + 1 == selector.start or passage.text[one.start].islower() for one in others
    ):
        # A compound, as in "a city bus", may claim nothing.
        yield from [unchecked] * (not select((*(o.pick for o in others), selector.pick), sheet))
        return
    if clause.cue("most", "least", "than") or any(one.part == "unknown" for one in others):
        return
    if any(one.number == 0 for one in clause.numbers) or not (
        others
        or is_denied
        or is_now
        or (is_all and not selector.is_topic and not clause.numbers[1:])
    ):
        return
    if is_denied and clause.cue("none") and len(others) < 2:
        yield from _none_of(
            passage, clause, Field("", (*(one.pick for one in others), selector.pick))
        )
        return
    is_under_negation = not is_denied and any(
        cue.name == "not" and (cue.start > selector.start) == is_korean for cue in clause.cues
    )
    is_two_way = others and {selector.field, others[0].field} <= twins(sheet)
    if (is_under_negation and not _is_compound(selector, others)) or is_two_way:
        yield unchecked
        return
    if is_now and not selector.is_topic:
        subjects = [scopes.present(clause, own) or own for own in subjects]
    elif end := _end_claimed(passage, clause, selector, others):
        subjects = [(*own, end) for own in subjects]
    for picks in subjects:
        rows, own = select(picks, sheet), select((*picks, selector.pick), sheet)
        is_right = not own if is_denied else len(own) == len(rows) if is_all else bool(own)
        counted = next((one.number for one in clause.numbers if one.start < selector.start), None)
        if not rows or (is_all and counted and counted <= len(own) < len(rows)):  # 2건 모두
            return
        if is_denied and own and (not others or len(own) < len(rows)) and not clause.cue("none"):
            yield unchecked
            return
        if not is_right:
            finding = _against(
                passage, selector.start, selector.end, Field(selector.field, picks), "together"
            )
            finding.verdict = "contradicted"
            finding.expected = finding.expected if not is_denied else None
            yield finding
            return
        if not is_denied and (stray := _stray(passage, selector, picks)):
            given = Field(selector.field, picks)
            yield _against(passage, stray.start, stray.end, given, "together")
            return
    negated = [one.pick for one in others if one.pick.name == "not"]
    if negated and select((selector.pick, *negated), sheet) != select((selector.pick,), sheet):
        yield unchecked  # 실패하지 않은 포대 may be one that never did
        return
    given = Field(selector.field, subjects[0])
    is_plain = is_denied or evaluate(given, sheet) is not None
    yield Finding(
        selector.start,
        selector.end,
        "proved",
        "name",
        "together",
        given if is_plain else Field(selector.field, (*subjects[0], selector.pick)),
    )
