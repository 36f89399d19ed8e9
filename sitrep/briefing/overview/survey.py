"""From an exercise's whole log to its overview, and to the importance of each report."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from sitrep.briefing.overview import figures, maps, parts
from sitrep.briefing.overview.clock import read_clock
from sitrep.briefing.overview.contents import LEAST, MOST, Caveat, Importance, Overview
from sitrep.briefing.overview.importance import weigh
from sitrep.briefing.overview.log import Log
from sitrep.briefing.overview.settings import OverviewSettings
from sitrep.briefing.overview.tallies import tallies
from sitrep.briefing.overview.timeline import stretches_of, timeline
from sitrep.facts.language import pattern
from sitrep.facts.roles import read_header

_FEWEST_WITH_TOTAL = 3  # as in a sheet


@dataclass(frozen=True)
class Request:
    """`places` are those of the briefing's reports, by report_id. `time` is the column by which
    the source cuts tables. With no `room`, in bytes, for rows, nothing is drawn either."""

    heading: Overview
    places: Mapping[str, int] = field(default_factory=dict)
    settings: OverviewSettings | None = None
    time: str | None = None
    earlier: figures.Earlier = field(default_factory=dict)
    room: int = 1_000_000


def survey(log: Log, request: Request) -> tuple[Overview, dict[int, Importance]]:
    log, corrected, caveats = _standing(log, request.settings)
    settings = parts.settled(log, request.settings)
    clock = read_clock(log, request.time)
    order = np.argsort(clock.times, kind="stable") if clock else np.arange(len(log))
    places = log.tables.spread([request.places.get(name, -1) for name in log.tables.texts], -1)
    counted, uncounted = tallies(log, settings)
    caveats += uncounted
    found = []
    for tally in counted:
        own, lumped = figures.divided(log, tally, order)
        found += figures.compared(own, tally.counted, request.earlier)
        caveats += lumped
    levels = parts.levels(log, settings, request.time)
    for level in levels:
        found += figures.extremes(log, level, order)
    listed, excerpt = figures.excerpted(log, found, order, places, request.room)
    sides = _sides(found, settings.sides)
    overview = replace(
        request.heading,
        span=clock.span if clock else None,
        measures=tuple(tally.counted for tally in counted),
        figures=tuple(listed),
        sides=sides,
        words=request.heading.words | settings.words,
        units={one: log.roles[one].unit for one in levels if not read_header(one).unit},
        has_events=bool(settings.event),
    )
    if request.room:
        measures = [one for one in counted if one.counted.name in settings.measures]
        stretches = stretches_of(clock)[2] if clock else np.full(len(log), -1)
        north, east = maps.positions(log)
        weightiest = sorted(measures, key=lambda tally: -tally.counted.weight)
        placed = order[np.isfinite(north[order])]
        plot = maps.Plot(log, settings, weightiest, placed, north, east, stretches, places)
        drawn, undrawn = maps.maps(plot, bool(request.settings and request.settings.entity))
        caveats += undrawn
        overview = replace(overview, is_shown=True, excerpt=excerpt, maps=drawn)
        if clock and clock.span.end > clock.span.start:
            own_timeline = timeline(log, clock, counted[0], measures, sides, levels, places)
            overview = replace(overview, timeline=own_timeline)
    if clock and (untimed := int(np.isnan(clock.times).sum())):
        caveats.append(Caveat("untimed", untimed))
    weighed = weigh(log, settings, counted, order, places)
    for name in corrected.keys() & request.places.keys():
        place = request.places[name]
        weighed[place] = replace(weighed.get(place, Importance()), corrects=corrected[name])
    return replace(overview, caveats=(*overview.caveats, *dict.fromkeys(caveats))), weighed


def _standing(
    log: Log, settings: OverviewSettings | None
) -> tuple[Log, dict[str, str], list[Caveat]]:
    """Without the rows that would be counted twice: totals, and tables that others replace.
    With the report_id that each correction names."""
    tables, is_total, speaks = log.tables, np.zeros(len(log), bool), np.zeros(len(log), bool)
    for name in log.texts:
        is_total |= log.coded(name).matching(pattern("totals"), whole=True)
        speaks |= log.coded(name).matching(pattern("correction"))
    is_total &= np.bincount(tables.codes)[tables.codes] >= _FEWEST_WITH_TOTAL
    named = log.coded(settings.corrects if settings else None)
    pairs = set(
        zip(*(one.codes[named.codes >= 0].tolist() for one in (tables, named)), strict=True)
    )
    corrected = {tables.texts[own]: named.texts[other] for own, other in sorted(pairs)}
    corrected = {own: other for own, other in corrected.items() if own != other}
    replaced = set(corrected.values()) - {own for own in corrected if _is_in_ring(own, corrected)}
    is_replaced = tables.spread([name in replaced for name in tables.texts], False)
    counts = {
        "totals": is_total.sum(),
        "replaced": is_replaced.sum(),
        "corrections": (speaks & (named.codes < 0) & ~is_replaced).sum(),
    }
    unwanted = is_total | is_replaced
    if unwanted.all():
        return log, corrected, []
    caveats = [Caveat(kind, int(count)) for kind, count in counts.items() if count]
    return log.without(unwanted), corrected, caveats


def _is_in_ring(name: str, corrected: Mapping[str, str]) -> bool:
    """Reports that correct each other replace nothing."""
    seen, at = set(), corrected.get(name)
    while at is not None and at not in seen:
        seen.add(at)
        at = corrected.get(at)
    return name in seen


def _sides(found: Sequence[figures.Found], first: Sequence[str]) -> tuple[str | None, ...]:
    """As set, then the largest first, and last the rows with none."""
    sizes: Counter[str | None] = Counter()
    for one in found:
        if one.figure.measure not in (LEAST, MOST) and (len(one.rows) or one.figure.before):
            sizes[one.figure.side] += len(one.rows)
    rank = {side: at for at, side in enumerate(first)}
    return tuple(
        sorted(sizes, key=lambda s: (s is None, rank.get(s or "", len(rank)), -sizes[s], s or ""))
    )
