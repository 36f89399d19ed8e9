"""`sitrep edit`."""

import logging
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from rich.console import Console
from rich.text import Text

from cli.models import model_folder
from cli.options import Format, Home, Model
from cli.output import print_records, printable
from sitrep.data.edit_requests import Task
from sitrep.editor.editor import Edited, Editor
from sitrep.interface.errors import InputError
from sitrep.reading.lines import read_lines

log = logging.getLogger(__name__)

_MOST_LINES_NAMED = 5


def edit(
    file: Path,
    /,
    *,
    task: Task = "correction",
    min_confidence: float | None = None,
    pronoun: list[str] | None = None,
    model: Model = None,
    format: Format = "table",
    home: Home = None,
) -> None:
    """Edit texts, and show the changes.

    Args:
        file: A text a line.
        min_confidence: Apply no edit that is less likely, from 0 to 1. By default the model's.
        pronoun: NAME=PRONOUN replaces NAME where a text repeats it. It may be repeated.
    """
    texts, given = read_lines(file), _dictionary(pronoun or ())
    if not (folder := model_folder(home, model, "editor")):
        raise InputError(
            "No editor has been released yet. Put pairs into inbox/edits/ and use `sitrep run`, "
            "or name a model with --model."
        )
    editor = Editor.load(folder)
    results = editor.edit(
        texts,
        task,
        min_confidence=min_confidence,
        pronouns=editor.card.settings.pronouns | given,
    )
    if format == "table":
        console = Console(soft_wrap=True)
        for result in results:
            console.print(_marked(result))
    else:
        print_records(format, ("source", "text", "edits", "notes"), map(asdict, results))
    _report(results)


def _dictionary(entries: Sequence[str]) -> dict[str, str]:
    if wrong := [entry for entry in entries if "=" not in entry]:
        raise InputError(f"--pronoun takes NAME=PRONOUN, not {wrong[0]}.")
    return dict(entry.split("=", 1) for entry in entries)


def _marked(result: Edited) -> Text:
    """As `git diff --word-diff` marks it, so that it reads without colour too."""
    line, done = Text(), 0
    for change in result.edits:
        line.append(printable(result.source[done : change.start]))
        if old := result.source[change.start : change.end]:
            line.append(f"[-{printable(old)}-]", "red")
        if change.replacement:
            line.append(f"{{+{printable(change.replacement)}+}}", "green")
        done = change.end
    return line.append(printable(result.source[done:]))


def _report(results: Sequence[Edited]) -> None:
    lines = defaultdict(list)
    for number, result in enumerate(results, 1):
        for note in result.notes:
            lines[note].append(str(number))
    for note, numbers in lines.items():
        more = len(numbers) - _MOST_LINES_NAMED
        named = ", ".join(numbers[:_MOST_LINES_NAMED]) + (f" and {more} more" if more > 0 else "")
        log.warning("%s %s: %s", "Lines" if len(numbers) > 1 else "Line", named, note)
    log.info("%d of %d lines changed.", sum(bool(one.edits) for one in results), len(results))
