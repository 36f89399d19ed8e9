"""The overview's part of the briefing's page and of its Markdown, and its own JSON Lines."""

import json
from collections.abc import Iterator, Sequence
from functools import cached_property
from importlib.resources import files
from typing import Any

from markupsafe import Markup

from sitrep.artifacts.fingerprint import fingerprint
from sitrep.briefing.contents import Briefing, Summary
from sitrep.briefing.overview import pictures
from sitrep.briefing.overview.clock import written
from sitrep.briefing.overview.contents import SPAN, Overview
from sitrep.briefing.overview.labels import Words
from sitrep.briefing.overview.tables import Tables
from sitrep.briefing.settings import Language
from sitrep.interface.pages import markdown_templates, templates

MOST_BYTES = 3_000_000
_MOST_REASONS = 2


def _inlined(name: str) -> str:
    return (files(__package__) / "templates" / name).read_text(encoding="utf-8")


class OverviewPart:
    """What the briefing's templates know as `overview`."""

    def __init__(self, briefing: Briefing, language: Language) -> None:
        self._briefing, self._language, self.say = briefing, language, Words(language)
        self.shown = [Tables(one, language) for one in briefing.overviews if one.is_shown]
        self.style = _inlined("overview.css") * bool(self.shown)
        self.script = _inlined("overview.js") * bool(self.shown)

    def unshown(self, shown: int) -> str:
        more = len(self._briefing.overviews) - shown
        return self.say("unshown", f"{more:,}") if more else ""

    def html(self) -> Markup:
        return self._html

    @cached_property
    def _html(self) -> Markup:
        """Exercises past the limit of size are left out, and it says so."""
        if not self.shown:
            return Markup()
        environment = templates(__package__)
        exercise, room = environment.get_template("exercise.html.jinja"), MOST_BYTES
        parts: list[Markup] = []
        for tables in self.shown:
            own = tables.overview
            part = exercise.render(
                tables=tables,
                overview=own,
                say=tables.say,
                pictures=pictures.Pictures(tables),
                sizes=pictures,
                data=_data(own),
                name=fingerprint(own.source, own.exercise_id)[:6],
                is_open=not parts,
            )
            if (room := room - len(part.encode())) < 0 and parts:
                break
            parts.append(Markup(part))
        whole = environment.get_template("overview.html.jinja")
        unshown = self.unshown(len(parts))
        return Markup(whole.render(parts=parts, say=self.say, unshown=unshown, sizes=pictures))

    def markdown(self) -> Markup:
        if not self.shown:
            return Markup()
        template = markdown_templates(__package__).get_template("overview.md.jinja")
        unshown = self.unshown(len(self.shown))
        return Markup(template.render(shown=self.shown, say=self.say, unshown=unshown))

    def remarks(self, summary: Summary, place: int) -> list[str]:
        """Why a report is in the summary, and what else it stands for."""
        items = self._briefing.contents.items
        item, key = items[place], (items[place].source, summary.exercise_id)
        own = next((o for o in self._briefing.overviews if (o.source, o.exercise_id) == key), None)
        say = Words(self._language, own)
        remarks = list(map(say.reason, item.importance.reasons[:_MOST_REASONS]))
        if place in summary.corrects:
            remarks.append(say("corrects", items[summary.corrects[place]].table.report_id))
        if others := summary.folded.get(place):
            remarks.append(say("folded", f"{len(others) + 1:,}"))
        return remarks


def _data(overview: Overview) -> Markup:
    """What the script needs, as the text of an element that no cell can close."""
    data = {
        "figures": [(f.expression, f.count, f.rows, _runs(f.places)) for f in overview.figures],
        "excerpt": vars(overview.excerpt),
        "stretches": list(map(_runs, overview.timeline.places if overview.timeline else ())),
        "marks": [
            [(_runs(mark.stretches), _runs(mark.places)) for mark in drawn.marks]
            for drawn in overview.maps
        ],
    }
    text = json.dumps(data, ensure_ascii=False, separators=(",", ":"))
    return Markup(text.replace("<", "\\u003c"))


def _runs(numbers: Sequence[int]) -> list[int]:
    """Rising numbers, where -n stands for the n that follow the one before."""
    runs: list[int] = []
    for at, number in enumerate(numbers):
        if not at or number != numbers[at - 1] + 1:
            runs.append(number)
        elif runs[-1] < 0:
            runs[-1] -= 1
        else:
            runs.append(-1)
    return runs


def as_figure_lines(briefing: Briefing) -> str:
    """A line for each measure, side and category. A measure's lines add up to its whole."""
    lines = (
        {"exercise_id": one.exercise_id, **line, "source": one.source, "date": briefing.date}
        | {"complete": all(caveat.kind != "too_large" for caveat in one.caveats)}
        for one in briefing.overviews
        for line in _figure_lines(one)
    )
    return "".join(json.dumps(line, ensure_ascii=False) + "\n" for line in lines)


def _figure_lines(overview: Overview) -> Iterator[dict[str, Any]]:
    for one in overview.figures:
        yield {
            "measure": one.measure,
            "side": one.side,
            "category": one.category,
            "value": _plain(one.value),
            "before": None if one.before is None else _plain(one.before),
            "rows": one.count,
            "expression": one.expression or None,
        }
    if span := overview.span:
        start, end = (written(span.kind, time, 1) + span.zone for time in (span.start, span.end))
        line = {"measure": SPAN, "side": None, "category": None}
        ends = (span.start, span.end) if span.kind == "count" else (start, end)
        yield line | {"value": _plain(span.end - span.start), "start": ends[0], "end": ends[1]}


def _plain(number: float) -> float:
    return int(number) if float(number).is_integer() else number
