"""Readings of a number that counts rows, or the names in them."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

from sitrep.checker.amounts import amount, is_amount
from sitrep.checker.clauses import MOMENTS, Clause, Passage
from sitrep.checker.findings import Readings
from sitrep.checker.measures import best_of, column_of, fits, is_numeric, pair_of
from sitrep.checker.operations import cues_of
from sitrep.checker.scopes import Scopes
from sitrep.checker.stamps import summed
from sitrep.checker.terms import Term
from sitrep.facts.agreement import BOUNDS
from sitrep.facts.data import Quantity, convert
from sitrep.facts.evaluation import evaluate, select
from sitrep.facts.expressions import Call, Expression, Field, call, names_in, one_of, then
from sitrep.facts.language import pattern
from sitrep.facts.roles import read_header
from sitrep.facts.scanner import Mention
from sitrep.facts.sheet import Column, Sheet
from sitrep.facts.wording import WORD, stem


def as_count(
    passage: Passage,
    scopes: Scopes,
    clause: Clause,
    number: Mention,
    has_column: bool,
    named: Mapping[int, Sequence[Expression]],
) -> Readings | None:
    """None unless the number counts rows, or the names in them."""
    sheet, text = passage.sheet, passage.text
    is_of_kinds = pattern("kinds").fullmatch(number.counter)
    if number.unit or number.step < 1 or (has_column and number.counter and not is_of_kinds):
        return None
    is_subject = pattern("subject").match(text, number.lead - 2)  # 중대는 3개
    pair = pair_of(passage, clause, number)
    after = (pair.right if pair else number).reach
    noun = None if text.startswith("\n", after) else WORD.match(text, after + 1)
    column = _counted(passage, clause, number, noun)
    is_events = pattern("events").fullmatch(number.counter or (noun[0] if noun else ""))
    is_places = not has_column and pattern("places").fullmatch(number.counter)
    column = column or (_listed(clause, number, sheet) if is_of_kinds else None)
    is_only_way = not any(fits(number, Field(one.name), sheet) for one in sheet.numbers)
    is_adjacent = column and noun and column is _counted(passage, clause, number, noun, False)
    if has_column and not (is_adjacent or (column and (number.counter != "개" or is_subject))):
        return None
    if (len(sheet.rows) == 1 and not number.counter) or clause.cue("mean"):
        return None
    # A single row is one thing only where it has an id.
    are_things = len(sheet.rows) > 1 or any("name" in read_header(c.name).says for c in sheet.texts)
    if not (column or is_events or is_places or (is_only_way and not number.weak and are_things)):
        return None
    is_whole = (pair and pair.right is number) or any(
        cue.name == "part"
        and 0 <= cue.start - number.reach <= (len(noun[0]) + 2 if noun and column else 1)
        for cue in clause.cues
    )
    scope = summed(passage, clause, scopes.at(clause, number.start, forward=not is_whole))
    selectors = [
        one
        for one in scope.selectors
        if not (column and one.field == column.name and not scope.is_own)
    ]
    picks = tuple(dict.fromkeys(one.pick for one in selectors))
    if (
        column
        and not is_adjacent
        and any(one.field == column.name and len(one.cells) == 1 for one in selectors)
    ):
        column = None
    if any(one.part == "unknown" and not one.names for one in selectors):
        return Readings("count", is_given=False)
    every = clause.cue("all")
    is_known = is_places and every and every.start == number.reach + 1  # 두 곳 모두
    if is_known or (not column and not picks and "each" in cues_of(passage, clause, number)):
        return Readings("count", is_given=False)
    filters = () if is_whole else tuple(_filters(passage, clause, number, named))
    is_now = column and (filters or picks) and pattern("now").search(text, clause.start, clause.end)
    latest = _latest(sheet, column) if is_now and column and not scopes.stamp(clause) else ()
    if latest is None:
        return Readings("count", is_given=False)
    rows = Field(column.name if column else "", latest + picks + filters)
    counts: list[Expression] = [call("distinct" if column else "count", rows)]
    if any(one.part == "example" for one in scopes.selectors[clause.index]) and clause.cue(
        "except"
    ):
        counts = [call("-", counts[0], len(scopes.selectors[clause.index][0].cells))]
    possible: list[Expression] = [
        call("distinct" if column else "count", Field(rows.name, own)) for own in scope.others
    ]
    for term in clause.terms:  # 복구 4건: the rows that have such a cell
        filled = (sheet.columns[one.name] for one in term.matches if isinstance(one, Field))
        possible += (
            call("count", Field(one.name, rows.picks)) for one in filled if one.role.kind in MOMENTS
        )
    if not column:
        possible += [call("distinct", Field(one.name, rows.picks)) for one in sheet.texts] * (
            not is_events
        )
        possible += [
            amount(Field(one.name), picks, sheet)
            for one in sheet.numbers
            if fits(number, Field(one.name), sheet) and picks and not number.counter
        ]
    having = None if is_whole or filters else _having(passage, clause, number, named)
    if having:
        counts = [call("distinct" if column else "count", then(rows, having))]
    elif (
        not is_whole
        and not filters
        and not scope.is_own
        and (_is_narrowed(passage, clause, number) or (is_places and not column))
    ):
        # Some word that picks no rows narrows the count, so that fewer may be meant.
        is_all = evaluate(call("=", counts[0], number.number or 0), sheet)
        is_fewer = evaluate(call(">", counts[0], number.number or 0), sheet)
        if is_fewer or (is_all and len(clause.numbers) > 1 and not clause.cue("all")):
            return Readings("narrowed count", is_given=False)
    # 제거된 장애물: a column narrows the count, and nothing has said how.
    used = {Field(name) for name in names_in(rows)} | {Field(one.field) for one in selectors}
    conditions = (t for t in clause.terms if t.start < number.start and used.isdisjoint(t.matches))
    is_open = not (filters or having) and any(
        pattern("relative").search(text, one.end, number.lead) and _is_condition(one, sheet)
        for one in conditions
    )
    return Readings("count", counts, possible, is_sure=not is_open or bool(clause.cue("all")))


def _is_condition(term: Term, sheet: Sheet) -> bool:
    columns = (column_of(one, sheet) for one in term.matches)
    return any(one and (one in sheet.numbers or not all(one.cells)) for one in columns)


def _latest(sheet: Sheet, column: Column) -> tuple[Call, ...] | None:
    """The last rows, where names are reported again and again. None if those lack a name."""
    clocks = sheet.having("time", "date")
    if len(clocks) != 1 or not sheet.clock or len(column.rows_of) == len(sheet.rows):
        return ()
    pick = one_of(clocks[0].name, (clocks[0].cells[sheet.in_time_order(sheet.rows)[-1]],))
    names = {column.cells[row] for row in select((pick,), sheet)}
    return (pick,) if len(names) == len({column.cells[row] for row in sheet.rows}) else None


def _listed(clause: Clause, number: Mention, sheet: Sheet) -> Column | None:
    """The column of the names before 등, as in 부산, 목포 등 3곳."""
    cue = clause.cue("among")
    if not cue or cue.end + 1 != number.lead:
        return None
    fields = (next(iter(name.cells)) for name in clause.names if 0 <= cue.start - name.end <= 1)
    return sheet.columns.get(next(fields, ""))


def _counted(
    passage: Passage,
    clause: Clause,
    number: Mention,
    noun: re.Match[str] | None,
    earlier_too: bool = True,
) -> Column | None:
    """The column whose names are counted: by its header, or by how its cells end."""
    sheet = passage.sheet
    if number.counter and not pattern("kinds").fullmatch(number.counter) and not number.weak:
        nouns = []
    else:
        nouns = [noun[0]] if noun else []
    if (
        earlier_too
        and number.counter
        and (
            pattern("kinds").fullmatch(number.counter)
            or not any(fits(number, Field(c.name), sheet) for c in sheet.numbers)
            or (pattern("subject").match(passage.text, number.lead - 2) and number.counter != "명")
        )
    ):
        nouns += _noun_before(passage, clause, number)
    for word in map(stem, nouns + [number.counter] * number.weak * bool(number.counter)):
        for column in (
            sorted(sheet.texts, key=lambda one: -len(one.rows_of)) if len(word) > 1 else ()
        ):
            endings = {
                stem(own[-1]) for row in sheet.rows[:20] if (own := WORD.findall(column.cells[row]))
            }
            header = [stem(one) for one in WORD.findall(column.name)]
            if any(one.endswith(word) or _names(one, word) for one in header) or (
                endings
                and all(one.endswith(word) for one in endings)
                and word not in map(stem, islice(column.rows_of, 20))
            ):
                return column
    return None


def _names(header: str, word: str) -> bool:
    """부대명 holds the names of 부대, and 탐지수단 not those of 탐지."""
    rest = header.removeprefix(word)
    return rest != header and (rest.isascii() or bool(pattern("of_names").fullmatch(rest)))


def _noun_before(passage: Passage, clause: Clause, number: Mention) -> list[str]:
    """The word for what is counted. In BTR-80 7대 that is a name, and 비행장에 9회 has none."""
    text = passage.text
    words = [
        word
        for word in WORD.finditer(text, max(clause.start, number.lead - 16), number.lead)
        if not any(pattern(cue, "cues").fullmatch(word[0]) for cue in ("total", "all"))
    ]
    if not words or any(name.start <= words[-1].start() < name.end for name in clause.names):
        return []
    is_subject = pattern("subject").match(text, words[-1].end() - 1)
    return [words[-1][0]] * bool(is_subject or not pattern("events").fullmatch(number.counter))


def _filters(
    passage: Passage, clause: Clause, number: Mention, named: Mapping[int, Sequence[Expression]]
) -> Iterator[Call]:
    """Conditions that narrow a count: a limit on a measure, or none of it."""
    sheet = passage.sheet
    for other in clause.numbers:
        columns = named[other.start] or [
            own for c in sheet.numbers if fits(other, own := Field(c.name), sheet)
        ]
        if (
            other is not number
            and len(columns) == 1
            and other.number is not None
            and other.hedge in BOUNDS
        ):
            column = column_of(columns[0], sheet)
            limit = convert(Quantity(other.number, other.unit), column.role.unit if column else "")
            yield call(BOUNDS[other.hedge], columns[0], other.number if limit is None else limit)
    measures = best_of(clause.terms, lambda one: is_numeric(one, sheet))
    if clause.cue("none") and len(measures) == 1:
        yield call("=", measures[0], 0)


def _having(
    passage: Passage, clause: Clause, number: Mention, named: Mapping[int, Sequence[Expression]]
) -> Call | None:
    """A count of those that have any of a measure, as in 부상자가 나온 부대는 2곳."""
    measures = best_of(
        clause.terms, lambda one: is_numeric(one, passage.sheet) and is_amount(one, passage.sheet)
    )
    if len(measures) != 1 or any(one is not number and named[one.start] for one in clause.numbers):
        return None
    if clause.cue(
        "most", "least", "than", "gap", "full", "rise", "fall", "not", "mean", "total", "unknown"
    ):
        return None
    span = passage.text, clause.start, clause.end
    is_said = (
        pattern("relative").search(*span) or pattern("occurs").search(*span) or clause.cue("all")
    )
    return call(">", measures[0], 0) if is_said and len(clause.numbers) <= 2 else None


def _is_narrowed(passage: Passage, clause: Clause, number: Mention) -> bool:
    if "total" in cues_of(passage, clause, number) or clause.cue("among"):
        return False
    part = clause.cue("part")
    is_part = part and (
        part.end - part.start > 1 or any(one.start < part.start for one in clause.numbers)
    )
    is_described = (
        pattern("relative").search(passage.text, clause.start, number.lead)
        and len(passage.words[clause.index]) > 3
    )
    words = ("not", "others", "only", "none", "unknown", "gap", "than", "full", "rise", "fall")
    return bool(is_part or is_described or clause.cue(*words) or pair_of(passage, clause, number))
