"""What each row adds to each measure."""

from dataclasses import dataclass

import numpy as np

from sitrep.briefing.overview.contents import ENTITIES, EVENTS, KINDS, Caveat, Counted
from sitrep.briefing.overview.log import REPORT_TYPE, Log, combined
from sitrep.briefing.overview.parts import LOSS_WEIGHT
from sitrep.briefing.overview.settings import Measure, OverviewSettings
from sitrep.data.table import Table
from sitrep.facts.evaluation import select
from sitrep.facts.expressions import Call, Field, Pick, call, names_in
from sitrep.facts.roles import Role
from sitrep.facts.sheet import Column, Sheet
from sitrep.facts.syntax import parse

_WEIGHTS = {"losses": LOSS_WEIGHT, "hits": 3, EVENTS: 0}
_CHUNK = 50_000


@dataclass(frozen=True)
class Tally:
    """`amounts` has what each row adds, and NaN for a row that the measure does not pick.
    `side` and `category` are the columns that divide it."""

    counted: Counted
    amounts: np.ndarray
    side: str | None
    category: str | None

    @property
    def adds(self) -> np.ndarray:
        return np.nan_to_num(self.amounts) != 0


def tallies(log: Log, settings: OverviewSettings) -> tuple[list[Tally], list[Caveat]]:
    """Events first. A measure that names a column the log lacks is left out, not given as 0."""
    found, caveats = [], []
    known = {*log.rows.column_names}
    for name, measure in ({EVENTS: Measure(value="count(rows)")} | settings.measures).items():
        expression = parse(measure.value)
        assert isinstance(expression, Call)
        if lacking := [field for field in names_in(expression) if field not in known]:
            caveats.append(Caveat("no_column", subject=f"{name}: {lacking[0]}"))
            continue
        amounts, unread = _amounts(log, expression)
        caveats += [Caveat("unread", unread, next(names_in(expression), name))] * bool(unread)
        weight = _WEIGHTS.get(name, 1) if measure.weight is None else measure.weight
        side, category = measure.side or settings.side, measure.category or settings.category
        found.append(_tally(name, measure.value, amounts, side, category, measure.label, weight))
    # Among a battle's events, every munition is an entity too.
    if settings.entity in log.fields and not (settings.event and settings.measures):
        codes = log.coded(settings.entity).codes
        firsts = np.unique(codes, return_index=True)[1]
        amounts = np.full(len(log), np.nan)
        amounts[firsts[codes[firsts] >= 0]] = 1
        value = str(call("distinct", Field(settings.entity, ("filled",))))
        # An entity has many kinds of event, and would be counted under its first alone.
        is_its_own = settings.category not in (settings.event, REPORT_TYPE)
        category = settings.category if is_its_own else None
        found.append(_tally(ENTITIES, value, amounts, settings.side, category))
    if settings.event in log.fields and settings.event != settings.category:
        found.append(_tally(KINDS, "count(rows)", np.ones(len(log)), settings.side, settings.event))
    return found, caveats


def _tally(
    name: str,
    value: str,
    amounts: np.ndarray,
    side: str | None,
    category: str | None,
    label: tuple[str, str] | None = None,
    weight: float = 0,
) -> Tally:
    definition = f"{value} by {side or ''}, {category or ''}"
    return Tally(Counted(name, value, definition, label, weight), amounts, side, category)


def _amounts(log: Log, expression: Call) -> tuple[np.ndarray, int]:
    """With the number of picked rows whose cell should give an amount, and does not."""
    (field,) = expression.arguments
    assert isinstance(field, Field)
    is_picked = np.ones(len(log), bool)
    for pick in field.picks:
        is_picked &= _picked(log, Field("", (pick,)) if pick != "filled" else Field(""))
    if not field.name:
        return np.where(is_picked, 1, np.nan), 0
    is_written = log.coded(field.name).codes >= 0
    if expression.name == "count":
        is_picked &= _picked(log, Field(field.name, ("filled",)))
        return np.where(is_picked, 1, np.nan), 0
    numbers = log.numbers(field.name) if is_written.any() else np.full(len(log), np.nan)
    is_due = is_picked & (is_written | ("filled" not in field.picks))
    return np.where(is_picked, numbers, np.nan), int((is_due & np.isnan(numbers)).sum())


def _picked(log: Log, field: Field) -> np.ndarray:
    """The checker's own evaluation, once for each set of cells that the picks read."""
    picks: tuple[Pick, ...] = field.picks
    if not picks:
        return np.ones(len(log), bool)
    names = tuple(dict.fromkeys(names_in(field))) or (REPORT_TYPE,)
    codes = combined(*(log.coded(name).codes for name in names))
    firsts = np.unique(codes, return_index=True)[1]
    holds = np.zeros(len(firsts), bool)
    for start in range(0, len(firsts), _CHUNK):
        own = log.rows.select(names).take(firsts[start : start + _CHUNK]).to_pydict()
        sheet = Sheet(Table("", (), ((),) * len(own[names[0]])))
        for name, cells in own.items():
            role = log.roles.get(name, Role("category"))
            sheet.columns[name] = Column(name, cells, role)
        holds[start + np.array(select(picks, sheet, field.name), int)] = True
    return holds[codes]
