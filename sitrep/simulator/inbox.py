"""Writes synthetic input of every kind, in amounts that go with the number of tables."""

from collections.abc import Collection
from pathlib import Path

from sitrep.simulator.documents import simulate_documents
from sitrep.simulator.edits import simulate_edits
from sitrep.simulator.logs import simulate
from sitrep.simulator.treebank import simulate_treebank

KINDS = ("logs", "documents", "edits", "treebank")


def simulate_inbox(
    out: Path,
    reports: int = 2000,
    seed: int = 0,
    exercises: int | None = None,
    kinds: Collection[str] = KINDS,
) -> list[Path]:
    """Documents come with their queries, claims and summaries."""

    def scaled(usual: int) -> int:
        return round(usual * min(5, max(0.4, reports / 2000)))

    writers = {
        "logs": lambda: simulate(out, reports, seed, exercises),
        "documents": lambda: simulate_documents(out, scaled(80), seed),
        "edits": lambda: simulate_edits(out, scaled(800), seed),
        "treebank": lambda: simulate_treebank(out, scaled(600), seed),
    }
    return [path for kind in KINDS if kind in kinds for path in writers[kind]()]
