"""The stretches of a clause that pick rows: names, lists of names, times and spans of time."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from sitrep.checker.clauses import MOMENTS, Clause, Passage
from sitrep.checker.names import Name
from sitrep.facts.agreement import agrees, is_year
from sitrep.facts.data import NO_YEAR
from sitrep.facts.evaluation import evaluate, select
from sitrep.facts.expressions import Call, Field, call, one_of, then
from sitrep.facts.language import is_hangul, pattern, stands_before
from sitrep.facts.scanner import Mention
from sitrep.facts.sheet import Column, Sheet


@dataclass(slots=True, eq=False)
class Selector:
    """`part` is "" for one that is spoken of, `rival` for one that it is compared with, `example`
    for one of several, `span` for a stretch of time, and `unknown` for a name of no row."""

    start: int
    end: int
    field: str
    cells: tuple[str, ...]
    pick: Call
    names: Sequence[Name] = ()
    part: str = ""
    is_topic: bool = False
    heading: str = ""  # `nested`, `flat`, or for a time as of which: `title` or `stamp`
    so_far: Call | None = None  # all rows up to a time that is given as 기준 or "as of"

    def widened(self) -> "Selector":
        return replace(self, cells=(), pick=self.so_far, part="span") if self.so_far else self


def unknown(start: int = 0, end: int = 0) -> Selector:
    """Words that pick rows which the table cannot tell."""
    return Selector(start, end, "", (), one_of("", ("",)), part="unknown")


def bound(text: str, value: Mention, peers: Sequence[Mention] = ()) -> str:
    """`since`, `until`, `after` or `before`, where the words around a time make it a limit."""
    for name, leading in (
        ("since", "from"),
        ("until", "to"),
        ("after", "after"),
        ("before", "before"),
    ):
        if pattern(name).match(text, value.reach) or stands_before(
            f"leads_{leading}", text, value.lead
        ):
            return name
    for one in peers:
        if (value.kind, one.kind, value.reach + 1) == ("date", "time", one.lead):
            return bound(text, one, peers)  # 3월 14일 08시부터
        is_end = one.kind == value.kind and pattern("until").match(text, one.reach)
        if is_end and pattern("from").fullmatch(text, value.reach, one.lead - 1):
            return "since"  # 0730에서 0745까지
        if one.start < value.start and pattern("range").fullmatch(text, one.reach, value.lead):
            return "until" if bound(text, one) == "since" else ""
    if text[value.reach : value.reach + 2].strip()[:1] in ("~", "∼"):
        return "since"
    return "until" if text[max(0, value.lead - 2) : value.lead].strip()[-1:] in ("~", "∼") else ""


def is_as_of(passage: Passage, value: Mention) -> bool:
    """Whether a time says by when, and not when. That of a title such as 피해 현황(12:00) does."""
    text, clause = passage.text, passage.clause_at(value.start)
    if stands_before("leads_as_of", text, value.lead) or pattern("as_of").match(text, value.reach):
        return True
    is_title = value.kind == "time" and not (clause.numbers or clause.names or bound(text, value))
    return is_title and bool(pattern("standing").search(text, clause.start, clause.end))


def is_running(passage: Passage, clause: Clause) -> bool:
    """Whether the clause gives a running total, as 누계 does."""
    return any(pattern("running").match(passage.text, cue.start) for cue in clause.cues)


def selectors_in(passage: Passage, clause: Clause) -> list[Selector]:
    if len(passage.sheet.rows) < 2 and not any(name.foreign for name in clause.names):
        return []
    found = list(_named(passage, clause))
    for one in _timed(passage, clause):
        last = found[-1] if found else one
        if last.field == one.field and pattern("and").fullmatch(passage.text, last.end, one.start):
            last.end, last.cells = one.end, last.cells + one.cells
            last.pick = one_of(last.field, last.cells)
        elif (
            last is not one
            and last.field == one.field
            and (one.cells or one.so_far)
            and one.start - last.end <= 1
        ):
            found[-1] = replace(one, start=last.start)  # a date and its time
            _cast(found[-1], passage, clause)
        else:
            if not one.part:
                _cast(one, passage, clause)
            found.append(one)
    return sorted(found, key=lambda selector: selector.start)


def field_of(passage: Passage, clause: Clause, name: Name) -> str:
    """Of the fields that hold a name, the one that a word beside it picks, or else the first."""
    for term in clause.terms if len(name.cells) > 1 else ():
        if min(abs(name.start - term.end), abs(term.start - name.end)) <= 4:
            for measure in term.matches:
                if isinstance(measure, Field) and measure.name in name.cells:
                    return measure.name
    return next(iter(name.cells))


def _named(passage: Passage, clause: Clause) -> Iterator[Selector]:
    text, sheet = passage.text, passage.sheet
    runs: list[tuple[str, list[Name]]] = []
    for name in clause.names:
        own = field_of(passage, clause, name)
        if runs and runs[-1][0] in name.cells and _is_listed(text, runs[-1][1][-1], name):
            runs[-1][1].append(name)
        else:
            runs.append((own, [name]))
    for own, names in runs:
        cells = tuple(dict.fromkeys(cell for name in names for cell in name.cells[own]))
        if len(names) == 2 and not text[names[0].end : names[1].start].strip():
            cells = tuple(c for c in names[0].cells[own] if c in names[1].cells[own]) or cells
        selector = Selector(names[0].start, names[-1].end, own, cells, one_of(own, cells), names)
        if any(name.foreign for name in names):
            selector.part = "unknown"
        elif len(select((selector.pick,), sheet)) == len(sheet.rows) and len(cells) == 1:
            continue  # every row has it
        _cast(selector, passage, clause)
        yield selector
    for stranger in pattern("proper").finditer(text, clause.start, clause.end):
        start, end = stranger.span()
        if (
            passage.is_free(start, end)
            and not stands_before("leads_object", text, start)
            and sheet.texts
        ):
            yield unknown(start, end)


def _is_listed(text: str, one: Name, other: Name) -> bool:
    joint = text[one.end : other.start]
    is_range = pattern("through").fullmatch(joint) and text[other.start].isdigit()
    return bool(joint == " " or is_range or pattern("and").fullmatch(joint))


def _cast(selector: Selector, passage: Passage, clause: Clause) -> None:
    text = passage.text
    nouns = (t for t in clause.terms if t.start == selector.end + 1)  # 솔봉 관측소는
    end = next((t.end for t in nouns if Field(selector.field) in t.matches), selector.end)
    is_remark = any(one.name == selector.field for one in passage.sheet.remarks)
    selector.is_topic = bool(pattern("topic").match(text, end)) and not is_remark
    if pattern("but_not").match(text, selector.end):
        selector.pick, selector.is_topic = call("not", selector.pick), False
    elif pattern("belongs").match(text, selector.end):
        selector.part = "example"
    for cue in clause.cues:
        is_korean = is_hangul(text[cue.start])
        a, b = (selector.end, cue.start) if is_korean else (cue.end, selector.start)
        if a > b or any(a <= name.start < b for name in clause.names):
            continue
        if cue.name == "than" and not any(a <= value.start < b for value in clause.values):
            is_apart = is_korean and any(
                pattern("topic").match(text, at - 1) for at in range(a + 1, b) if text[at] == " "
            )
            selector.part = selector.part or ("" if is_apart else "rival")
        elif b - a <= (2 if is_korean else 5) and not selector.part:
            counts = any(value.start > cue.start for value in clause.numbers[:1])
            if cue.name == "among" or (
                cue.name == "except" and counts and cue.end - cue.start == 1
            ):
                selector.part = "example" if is_korean else ""
            elif cue.name == "except":
                selector.pick = call("not", selector.pick)


def _timed(passage: Passage, clause: Clause) -> Iterator[Selector]:
    sheet = passage.sheet
    for value in clause.values:
        if value.kind not in MOMENTS:
            continue
        years = sheet.years * is_year(value)
        for column in years + sheet.having("time") + sheet.having("date") * (value.kind != "time"):
            if len(column.rows_of) < 2:
                continue
            limit = bound(passage.text, value, clause.values)
            cells = tuple(_agreeing(column, value))
            if day := on_its_day(clause, value, column):
                cells = tuple(cell for cell in cells if cell in day)
            if limit and len(years or sheet.having(column.role.kind)) == 1:
                if years or value.kind == "time" or column.day:
                    yield from _span(passage, value, limit, column)
                    break
            elif not limit and len(cells) < len(column.rows_of):
                until = _so_far(passage, value, column, cells)
                if cells:
                    pick, so_far = one_of(column.name, cells), until.pick if until else None
                    yield Selector(value.start, value.end, column.name, cells, pick, so_far=so_far)
                    break
                if until and select((until.pick,), sheet):
                    yield replace(until, so_far=until.pick)
                    break
    yield from _periods(clause, sheet)


def on_its_day(clause: Clause, value: Mention, column: Column) -> tuple[str, ...]:
    """The cells of the date that stands right before a time."""
    day = _day_before(clause, value, column)
    return tuple(_agreeing(column, day)) if day else ()


def _day_before(clause: Clause, value: Mention, column: Column) -> Mention | None:
    days = (one for one in clause.values if one.kind == "date" and 0 <= value.lead - one.reach <= 1)
    return next(days, None) if value.kind == "time" and column.day else None


def _so_far(
    passage: Passage, value: Mention, column: Column, cells: tuple[str, ...]
) -> Selector | None:
    """The rows up to the time of "12:00 기준", where the table has one order of time."""
    sheet = passage.sheet
    is_stamp = is_running(passage, passage.clause_at(value.start)) or is_as_of(passage, value)
    if not is_stamp or not sheet.clock or column in sheet.years:
        return None
    if any(len(one.rows_of) > 1 and one is not column for one in sheet.having("time", "date")):
        return None
    rows = sheet.in_time_order(tuple(column.rows_of[cell][0] for cell in cells))
    if column.day and column.role.kind == "time":
        is_one = value.kind == "date" or len(rows) == 1
        edge: str | int | None = column.cells[rows[-1]] if rows and is_one else None
        if not rows and _day_before(passage.clause_at(value.start), value, column):
            edge = _edge(passage, value, "<=", column)
    else:
        edge = _edge(passage, value, "<=", column)
    if edge is None:
        return None
    pick = call("<=", Field(column.name), edge)
    rows = select((pick,), sheet)
    if set(rows) != set(sheet.in_time_order(sheet.rows)[: len(rows)]):
        return None  # they pass midnight
    return Selector(value.start, value.end, column.name, (), pick, part="span")


def _span(passage: Passage, value: Mention, limit: str, column: Column) -> Iterator[Selector]:
    """The rows on one side of a time, unless it is where the table opens or ends."""
    sign = ">=" if limit in ("since", "after") else "<=" if limit == "until" else "<"
    field, sheet = Field(column.name), passage.sheet
    if sign != "<" and agrees(
        value, evaluate(then(field, "first" if sign == ">=" else "last"), sheet)
    ):
        return
    if (edge := _edge(passage, value, sign, column)) is None:
        yield unknown(value.start, value.end)
    else:
        yield Selector(value.start, value.end, limit, (), call(sign, field, edge), part="span")


def _edge(passage: Passage, value: Mention, sign: str, column: Column) -> str | int | None:
    """A time as the column's cells are compared with it."""
    if column in passage.sheet.years:
        return value.dates[0][0] or 0
    if value.kind == "time":
        clock = "{:02}:{:02}".format(*divmod(int(value.number or 0) // 60, 60))
        day = _day_before(passage.clause_at(value.start), value, column)
        return f"{own} {clock}" if day and (own := _spelt(day, column)) else clock
    if agreeing := [column.rows_of[cell][0] for cell in _agreeing(column, value)]:
        rows = passage.sheet.in_time_order(tuple(agreeing))
        return column.cells[rows[-1 if sign == "<=" else 0]]
    return _spelt(value, column)


def _spelt(value: Mention, column: Column) -> str | None:
    """A date, with what it leaves out taken from the column."""
    if not (value.dates and value.dates[0][2] and (usual := column.day)):
        return None
    year, month, day = value.dates[0]
    if usual.year == NO_YEAR:
        return f"{month or usual.month}/{day}"
    return f"{year or usual.year}-{month or usual.month:02}-{day:02}"


def _periods(clause: Clause, sheet: Sheet) -> Iterator[Selector]:
    """A part of the day or year, in a clause that gives no time of its own."""
    cue = clause.cue("forenoon", "afternoon", "period", "recent")
    if not cue or len(set(sheet.clock or ())) < 2 or any(v.kind == "time" for v in clause.values):
        return
    if cue.name in ("period", "recent") or len(times := sheet.having("time")) != 1:
        yield unknown(cue.start, cue.end)
        return
    pick = call("<" if cue.name == "forenoon" else ">=", Field(times[0].name), "12:00")
    yield Selector(cue.start, cue.end, cue.name, (), pick, part="span")


def _agreeing(column: Column, value: Mention) -> Iterator[str]:
    for cell, rows in column.rows_of.items():
        if agrees(value, column.data[rows[0]]):
            yield cell
