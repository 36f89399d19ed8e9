"""Each system's score charts: which runs they show, and what is marked along their time axis."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import chain, groupby, pairwise

from sitrep.metrics.settings import MetricSettings
from sitrep.training.systems import SYSTEMS
from warehouse.history.axes import Tick, TimeAxis
from warehouse.history.plots import Plot, Score, plot
from warehouse.history.queries import ask
from warehouse.store.engine import Connection

LEFT, RIGHT = 44, 1096
_INSET = 52
# Every metric and type is drawn beforehand, so these bound the size of the page.
_RECENT, _MOST_RUNS, _MOST_SLICES = 30, 100, 24


@dataclass(frozen=True)
class Scoring:
    """A run in which a system was scored."""

    system: str
    run_id: str
    time: datetime
    split: str
    eval_set_id: str
    n: int
    synthetic: bool


@dataclass(frozen=True)
class Release:
    time: datetime
    decision: str
    model_id: str
    reason: str


@dataclass(frozen=True)
class Stretch:
    """Neighbouring scorings that have something in common with the `first` of them."""

    left: int
    right: int
    first: Scoring


@dataclass(frozen=True)
class Period:
    name: str
    runs: int
    shown: int
    ticks: list[Tick]
    eval_sets: list[Stretch]
    synthetic: list[Stretch]
    releases: list[tuple[int, Release]]
    plots: list[Plot]
    about_runs: list[dict[str, object]]


@dataclass(frozen=True)
class SystemScores:
    system: str
    metrics: list[str]
    slices: list[str]
    slices_left_out: int
    periods: list[Period]


def system_scores(connection: Connection) -> Iterator[SystemScores]:
    everything = (Scoring(**row) for row in ask(connection, "scorings"))
    for system, own in groupby(everything, lambda scoring: scoring.system):
        yield _system(connection, system, list(own))


def _system(connection: Connection, system: str, scorings: list[Scoring]) -> SystemScores:
    spans = {"All runs": scorings}
    if len(scorings) > _RECENT:
        spans[f"Last {_RECENT} runs"] = scorings[-_RECENT:]
    shown = {one.run_id: one for span in spans.values() for one in _thinned(span)}
    series: dict[tuple[str, str], list[Score]] = defaultdict(list)
    sizes: Counter[str] = Counter()
    for row in ask(connection, "scores", system=system, runs=list(shown)):
        scoring, metric, slice = shown[row.pop("run_id")], row.pop("metric"), row.pop("slice")
        series[metric, slice].append(Score(scoring.time, **row))
        sizes[slice] = max(sizes[slice], row["n"])
    slices = sorted(sizes, key=lambda name: (name != "all", -sizes[name], name))[:_MOST_SLICES]
    series = {key: scores for key, scores in series.items() if key[1] in slices}
    releases = [Release(**row) for row in ask(connection, "changes_of_champion", system=system)]
    periods = [_period(name, span, series, releases) for name, span in spans.items()]
    main = SYSTEMS[system].problem(MetricSettings()).gate_metric.name if system in SYSTEMS else ""
    metrics = sorted({metric for metric, _ in series}, key=lambda name: (name != main, name))
    return SystemScores(system, metrics, slices, len(sizes) - len(slices), periods)


def _thinned(scorings: Sequence[Scoring]) -> list[Scoring]:
    """Runs are skipped, not averaged: a mean would mix scores that are not comparable."""
    stride = math.ceil(len(scorings) / _MOST_RUNS)
    return [scorings[at] for at in sorted({0, *range(len(scorings) - 1, 0, -stride)})]


def _period(
    name: str,
    scorings: Sequence[Scoring],
    series: dict[tuple[str, str], list[Score]],
    releases: Sequence[Release],
) -> Period:
    shown = _thinned(scorings)
    releases = [release for release in releases if release.time >= shown[0].time]
    last = max([shown[-1].time, *(release.time for release in releases)])
    # The gate decides moments after the scoring, and those moments must not fill the axis.
    if len(shown) == 1 and all(release.decision == "promote" for release in releases):
        last = shown[0].time
    times = TimeAxis(shown[0].time, last, LEFT + _INSET, RIGHT - _INSET)
    moments = {scoring.time: at for at, scoring in enumerate(shown)}
    models: dict[datetime, dict[str, str]] = defaultdict(dict)
    for score in chain.from_iterable(series.values()):
        models[score.time][score.role] = score.model_id
    plots = [
        plot(*key, own, times, shift=4 if len(shown) <= _RECENT else 2, runs=moments)
        for key, scores in series.items()
        if (own := sorted((s for s in scores if s.time in moments), key=lambda s: s.time))
    ]
    return Period(
        name,
        len(scorings),
        len(shown),
        times.ticks(),
        _stretches(shown, times, lambda scoring: scoring.eval_set_id),
        [one for one in _stretches(shown, times, lambda s: s.synthetic) if one.first.synthetic],
        [(times.place(release.time), release) for release in releases],
        plots,
        [_about(scoring, models[scoring.time]) for scoring in shown],
    )


def _about(scoring: Scoring, models: dict[str, str]) -> dict[str, object]:
    examples = f"{scoring.split} set {scoring.eval_set_id}, {scoring.n:,} examples in all"
    return {
        "when": f"{scoring.time.astimezone():%Y-%m-%d %H:%M}",
        "set": examples,
        "models": models,
    }


def _stretches(
    scorings: Sequence[Scoring], times: TimeAxis, key: Callable[[Scoring], object]
) -> list[Stretch]:
    changes = [(old, new) for old, new in pairwise(scorings) if key(old) != key(new)]
    edges = [(times.place(old.time) + times.place(new.time)) // 2 for old, new in changes]
    firsts = [scorings[0], *(new for _, new in changes)]
    return list(map(Stretch, [LEFT, *edges], [*edges, RIGHT], firsts))
