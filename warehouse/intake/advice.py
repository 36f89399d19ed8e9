"""Points from a large log that no source groups to the command that proposes one."""

import shlex

from schemas.settings import DEFAULT_SOURCE
from sitrep.reading.kinds import LOGS
from sitrep.reading.reader import Reading

_LARGE = 100  # rows, from which nobody reads a report on each


def advice_on(reading: Reading, source_name: str, rows: int) -> str:
    """Empty where the log has tables or reports of its own."""
    is_bare = {"report_id", "report"}.isdisjoint(reading.layout.columns.values())
    is_ungrouped = source_name == DEFAULT_SOURCE and is_bare and not reading.source.group
    if reading.kind is not LOGS or not is_ungrouped or rows < _LARGE:
        return ""
    return (
        f"It has no source, so each of its {rows:,} rows gets a report of its own. "
        f"`sitrep inspect {shlex.quote(str(reading.path))}` proposes tables and templates."
    )
