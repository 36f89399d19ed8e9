"""Each exercise's summary: whole reports, chosen as an update on those read before."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

from sitrep.briefing.contents import Item, Summary
from sitrep.data.documents import Document

# The other flags say that a report is incomplete, not that it is false.
_UNTRUE = ("unsupported", "refuted", "missing_cell", "unfinished", "unusual")


def summarize_by_exercise(
    items: Sequence[Item], read_before: Mapping[str, Sequence[str]], folder: Path | None, most: int
) -> tuple[Summary, ...]:
    """Only checked reports are quoted, and whole, so that each value keeps its cell."""
    from sitrep.summarizer.card import Card
    from sitrep.summarizer.methods.catalogue import EXTRACTIVE
    from sitrep.summarizer.summarizer import Summarizer

    extracts = folder and Card.load(folder).method in EXTRACTIVE
    summarizer = Summarizer.load(folder) if folder and extracts else Summarizer()
    exercises = defaultdict(list)
    for place, item in enumerate(items):
        exercises[item.table.exercise_id].append(place)
    summaries = []
    for exercise_id, places in exercises.items():
        read = set(map(_line, read_before.get(exercise_id, ())))
        lines = {place: _line(items[place].report.text) for place in places}
        sound = [p for p in places if not any(c.startswith(_UNTRUE) for c in items[p].concerns)]
        summary = summarizer.summarize(
            [Document(str(place), lines[place]) for place in sound],
            sentences=most,
            lines=True,
            already_read=sorted(read),
        )
        chosen = tuple(int(sentence.source) for sentence in summary.sentences)
        flagged = sum(bool(items[place].concerns) for place in places)
        repeated = sum(line in read for line in lines.values())
        summaries.append(Summary(exercise_id, len(places), flagged, chosen, repeated))
    return tuple(sorted(summaries, key=lambda summary: -summary.reports))


def _line(text: str) -> str:
    return " ".join(text.split())
