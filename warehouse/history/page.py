"""Writes `out/history.html` from the published database."""

from datetime import datetime
from functools import cache
from pathlib import Path

from jinja2 import Environment

from sitrep.interface.pages import templates
from warehouse.history import activity, nights, plots, scores
from warehouse.history.examples import worst_examples
from warehouse.history.freshness import health_mark, page_disagrees, page_path
from warehouse.history.queries import ask
from warehouse.store.database import open_published
from warehouse.store.health import assess, findings
from warehouse.store.observations import limits_of
from warehouse.store.workspace import Workspace

_LISTED = 100


def write_history(workspace: Workspace) -> Path:
    with workspace.lock("history page"):  # so that an older page never replaces a newer
        found, now = assess(workspace), datetime.now().astimezone()
        with open_published(workspace) as connection:
            lists = ("decisions", "failures", "quarantined_files", "drift")
            text = (
                _environment()
                .get_template("page.html.jinja")
                .render(
                    {name: ask(connection, name, count=_LISTED) for name in lists},
                    name=workspace.home.name,
                    now=now,
                    health=found,
                    health_mark=health_mark(found),
                    limits=limits_of(workspace),
                    nights=nights.calendar(connection, now.date()),
                    champions=ask(connection, "champions"),
                    systems=list(scores.system_scores(connection)),
                    activity=activity.activity(connection),
                    examples=list(worst_examples(workspace, connection)),
                )
            )
        workspace.write_text(page_path(workspace), text)
    return page_path(workspace)


def refresh_history(workspace: Workspace) -> None:
    """Write the page again if the health has changed since."""
    with open_published(workspace) as connection:
        found = findings(workspace, connection)
    if page_disagrees(workspace, found):
        write_history(workspace)


@cache
def _environment() -> Environment:
    environment = templates("warehouse.history")
    environment.filters.update(when=_when)
    environment.globals.update(
        listed=_LISTED,
        calendar_days=nights.DAYS,
        score_frame=(scores.LEFT, scores.RIGHT, plots.TOP, plots.BOTTOM),
        bar_frame=(activity.LEFT, activity.RIGHT, activity.TOP, activity.BOTTOM),
    )
    return environment


def _when(time: datetime) -> str:
    return f"{time.astimezone():%Y-%m-%d %H:%M}"
