"""A briefing as an HTML page, as Markdown and as JSON Lines."""

import json
from collections.abc import Iterator
from typing import Any

from sitrep.briefing.contents import Briefing, Item
from sitrep.briefing.page import Page, context
from sitrep.briefing.settings import Language
from sitrep.interface.pages import markdown_templates


def as_html(briefing: Briefing, language: Language) -> str:
    return Page(briefing, language).html()


def as_markdown(briefing: Briefing, language: Language) -> str:
    environment = markdown_templates("sitrep.briefing")
    return environment.get_template("briefing.md.jinja").render(context(briefing, language))


def json_lines(briefing: Briefing) -> Iterator[str]:
    """A line for each report, with the keys of `write` and more."""
    contents = briefing.contents
    chosen = {place for summary in contents.summaries for place in summary.chosen}
    lines = (
        _record(item)
        | {"in_summary": place in chosen, "date": briefing.date, "models": contents.models}
        for place, item in enumerate(contents.items)
    )
    return (json.dumps(line, ensure_ascii=False, default=vars) + "\n" for line in lines)


def _record(item: Item) -> dict[str, Any]:
    table, report = item.table, dict(vars(item.report))
    return {
        "report_id": table.report_id,
        "report": report.pop("text"),
        **report,
        "exercise_id": table.exercise_id,
        "report_type": table.report_type,
        "source": item.source,
        "author": item.author,
        "draft": item.draft or None,
        "verdicts": item.checks,
        "needs_review": bool(item.concerns),
        "rows": [dict(zip(table.fields, row, strict=True)) for row in table.rows],
    }
