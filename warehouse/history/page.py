"""Writes `out/history.html` from the published database."""

import base64
import hashlib
from datetime import datetime
from importlib.resources import files
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from warehouse.database import open_published
from warehouse.history import activity, plots, scores
from warehouse.history.examples import worst_examples
from warehouse.history.queries import ask
from warehouse.workspace import Workspace

_LISTED = 100


def write_history(workspace: Workspace) -> Path:
    style, script = (
        (files("warehouse.history") / "templates" / name).read_text(encoding="utf-8")
        for name in ("page.css", "page.js")
    )
    with open_published(workspace) as connection:
        listed = ("decisions", "failures", "quarantined_files", "drift")
        text = (
            _environment()
            .get_template("page.html.jinja")
            .render(
                {name: ask(connection, name, count=_LISTED) for name in listed},
                name=workspace.home.name,
                now=datetime.now().astimezone(),
                style=style,
                script=script,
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
    environment = Environment(
        loader=PackageLoader("warehouse.history"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(when=_when, digest=_digest, count="{:,}".format)
    environment.globals.update(
        score_frame=(scores.LEFT, scores.RIGHT, plots.TOP, plots.BOTTOM),
        bar_frame=(activity.LEFT, activity.RIGHT, activity.TOP, activity.BOTTOM),
    )
    return environment


def _when(time: datetime) -> str:
    return f"{time.astimezone():%Y-%m-%d %H:%M}"


def _digest(source: str) -> str:
    """How a content security policy names the one inline style or script that it allows."""
    return "sha256-" + base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()
