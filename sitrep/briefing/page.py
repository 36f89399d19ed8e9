"""The briefing as one HTML file of bounded size, and the parts of it that a correction changes."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache
from typing import Any
from urllib.parse import urlencode

from markupsafe import Markup

from sitrep.artifacts.fingerprint import fingerprint
from sitrep.briefing import marks
from sitrep.briefing.contents import SYSTEMS, Briefing, Correction, Item, Key, Notice
from sitrep.briefing.labels import Labels
from sitrep.briefing.overview.formats import OverviewPart
from sitrep.briefing.settings import Language
from sitrep.data.corrections import STANDING, UNPLACED, WAITING
from sitrep.interface.pages import templates

MOST_BYTES = 14_500_000
_ROW_LIMITS = (10_000, 200, 50, 20, 10, 5, 3)
_MOST_NAMED = 8
_SCRIPTS = ("page", "storage", "values", "filters", "editing", "saving", "start")


def context(briefing: Briefing, language: Language) -> dict[str, Any]:
    """What the page and the Markdown share."""
    numbered = list(enumerate(briefing.contents.items))
    entries = briefing.corrections.entries
    return {
        "briefing": briefing,
        "items": briefing.contents.items,
        "notices": notices(briefing),
        "models": {name: briefing.contents.models.get(name) for name in SYSTEMS},
        "sections": {
            "attention": [(place, item) for place, item in numbered if item.concerns],
            "rest": [(place, item) for place, item in numbered if not item.concerns],
        },
        "waiting": [one for one in entries if one.state in WAITING],
        "settled": [one for one in entries if one.is_listed and one.state not in WAITING],
        "say": Labels(language, briefing.type_names),
        "marks": marks,
        "overview": OverviewPart(briefing, language),
    }


def notices(briefing: Briefing) -> tuple[Notice, ...]:
    """The banner's lines."""
    waiting = []
    for state in WAITING:
        own = [one for one in briefing.corrections.entries if one.state == state]
        files = dict.fromkeys(one.file for one in own if state in UNPLACED)
        keys = tuple(dict.fromkeys(one.key for one in own if one.is_placed))[:_MOST_NAMED]
        subject = ", ".join(list(files)[:_MOST_NAMED])
        waiting += [Notice(state, subject, "", "sitrep review", keys, len(own))] * bool(own)
    failures = (replace(one, command="sitrep doctor") for one in briefing.contents.failures)
    return (*briefing.notices, *failures, *waiting)


def as_served(html: bytes) -> bytes:
    """A page that may talk to the server that it came from. Its script then does."""
    return html.replace(b"connect-src 'none'", b"connect-src 'self'", 1)


def name_of(key: Key) -> str:
    """A report's name in the page's address. `nameOf` in page.js gives the same."""
    source, *ids = key
    return "/".join(filter(None, (source * (source != "default"), *ids)))


class Page:
    def __init__(self, briefing: Briefing, language: Language, in_parts: bool = False) -> None:
        self._briefing, self._notes = briefing, marks.Notes(by_content=in_parts)
        self._history: dict[Key, list[Correction]] = defaultdict(list)
        for one in briefing.corrections.entries:
            self._history[one.key] += [one] * one.is_placed
        self._environment = templates("sitrep.briefing")
        self._environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False}
        self._context: dict[str, Any] = context(briefing, language) | {
            "notes": self._notes,
            "address_of": lambda key: "#" + urlencode({"report": name_of(key)}),
            "name_of": name_of,
            "legacy_key": lambda item: fingerprint(*item.key, item.report.text),
            "as_item": lambda item, one: replace(item, report=one.report, checks=()),
            "STANDING": STANDING,
            "WAITING": WAITING,
        }
        self._macros: Any = self._environment.get_template("report.html.jinja").make_module(
            self._context
        )

    def html(self, most_bytes: int = MOST_BYTES) -> str:
        """Tables lose rows before any report is left out, and the banner says so."""
        briefing, template = self._briefing, self._environment.get_template("briefing.html.jinja")
        items, earlier = briefing.contents.items, briefing.corrections.earlier
        own = {f"r{place}": item for place, item in enumerate(items)}
        own |= {f"e{place}": item for place, item in enumerate(earlier)}
        whole: dict[str, Any] = self._context | {
            "macros": self._macros,
            "filters": _filters([*items, *earlier]),
            "scripts": _SCRIPTS,
            "facts": self._facts,
            "overview_html": cache(self._context["overview"].html),
        }
        room = most_bytes - _size(template.render(whole, articles={}))
        limit = next((n for n in _ROW_LIMITS if _estimate(own.values(), n) < room), _ROW_LIMITS[-1])
        articles, noted = {}, self._notes.size
        for name in self._by_priority(own):
            article = self._article(name, own[name], limit)
            room -= _size(article) + 1
            if room < self._notes.size - noted + 5000:
                break
            articles[name] = article
        cut = sum(len(own[name].table.rows) > limit for name in articles)
        files = f"out/briefings/{briefing.name or briefing.date}"
        lost = [Notice("rows_cut", str(limit), count=cut, command=f"{files}.jsonl")] * bool(cut)
        if left := len(own) - len(articles):
            lost.append(Notice("too_large", count=left, command=f"{files}.md"))
        return template.render(whole, articles=articles, notices=(*whole["notices"], *lost))

    def changes(self) -> dict[str, Any]:
        """What a served page puts in place of its own banner, list and corrected reports."""
        briefing, macros = self._briefing, self._macros
        items = (*briefing.contents.items, *briefing.corrections.earlier)
        corrected = (item for item in items if self._history.get(item.key))
        return {
            "articles": [(item.key, self._article("", item, _ROW_LIMITS[1])) for item in corrected],
            "waiting": macros.banner([n for n in self._context["notices"] if n.kind in WAITING]),
            "listing": macros.listing(),
            "received": briefing.corrections.received,
            "notes": self._notes.listed(),
        }

    def _facts(self) -> dict[str, Any]:
        briefing = self._briefing
        return {
            **{name: getattr(briefing, name) for name in ("date", "name", "edition", "workspace")},
            "received": briefing.corrections.received,
            "notes": self._notes.listed(),
            "words": self._context["say"].groups("script", "state", "ruling"),
        }

    def _by_priority(self, own: dict[str, Item]) -> list[str]:
        summaries = self._briefing.contents.summaries
        quoted = {f"r{place}" for one in summaries for place in one.chosen}

        def rank(name: str) -> tuple[object, ...]:
            item = own[name]
            is_wanted = name in quoted or bool(self._history.get(item.key))
            return not is_wanted, not item.concerns, -item.importance.weight

        return sorted(own, key=rank)

    def _article(self, name: str, item: Item, limit: int) -> Markup:
        runs = list(marks.runs(item))
        rows = _rows_shown(item, runs, limit)
        return self._macros.article(name, item, runs, rows, self._history.get(item.key, ()))


def _rows_shown(item: Item, runs: Sequence[marks.Run], limit: int) -> Sequence[int]:
    """Of a table that is too long, first the rows that its report singles out."""
    every = range(len(item.table.rows))
    if len(every) <= limit:
        return every
    named = sorted((rows for run in runs for _, rows in run.cells if rows), key=len)
    wanted = dict.fromkeys((*(row for rows in named for row in rows), *every[:limit]))
    return sorted(list(wanted)[:limit])


def _estimate(items: Iterable[Item], limit: int) -> int:
    """About how many bytes the reports take, if no table shows more than `limit` rows."""
    total = 0
    for item in items:
        table, report = item.table, item.report
        row = _size("".join(table.rows[0])) + 5 * len(table.fields) + 16 if table.rows else 0
        total += row * min(limit, len(table.rows)) + _size("<th>".join(table.fields))
        total += 600 + _size(report.text) + 50 * max(len(report.values), len(report.statements))
    return total


def _filters(items: Sequence[Item]) -> dict[str, Counter[str]]:
    return {
        "type": Counter(item.table.report_type for item in items),
        "exercise": Counter(item.table.exercise_id for item in items),
        "flag": Counter(kind for item in items for kind in item.concerns),
    }


def _size(text: str) -> int:
    return len(text.encode())
