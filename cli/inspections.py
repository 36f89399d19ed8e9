"""Prints what `sitrep inspect` has found."""

from dataclasses import asdict
from statistics import median
from typing import Any

from cli.output import print_records, printable
from sitrep.profiles.inspection import Inspection

_LONGEST_CELL = 28


def as_record(found: Inspection) -> dict[str, Any]:
    profile = found.proposal.profile
    return {
        "file": str(found.path),
        "source": profile.name,
        "basis": found.proposal.basis,
        "rows": sum(found.sizes),
        "tables": len(found.sizes),
        "group": profile.source.group and profile.source.group.model_dump(),
        "columns": list(map(asdict, found.columns)),
        "samples": [
            {"report_id": table.report_id, "rows": len(table.rows), "report": report.text}
            | {"flags": list(map(asdict, report.flags))}
            for table, report in found.samples
        ],
        "unsure": found.doubts,
    }


def show(found: Inspection) -> None:
    print(printable(f"{found.path}: {sum(found.sizes):,} rows, read by {found.proposal.basis}.\n"))
    rows = [
        {
            "column": one.column,
            "read as": one.field or "(left out)",
            "role": one.role,
            "part": one.part,
            "such as": one.example[:_LONGEST_CELL] + "…" * (len(one.example) > _LONGEST_CELL),
        }
        for one in found.columns
    ]
    is_renamed = any(one.column != one.field for one in found.columns)
    print_records("table", [name for name in rows[0] if is_renamed or name != "read as"], rows)
    lines = ["", _tables(found), "", "Sample reports"]
    for table, report in found.samples:
        lines += [f"  {table.report_id} ({len(table.rows):,} rows)", f"    {report.text}"]
        lines += [f"    Flag: {flag.message}" for flag in report.flags]
    if found.doubts:
        lines += ["", "Unsure", *(f"  - {doubt}" for doubt in found.doubts)]
    print(printable("\n".join(lines)))


def _tables(found: Inspection) -> str:
    sizes, group = found.sizes, found.proposal.profile.source.group
    spread = f"{min(sizes):,} to {max(sizes):,} rows, typically {median(sizes):,.0f}"
    if not group:
        return f"Tables: {len(sizes):,}, of {spread}."
    window = [f"{group.minutes:,} minutes of {group.time}"] if group.time else []
    return f"Tables: {len(sizes):,}, one for each {' and '.join([*group.by, *window])}; {spread}."
