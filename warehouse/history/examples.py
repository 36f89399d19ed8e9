"""The champions' wrong answers, each in the form in which a person reads that system's work."""

import json
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import pyarrow.compute as pc
import pyarrow.parquet as pq

from sitrep.data.table import Table
from sitrep.facts.report import DOUBTED, Statement
from sitrep.interface.errors import DamagedError, SitrepError
from sitrep.writer.linearize import delinearize
from warehouse.history.phrases import contrast, judged, shortened
from warehouse.history.queries import ask
from warehouse.history.trees import trees
from warehouse.models.serving import ServingChecker
from warehouse.store.artifacts import stored
from warehouse.store.engine import Connection
from warehouse.store.records import Records
from warehouse.store.workspace import Workspace

_SHOWN, _LOOKED_AT, _RANKS = 10, 100, 5

Row = dict[str, Any]


@dataclass(frozen=True)
class WrongAnswers:
    """`form` names the macro that draws each of `examples`."""

    system: str
    model_id: str
    answered: int
    wrong: int
    form: str
    examples: list[Row]


def worst_examples(workspace: Workspace, connection: Connection) -> Iterator[WrongAnswers]:
    found = ask(connection, "worst_examples", count=_LOOKED_AT)
    for system, own in groupby(found, lambda row: row["system"]):
        rows = list(own)
        try:
            form, examples = system, _FORMS[system](workspace, rows)
        except (LookupError, ValueError, TypeError, SitrepError):  # it has no form, or had another
            form, examples = "texts", _texts(workspace, rows)
        first = rows[0]
        yield WrongAnswers(
            system, first["model_id"], first["answered"], first["wrong"], form, examples
        )


def _texts(workspace: Workspace, rows: list[Row]) -> list[Row]:
    return [row | _contrasted(row) | {"input": shortened(row["input"])} for row in rows[:_SHOWN]]


def _contrasted(row: Row) -> Row:
    said, wanted = contrast(row["prediction"], row["reference"])
    return {"said": said, "wanted": wanted}


def _reports(workspace: Workspace, rows: list[Row]) -> list[Row]:
    """A false statement is worse than any wording, so those come first."""
    checker = ServingChecker.of(Records(workspace), "writer").load()
    checked: list[Row] = []
    for row in rows:
        table = delinearize(row["input"])
        checked.append(row | {"table": table, "report": checker.check(row["prediction"], table)})
    checked.sort(key=lambda row: -row["report"].count(*DOUBTED))
    return [row | _contrasted(row) for row in checked[:_SHOWN]]


def _verdicts(workspace: Workspace, rows: list[Row]) -> list[Row]:
    return [row | _verdict(row) for row in rows[:_SHOWN]]


def _verdict(row: Row) -> Row:
    lines = row["input"].split("\n")
    # The report may have several lines. The table is the last run of lines with as many cells.
    width = lines[-1].count(" | ")
    top = max(at for at, line in enumerate(lines) if not at or line.count(" | ") != width) + 1
    text, (fields, *cells) = "\n".join(lines[:top]), (one.split(" | ") for one in lines[top:])
    statements = [Statement(said, a, b, how) for a, b, how, said in json.loads(row["prediction"])]
    changed = json.loads(row["reference"])
    return {
        "table": Table("", tuple(fields), tuple(map(tuple, cells))),
        "said": judged(text, statements),
        "changed": text[slice(*changed)] if changed else None,
    }


def _rankings(workspace: Workspace, rows: list[Row]) -> list[Row]:
    shown = [row | {"ranks": json.loads(row["prediction"])} for row in rows[:_SHOWN]]
    for row in shown:
        wanted = row["reference"]
        row["top"] = row["ranks"].get("fused", [])[:_RANKS]
        row["ranks"] = {
            method: ranking.index(wanted) + 1 if wanted in ranking else None
            for method, ranking in row["ranks"].items()
        }
    titles = _titles(workspace, [one for row in shown for one in (row["reference"], *row["top"])])
    return [row | {"titles": titles} for row in shown]


def _titles(workspace: Workspace, doc_ids: list[str]) -> dict[str, str]:
    """From the latest corpus that is still stored. With no title, a document's first words."""
    snapshots = stored(workspace, "snapshots")
    for snapshot in sorted(snapshots, key=lambda one: -one.folder.stat().st_mtime):
        with suppress(DamagedError, FileNotFoundError):
            if "documents" in snapshot.facts:
                wanted = pc.field("doc_id").isin(doc_ids)
                found = pq.read_table(snapshot.folder / "documents.parquet", filters=wanted)
                return {
                    one["doc_id"]: shortened(one["title"] or one["text"], 80)
                    for one in found.to_pylist()
                }
    return {}


def _parses(workspace: Workspace, rows: list[Row]) -> list[Row]:
    return [row | {"trees": trees(row["prediction"], row["reference"])} for row in rows[:_SHOWN]]


def _claims(workspace: Workspace, rows: list[Row]) -> list[Row]:
    return [
        row
        | {"claim": row["input"].partition("\n")[0]}
        | {"said": json.loads(row["prediction"]), "wanted": json.loads(row["reference"])}
        for row in rows[:_SHOWN]
    ]


_FORMS: dict[str, Callable[[Workspace, list[Row]], list[Row]]] = {
    "writer": _reports,
    "checker": _verdicts,
    "retriever": _rankings,
    "parser": _parses,
    "verifier": _claims,
}
