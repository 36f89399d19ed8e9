"""Artifacts: immutable folders named by a fingerprint of what they were made from."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from sitrep.artifacts.manifest import read_manifest, seal, verify
from sitrep.interface.errors import DamagedError
from warehouse.store.workspace import Workspace, place

log = logging.getLogger(__name__)

ArtifactKind = Literal["snapshots", "models", "evaluations", "indexes", "briefings", "baselines"]


@dataclass(frozen=True)
class Artifact:
    workspace: Workspace
    kind: ArtifactKind
    id: str

    @property
    def folder(self) -> Path:
        return self.workspace.artifacts / self.kind / self.id

    @property
    def facts(self) -> dict[str, Any]:
        return read_manifest(self.folder)

    def damage(self) -> str | None:
        try:
            verify(self.folder)
        except DamagedError as error:
            return str(error)
        return None

    def is_reusable(self) -> bool:
        """Whether it is there and whole. If it is damaged, that is logged."""
        damage = self.damage()
        if damage and self.folder.exists():
            log.warning("%s It is made again.", damage)
        return not damage

    @contextmanager
    def create(self) -> Iterator[tuple[Path, dict[str, Any]]]:
        """Yields a folder to fill and the manifest's facts; the artifact then appears whole."""
        with self.workspace.staging() as area:
            staged, facts = area / "artifact", {"id": self.id}
            staged.mkdir()
            yield staged, facts
            seal(staged, facts)
            with self.workspace.lock("artifacts"):
                if self.damage():
                    self.workspace.remove(self.folder)
                    place(staged, self.folder)


def stored(workspace: Workspace, kind: ArtifactKind) -> list[Artifact]:
    folders = sorted((workspace.artifacts / kind).glob("*"))
    return [Artifact(workspace, kind, folder.name) for folder in folders if folder.is_dir()]
