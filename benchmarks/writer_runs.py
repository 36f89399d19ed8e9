"""Trains a writer and writes reports through the command, for the writer's benchmarks."""

import csv
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from command_line import new_workspace, query, records, sitrep

Rows = list[dict[str, str]]

_ID_TYPE_AND_REPORT = (
    *("report_id", "report_type", "exercise_id", "report"),
    *("보고번호", "보고유형", "보고문"),
)


@dataclass(frozen=True)
class Written:
    """A report as `write` or `check` prints it, with the verdict on each of its statements."""

    report_id: str
    report_type: str
    text: str
    written_by: str
    flags: tuple[str, ...]
    verdicts: tuple[str, ...]


def train(home: Path, inputs: Sequence[Path], minutes: float, settings: str = "") -> None:
    """A first night with the default preset. `settings` are further tables of `sitrep.toml`."""
    new_workspace(home, f'preset = "cpu"\n[training]\nsystems = ["writer"]\n{settings}')
    sitrep(home, "ingest", *inputs)
    cost = sitrep(home, "run", "--minutes", minutes)
    print(f"Run {cost.seconds:.0f} s, {cost.megabytes:.0f} MB")
    print(*query(home, "SELECT system, steps, seconds, ended_by FROM models"), sep="\n")
    print(*query(home, "SELECT system, decision, reason FROM releases"), sep="\n", flush=True)


def reports(home: Path, *command: object) -> list[Written]:
    return [
        Written(
            record["report_id"],
            record["report_type"],
            record["report"],
            record.get("written_by", ""),
            tuple(f"{flag['kind']}: {flag['message']}" for flag in record["flags"]),
            tuple(statement["verdict"] for statement in record["statements"]),
        )
        for record in records(home, *command)
    ]


def tables_in(logs: Iterable[Path]) -> dict[str, Rows]:
    """The fields of CSV logs whose first column is the id, read without the library."""
    tables = defaultdict(list)
    for log in logs:
        with log.open(encoding="utf-8-sig", newline="") as file:
            for row in csv.DictReader(file):
                fields = {name: row[name] for name in row if name not in _ID_TYPE_AND_REPORT}
                tables[next(iter(row.values()))].append(fields)
    return dict(tables)


def show(written: Iterable[Written], tables: Mapping[str, Rows]) -> None:
    """Each report under its table, to be read."""
    for one in written:
        rows = tables[one.report_id]
        fields = [name for name in rows[0] if any(row[name] for row in rows)]
        print(f"\n{one.report_id}  {' | '.join(fields)}")
        print(*(f"    {' | '.join(row[name] for name in fields)}" for row in rows), sep="\n")
        print(f"  {one.written_by}: {one.text}", *(f"  ! {flag}" for flag in one.flags), sep="\n")


def tally(written: Sequence[Written]) -> str:
    ways = Counter(one.written_by for one in written)
    flagged = sum(bool(one.flags) for one in written)
    return f"{len(written)} reports, {flagged} flagged; written by {dict(ways.most_common())}"
