"""A briefing as an HTML page, as Markdown and as JSON Lines."""

import json
from collections import Counter
from dataclasses import asdict
from typing import Any

from sitrep.artifacts.fingerprint import fingerprint
from sitrep.briefing import marks
from sitrep.briefing.contents import SYSTEMS, Briefing, Item
from sitrep.briefing.labels import Labels
from sitrep.briefing.overview.formats import OverviewPart
from sitrep.briefing.settings import Language
from sitrep.interface.pages import markdown_templates, templates


def as_html(briefing: Briefing, language: Language) -> str:
    items = briefing.contents.items
    filters = {
        "type": Counter(item.table.report_type for item in items),
        "exercise": Counter(item.table.exercise_id for item in items),
        "flag": Counter(kind for item in items for kind in item.concerns),
    }
    page = templates("sitrep.briefing").get_template("briefing.html.jinja")
    return page.render(_context(briefing, language), filters=filters, key_of=_key)


def as_markdown(briefing: Briefing, language: Language) -> str:
    environment = markdown_templates("sitrep.briefing")
    return environment.get_template("briefing.md.jinja").render(_context(briefing, language))


def as_json_lines(briefing: Briefing) -> str:
    """A line for each report, with the keys of `write` and more."""
    contents = briefing.contents
    chosen = {place for summary in contents.summaries for place in summary.chosen}
    lines = (
        _record(item)
        | {"in_summary": place in chosen, "date": briefing.date, "models": contents.models}
        for place, item in enumerate(contents.items)
    )
    return "".join(json.dumps(line, ensure_ascii=False) + "\n" for line in lines)


def _context(briefing: Briefing, language: Language) -> dict[str, Any]:
    numbered = list(enumerate(briefing.contents.items))
    return {
        "briefing": briefing,
        "items": briefing.contents.items,
        "notices": (*briefing.notices, *briefing.contents.failures),
        "models": {name: briefing.contents.models.get(name) for name in SYSTEMS},
        "sections": {
            "attention": [(place, item) for place, item in numbered if item.concerns],
            "rest": [(place, item) for place, item in numbered if not item.concerns],
        },
        "say": Labels(language),
        "marks": marks,
        "overview": OverviewPart(briefing, language),
    }


def _key(item: Item) -> str:
    """Names a report's unsaved correction in the browser's storage."""
    return fingerprint(item.source, item.table.exercise_id, item.table.report_id, item.report.text)


def _record(item: Item) -> dict[str, Any]:
    table, report = item.table, asdict(item.report)
    return {
        "report_id": table.report_id,
        "report": report.pop("text"),
        **report,
        "exercise_id": table.exercise_id,
        "report_type": table.report_type,
        "source": item.source,
        "author": item.author,
        "draft": item.draft or None,
        "verdicts": list(map(asdict, item.checks)),
        "needs_review": bool(item.concerns),
        "rows": [dict(zip(table.fields, row, strict=True)) for row in table.rows],
    }
