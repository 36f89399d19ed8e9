"""Asks an entailment model whether a table bears out a loosely worded text."""

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from sitrep.data.table import Table
from sitrep.facts.report import Flag, Report

if TYPE_CHECKING:
    from sitrep.text.entailment import Entailment

ENTAILMENT = "entailment"  # its folder in a writer's

_MOST_ROWS = 100  # more than the model has room for
_NOT_BORNE_OUT = Flag("unusual_wording", "An entailment model does not find this in the table.")


class Vetting:
    """It stops invented events. It lets many values in the wrong role through."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def __call__(self, report: Report, table: Table) -> Report:
        pairs = self._model.tokens([(as_premise(table), report.text)])
        return report if self._model.odds(pairs)[0, 0] > 0.5 else report.flagged(_NOT_BORNE_OUT)

    @cached_property
    def _model(self) -> "Entailment":
        from sitrep.training.vetting_model import vetting_model

        return vetting_model(self._folder)


def as_premise(table: Table) -> str:
    """What all rows share, then the rest of each row."""
    shared = {name for name in table.fields if len(set(table.column(name))) == 1}
    rows = [dict(zip(table.fields, row, strict=True)) for row in table.rows[:_MOST_ROWS]]
    parts = [
        {name: cell for name, cell in rows[0].items() if name in shared},
        *({name: cell for name, cell in row.items() if name not in shared} for row in rows),
    ]
    lines = ("; ".join(f"{name}: {cell}" for name, cell in own.items() if cell) for own in parts)
    return " ".join(f"{line}." for line in lines if line)
