"""Reads the logs that a command names, without storing them."""

from collections.abc import Sequence
from pathlib import Path

from cli.output import warn_of, warn_of_rows
from cli.workspaces import settings_or_defaults
from warehouse.intake.loose_logs import LooseLogs, read_logs


def load_logs(paths: Sequence[Path], home: str | None, source: str | None) -> LooseLogs:
    logs = read_logs(paths, settings_or_defaults(home), source)
    warn_of_rows(logs.problems)
    warn_of(logs.notes, "Note")
    return logs
