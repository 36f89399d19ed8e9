"""Writes `out/history.html` from the published database."""

from datetime import datetime
from pathlib import Path

from jinja2 import Environment

from sitrep.interface.pages import templates
from warehouse.history import activity, plots, scores
from warehouse.history.examples import worst_examples
from warehouse.history.queries import ask
from warehouse.store.database import open_published
from warehouse.store.workspace import Workspace

_LISTED = 100


def write_history(workspace: Workspace) -> Path:
    with open_published(workspace) as connection:
        listed = ("decisions", "failures", "quarantined_files", "drift")
        text = (
            _environment()
            .get_template("page.html.jinja")
            .render(
                {name: ask(connection, name, count=_LISTED) for name in listed},
                name=workspace.home.name,
                now=datetime.now().astimezone(),
                champions=ask(connection, "champions"),
                last_run=next(iter(ask(connection, "last_run")), None),
                systems=list(scores.system_scores(connection)),
                activity=activity.activity(connection),
                examples=list(worst_examples(connection)),
            )
        )
    path = workspace.out / "history.html"
    workspace.write_text(path, text)
    return path


def _environment() -> Environment:
    environment = templates("warehouse.history")
    environment.filters.update(when=_when)
    environment.globals.update(
        score_frame=(scores.LEFT, scores.RIGHT, plots.TOP, plots.BOTTOM),
        bar_frame=(activity.LEFT, activity.RIGHT, activity.TOP, activity.BOTTOM),
    )
    return environment


def _when(time: datetime) -> str:
    return f"{time.astimezone():%Y-%m-%d %H:%M}"
