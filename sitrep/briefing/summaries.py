"""Each exercise's summary: whole reports, the most important first, as an update on those read."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from sitrep.briefing.contents import Item, Summary
from sitrep.briefing.repeats import corrected_reports, gist
from sitrep.data.documents import Document

if TYPE_CHECKING:
    from sitrep.summarizer.summarizer import Summarizer

# The other flags say that a report is incomplete, not that it is false.
_UNTRUE = ("unsupported", "refuted", "missing_cell", "unfinished", "unusual")


def summarize_by_exercise(
    items: Sequence[Item], read_before: Mapping[str, Sequence[str]], folder: Path | None, most: int
) -> tuple[Summary, ...]:
    """Only checked reports are quoted, and whole, so that each value keeps its cell."""
    exercises: dict[str, dict[int, Item]] = defaultdict(dict)
    for place, item in enumerate(items):
        exercises[item.table.exercise_id][place] = item
    summarizer = cache(lambda: _summarizer(folder))
    summaries = (
        _summary(name, own, set(map(_line, read_before.get(name, ()))), summarizer, most)
        for name, own in exercises.items()
    )
    return tuple(sorted(summaries, key=lambda summary: -summary.reports))


def _summarizer(folder: Path | None) -> "Summarizer":
    from sitrep.summarizer.card import Card
    from sitrep.summarizer.methods.catalogue import EXTRACTIVE
    from sitrep.summarizer.summarizer import Summarizer

    extracts = folder and Card.load(folder).method in EXTRACTIVE
    return Summarizer.load(folder) if folder and extracts else Summarizer()


def _summary(
    exercise_id: str,
    items: Mapping[int, Item],
    read: set[str],
    summarizer: Callable[[], "Summarizer"],
    most: int,
) -> Summary:
    """Where too few reports have a weight, the summarizer picks among the routine ones."""
    lines = {place: _line(item.report.text) for place, item in items.items()}
    corrects, weights = corrected_reports(items)
    standing = items.keys() - corrects.values()
    news = sorted((p for p in standing if lines[p] not in read), key=lambda p: (-weights[p], p))
    untrue = {p for p in news if any(one.startswith(_UNTRUE) for one in items[p].concerns)}
    alike: dict[object, list[int]] = defaultdict(list)
    for place in (place for place in news if place not in untrue):
        alike[place if place in corrects else gist(items[place])].append(place)
    folded = {first: tuple(others) for first, *others in alike.values()}
    chosen = _varied([place for place in folded if weights[place] > 0], items, most)
    least = min(weights[place] for place in chosen) if len(chosen) == most else 0
    withheld = [place for place in news if place in untrue and weights[place] > least]
    if len(chosen) < most and (routine := sorted(folded.keys() - chosen)):
        summary = summarizer().summarize(
            [Document(str(place), lines[place]) for place in routine],
            sentences=most - len(chosen),
            lines=True,
            already_read=sorted(read),
        )
        chosen += [int(sentence.source) for sentence in summary.sentences]
    return Summary(
        exercise_id,
        len(items),
        sum(bool(item.concerns) for item in items.values()),
        tuple(chosen),
        sum(line in read for line in lines.values()),
        {place: folded[place] for place in chosen if folded[place]},
        {place: corrects[place] for place in chosen if place in corrects},
        tuple(withheld[:most]),
    )


def _varied(ranked: list[int], items: Mapping[int, Item], most: int) -> list[int]:
    """Among reports that matter for the same reason, the sides take turns, and then categories."""

    def why(place: int) -> object:
        return [(one.kind, one.subject) for one in items[place].importance.reasons[:1]] or place

    def turn(place: int) -> tuple[int, int]:
        own = items[place].importance
        earlier = [items[other].importance for other in chosen if why(other) == why(place)]
        of_side = [one for one in earlier if one.side == own.side]
        return len(of_side), sum(one.category == own.category for one in of_side)

    chosen: list[int] = []
    while ranked and len(chosen) < most:
        chosen.append(min((place for place in ranked if why(place) == why(ranked[0])), key=turn))
        ranked = [place for place in ranked if place != chosen[-1]]
    return chosen


def _line(text: str) -> str:
    return " ".join(text.split())
