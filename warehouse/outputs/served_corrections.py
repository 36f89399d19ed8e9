"""Takes corrections into the inbox one by one, and tells what the next run will make of them.

It writes no record and holds no lock of the workspace, so it works while a night is running.
"""

import json
import time
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from threading import Lock
from typing import Any

from sitrep.artifacts.fingerprint import fingerprint
from sitrep.briefing.contents import Briefing
from sitrep.briefing.page import Page
from sitrep.interface.errors import InputError
from sitrep.reading.kinds import REPORTS
from sitrep.reading.reader import read
from warehouse.datasets.admission import waiting_corrections
from warehouse.datasets.correction_ledger import Ledger, Row
from warehouse.intake.report_matching import Line
from warehouse.outputs.briefing_corrections import Corrector
from warehouse.outputs.briefing_files import KEPT, dated, kept_briefing
from warehouse.store.catalogue import name_of
from warehouse.store.records import Records
from warehouse.store.workspace import Workspace, place

_RECORDS = ("files", "splits", "drafts", "corrections", "releases", "baselines")
_PAGES_IN_MEMORY = 3


class ServedCorrections:
    """Safe to use from many threads."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._folder = workspace, workspace.inbox / REPORTS.name
        self._writing, self._judging = Lock(), Lock()
        self._last_written = 0
        self._recorded = ""
        self._corrector: Corrector | None = None
        self._waiting: list[tuple[Path, int]] = []
        self._pages: dict[tuple[str, int], Briefing | None] = {}

    def store(self, line: Mapping[str, str]) -> None:
        """Once this returns, the line survives a kill or a power cut."""
        text = json.dumps(line, ensure_ascii=False) + "\n"
        digest = fingerprint(text)[:12]
        with self._writing:
            self._folder.mkdir(parents=True, exist_ok=True)
            if any(self._folder.glob(f"served-*-{digest}.jsonl")):
                return
            # Files are ingested in the order of their names.
            self._last_written = max(time.time_ns() // 1000, self._last_written + 1)
            name = f"served-{self._last_written}-{digest}.jsonl"
            (unfinished := self._folder / f".{name}.tmp").write_text(text, encoding="utf-8")
            place(unfinished, self._folder / name)

    def state_of(self, correction_id: str) -> Row | None:
        with self._judging:
            return self._current().rows.get(correction_id)

    def changes(self, name: str, version: str) -> dict[str, Any] | None:
        """How the page of this name looks now. None if it has not changed since `version`."""
        with self._judging:
            corrector, (latest, edition) = self._current(), self._latest()
            now = fingerprint(self._recorded, str(self._waiting), edition)
            if now == version:
                return None
            # A page that has been removed can still be open in a browser.
            kept = self._kept(name) or self._kept(latest)
            if not kept:
                return None
            briefing, _ = corrector.applied(kept, is_latest=kept.name == latest)
            language = corrector.ledger.records.workspace.settings.briefing.language
            parts = Page(briefing, language, in_parts=True).changes()
            return parts | {"version": now, "latest": edition}

    def _latest(self) -> tuple[str, str]:
        made = Records(self._workspace).dataset("briefings").to_table(columns=["name", "reports"])
        last = made.slice(max(0, len(made) - 1)).to_pylist()
        return next(((row["name"], f"{row['name']}:{row['reports']}") for row in last), ("", ""))

    def _kept(self, name: str) -> Briefing | None:
        try:
            key = name, dated(self._workspace, name, KEPT).stat().st_mtime_ns
        except FileNotFoundError:
            return None
        page = self._pages.pop(key, None) or kept_briefing(self._workspace, name)
        self._pages = dict([*self._pages.items(), (key, page)][-_PAGES_IN_MEMORY:])
        return page

    def _current(self) -> Corrector:
        records = Records(Workspace(self._workspace.home))  # its settings may have changed
        recorded = fingerprint([[path.name for path in records.files(name)] for name in _RECORDS])
        corrector, known = self._corrector, self._waiting
        self._corrector = None  # until it is whole again
        waiting = self._not_ingested(corrector.ledger) if corrector else []
        if not corrector or recorded != self._recorded or waiting[: len(known)] != known:
            corrector, known = Corrector(Ledger(records)), []
            waiting = self._not_ingested(corrector.ledger)
        if new := [path for path, _ in waiting[len(known) :]]:
            corrector.ledger.file_names |= {str(p): name_of(self._workspace, p) for p in new}
            corrector.ledger.add([line for path in new for line in self._lines(records, path)])
            corrector.refresh()
        self._corrector, self._recorded, self._waiting = corrector, recorded, waiting
        return corrector

    def _not_ingested(self, ledger: Ledger) -> list[tuple[Path, int]]:
        """Each with its size, as one may still be growing."""
        paths = waiting_corrections(self._workspace, ledger.catalogue)
        return [(path, path.stat().st_size) for path in paths]

    def _lines(self, records: Records, path: Path) -> Iterator[Line]:
        label, source = records.workspace.settings.source_for(path, None)
        about = {"kind": REPORTS.name, "file_id": str(path), "since": time.time_ns() // 1000}
        with suppress(InputError):  # the run that ingests it will say why
            for batch in read(path, REPORTS, source).batches():
                for row, line in zip(batch.rows.to_pylist(), batch.lines.tolist(), strict=True):
                    own = {name: row.get(name) or "" for name in REPORTS.columns}
                    yield own | about | {"line": line, "source": own["source"] or label}
