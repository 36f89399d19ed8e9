"""A workspace: its folders, its settings, and how anything is put into it whole."""

from __future__ import annotations

import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import IO

from schemas.settings import PRETRAINED, SETTINGS_FILE, Settings, texts_in
from sitrep.artifacts.pretrained import pulled_into
from sitrep.interface.errors import DamagedError, InputError, SitrepError
from warehouse.store.locks import is_held, locked, try_lock

FORMAT = 1


class InUseError(SitrepError):
    """A run holds the workspace."""


@dataclass(frozen=True)
class Workspace:
    """Nothing stored names the workspace's own path, so it can be copied or moved."""

    home: Path

    @classmethod
    def find(cls, home: str | Path | None = None) -> Workspace | None:
        """`home`, else SITREP_HOME, else the nearest folder with a settings file, if any."""
        if home := home or os.environ.get("SITREP_HOME"):
            return cls(Path(home).expanduser().resolve())
        folders = (Path.cwd(), *Path.cwd().parents)
        return next((cls(at) for at in folders if (at / SETTINGS_FILE).is_file()), None)

    @classmethod
    def open(cls, home: str | Path | None = None) -> Workspace:
        workspace = cls.find(home)
        if not workspace or not workspace.exists:
            where = f"in {workspace.home}" if workspace else "here or in a folder above"
            raise InputError(
                f"There is no {SETTINGS_FILE} {where}. Make a workspace with `sitrep init`, or "
                "name one with --home."
            )
        workspace._check_format()
        return workspace

    @property
    def exists(self) -> bool:
        return (self.home / SETTINGS_FILE).is_file()

    @cached_property
    def settings(self) -> Settings:
        return Settings.load(self.home / SETTINGS_FILE)

    @cached_property
    def settings_once_pulled(self) -> Settings:
        return Settings.load(self.home / SETTINGS_FILE, as_if_pulled=True)

    @property
    def pretrained(self) -> Path:
        return self.home / PRETRAINED

    def with_pulled_models(self) -> AbstractContextManager[None]:
        """Held by whatever opens a pretrained model by its name."""
        preset = Settings.from_mapping({"preset": self.settings.preset}, lambda name: True)
        named = set(texts_in(self.home / SETTINGS_FILE))
        return pulled_into(self.pretrained, set(preset.pretrained()) - named)

    @property
    def inbox(self) -> Path:
        return self.home / "inbox"

    @property
    def out(self) -> Path:
        return self.home / "out"

    @property
    def database(self) -> Path:
        return self.home / "warehouse.duckdb"

    @property
    def lake(self) -> Path:
        return self.home / "lake"

    @property
    def records(self) -> Path:
        return self.home / "records"

    @property
    def artifacts(self) -> Path:
        return self.home / "artifacts"

    @property
    def scratch(self) -> Path:
        """Locks, unfinished work and Prefect's own state. A backup can do without it."""
        return self.home / ".sitrep"

    def lock_path(self, name: str) -> Path:
        return self.scratch / "locks" / name

    def lock(self, name: str) -> AbstractContextManager[IO[bytes]]:
        return locked(self.lock_path(name))

    def in_use(self) -> AbstractContextManager[IO[bytes]]:
        """Held by every run, so that nothing is erased under it."""
        return locked(self.lock_path("workspace"), shared=True)

    def alone(self) -> IO[bytes]:
        """Held while erasing."""
        if lock := try_lock(self.lock_path("workspace")):
            return lock
        raise InUseError("A run is in progress. Try again when it has ended.")

    @contextmanager
    def staging(self) -> Iterator[Path]:
        """An empty folder from which finished work is renamed into place."""
        area = self.scratch / "staging" / uuid.uuid4().hex
        lock = area.with_suffix(".lock")
        with locked(self.lock_path("staging"), shared=True):
            held = try_lock(lock)
        try:
            area.mkdir()
            yield area
        finally:
            shutil.rmtree(area, ignore_errors=True)
            lock.unlink(missing_ok=True)
            if held:
                held.close()

    def clear_abandoned_staging(self) -> None:
        with self.lock("staging"):
            for lock in (self.scratch / "staging").glob("*.lock"):
                if not is_held(lock):
                    shutil.rmtree(lock.with_suffix(""), ignore_errors=True)
                    lock.unlink(missing_ok=True)

    def write_text(self, path: Path, text: str) -> None:
        with self.staging() as area:
            (area / "file").write_text(text, encoding="utf-8")
            place(area / "file", path)

    def remove(self, folder: Path) -> None:
        """Remove a folder, so that no part of it is ever seen without the rest."""
        if folder.exists():
            with self.staging() as area:
                folder.rename(area / "removed")

    def _check_format(self) -> None:
        path = self.records / "format"
        if not path.exists():
            self.write_text(path, f"{FORMAT}\n")
        stored = path.read_text(errors="replace").strip()
        if not stored.isdecimal():
            raise DamagedError(f"{path} is damaged: it should hold the format's number.")
        if int(stored) > FORMAT:
            raise SitrepError(
                f"The workspace has format {stored}, and this sitrep reads up to {FORMAT}. "
                "Upgrade sitrep."
            )


def place(staged: Path, target: Path) -> None:
    """Rename a finished file or folder into place, in a way that survives a power cut."""
    target.parent.mkdir(parents=True, exist_ok=True)
    _sync(staged)
    staged.replace(target)
    _sync(target.parent)


def _sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
