"""Results to standard output, in the format asked for; logs to standard error."""

import json
import logging
import re
import sys
from collections.abc import Iterable, Mapping, Sequence
from datetime import date, datetime
from decimal import Decimal
from math import isfinite
from typing import Any

from tqdm import tqdm

from sitrep.interface.spreadsheet import write_csv

_OURS = ("cli", "flows", "tasks", "warehouse", "schemas", "sitrep")
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_MOST_TABLE_ROWS, _MOST_WARNINGS = 2000, 20


def printable(text: str) -> str:
    """A cell must not drive the terminal."""
    return _CONTROL.sub(lambda match: ascii(match[0])[1:-1], text)


class _AboveProgressBars(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        warning = "Warning: " if record.levelno == logging.WARNING else ""
        tqdm.write(printable(warning + record.getMessage()), file=sys.stderr)


def log_to_stderr() -> None:
    for name in _OURS:
        logger = logging.getLogger(name)
        logger.handlers, logger.propagate = [_AboveProgressBars()], False
        logger.setLevel(logging.INFO)


def warn_of(problems: Sequence[str], what: str) -> None:
    log = logging.getLogger(__name__)
    for problem in problems[:_MOST_WARNINGS]:
        log.warning("%s: %s", what, problem)
    if len(problems) > _MOST_WARNINGS:
        log.warning("%s: %d in all.", what, len(problems))


def warn_of_rows(problems: Sequence[str]) -> None:
    log = logging.getLogger(__name__)
    for problem in problems[:_MOST_WARNINGS]:
        log.warning("A row is left out. %s", problem)
    if len(problems) > _MOST_WARNINGS:
        log.warning("%d rows are left out in all.", len(problems))


def print_records(
    style: str, columns: Sequence[str], records: Iterable[Mapping[str, Any]], title: str = ""
) -> None:
    if style == "jsonl":
        for record in records:
            print(_json({name: record[name] for name in columns}))
    elif style == "csv":
        write_csv(sys.stdout, columns, ([_cell(row[name]) for name in columns] for row in records))
    else:
        _print_table(columns, iter(records), title)


def _print_table(columns: Sequence[str], records: Iterable[Mapping[str, Any]], title: str) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, title=title and Text(title, "bold"), title_justify="left")
    table.show_edge = table.pad_edge = False
    for name in columns:
        table.add_column(Text(printable(name)), overflow="fold")
    for count, record in enumerate(records):
        if count == _MOST_TABLE_ROWS:
            table.caption = f"Only the first {count} rows are shown. --format csv gives them all."
            break
        table.add_row(*(Text(printable(_shown(record[name]))) for name in columns))
    # A pipe has no width to wrap to.
    console = Console(width=None if sys.stdout.isatty() else 100_000)
    with console.capture() as captured:
        console.print(table)
    print("\n".join(line.rstrip() for line in captured.get().splitlines()))


def _shown(value: Any) -> str:
    if isinstance(value, datetime):
        return f"{value.astimezone() if value.tzinfo else value:%Y-%m-%d %H:%M:%S}"
    if isinstance(value, float) and 1 <= abs(value) < 1e15:
        return str(round(value, 4))
    return _cell(value)


def _cell(value: Any) -> str:
    if isinstance(value, list | tuple | dict):
        return _json(value)
    return "" if value is None else value.isoformat() if isinstance(value, date) else str(value)


def _json(value: Any) -> str:
    return json.dumps(_plain(value), ensure_ascii=False, default=_cell)


def _plain(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {name: _plain(item) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_plain, value))
    if isinstance(value, Decimal):
        return int(value) if value.as_tuple().exponent == 0 else float(value)
    return None if isinstance(value, float) and not isfinite(value) else value
