"""`sitrep ingest`."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path

from cli.options import Format, Home, SourceName
from cli.output import print_records, printable
from flows.server.connection import prefect_for, server_address, without_server
from warehouse.intake.arrivals import as_parameter, named_offers
from warehouse.intake.ingestion import Intake, Receipt
from warehouse.store.records import Records
from warehouse.store.workspace import Workspace

_COLUMNS = ("file", "result", "rows", "tables", "quarantined", "blank", "message")


def ingest(
    paths: list[Path],
    /,
    *,
    kind: str = "logs",
    source: SourceName = None,
    dry_run: bool = False,
    format: Format = "table",
    home: Home = None,
) -> int:
    """Load files into the lake.

    Args:
        paths: Files or folders.
        kind: logs, reports, documents, queries, claims, edits, treebank or summaries.
        dry_run: Show how each is understood, and store nothing.
    """
    workspace = Workspace.open(home)
    paths = [path.absolute() for path in paths]
    offers = named_offers(paths, kind, source)
    workspace.settings.source_for(paths[0], source)
    if dry_run:
        with workspace.in_use():
            receipts = list(Intake(Records(workspace), dry_run=True)(offers))
        _explain(receipts, format)
        return any(receipt.refused for receipt in receipts)
    asked = list(map(as_parameter, paths)), kind, source, str(workspace.home)
    if server_address(workspace):
        with prefect_for(workspace):
            from flows.data import ingest as flow

            receipts = flow(*asked)
    else:
        with without_server(workspace):
            from flows.data import ingest_with_no_server

            receipts = ingest_with_no_server(*asked)
    print_records(format, _COLUMNS, map(vars, receipts))
    return 0


def _explain(receipts: Sequence[Receipt], style: str) -> None:
    if style != "table":
        columns = (*_COLUMNS, "source", "layout", "first_bad")
        return print_records(style, columns, map(asdict, receipts))
    for receipt in receipts:
        print(printable("\n  ".join(_lines(receipt))))
    return print("Nothing was stored.")


def _lines(receipt: Receipt) -> Iterator[str]:
    yield receipt.file
    if layout := receipt.layout:
        saved = (
            layout.format,
            layout.encoding,
            layout.delimiter and f"separator {layout.delimiter!r}",
        )
        yield f"read as: {', '.join(filter(None, saved))}; source {receipt.source}"
        for theirs, ours in layout.columns.items():
            role = (
                "left out" if ours is None else f"field {ours}" if ours in layout.fields else ours
            )
            yield f"column {theirs}: {role}"
        yield from (f"note: {note}" for note in layout.notes)
    if receipt.result == "ingested":
        tables = f" in {receipt.tables} tables" if receipt.tables else ""
        yield f"would take {receipt.rows} rows{tables}; {receipt.blank} blank"
        yield f"would quarantine {receipt.quarantined} rows"
    else:
        yield f"would take nothing: {receipt.result}"
    yield from (f"  line {bad.line}: {bad.reason}" for bad in receipt.first_bad)
    yield from filter(None, (receipt.message, receipt.advice))
