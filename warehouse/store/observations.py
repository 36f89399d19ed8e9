"""What the records cannot show: lost champions, a filling disk, and settings that do not load.

They are recorded whenever they change, so that the view `health` has them too.
"""

import json
import shutil
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

from schemas.settings import HealthSettings
from sitrep.artifacts.fingerprint import fingerprint
from sitrep.interface.errors import InputError
from sitrep.training.systems import SYSTEMS
from warehouse.store.artifacts import Artifact
from warehouse.store.records import Records
from warehouse.store.releases import Releases
from warehouse.store.workspace import Workspace

# A training holds the new model, its checkpoint with the optimizer's state, and the next one.
_COPIES_IN_TRAINING = 8


@dataclass(frozen=True)
class Finding:
    """A row of the view `health`. A `problem` needs a person, and a `warning` can wait.

    `kind`, `subject`, `since`, `amount` and `detail` are enough to word it in any language.
    """

    level: Literal["problem", "warning"]
    kind: str
    subject: str = ""
    since: datetime | None = None
    amount: float | None = None
    detail: str = ""
    message: str = ""
    advice: str = ""
    command: str = ""

    @property
    def in_full(self) -> str:
        return f"{self.message.strip()} {self.advice} Next: {self.command}"


def observed(workspace: Workspace, thorough: bool = False) -> list[Finding]:
    """As things are now. `thorough` reads even the champions whose files look untouched."""
    last = Records(workspace).read("observations")[-1:]
    began = {(one["kind"], one["subject"]): one["since"] for row in last for one in row["findings"]}
    found = [*_settings(workspace), *_champions(workspace, thorough), *_disk(workspace)]
    now = datetime.now(UTC)
    return [replace(one, since=began.get((one.kind, one.subject), now)) for one in found]


def observe(workspace: Workspace, thorough: bool = False) -> bool:
    """Record what is observed, and the limits that the view judges by. True if that is news."""
    records, limits = Records(workspace), limits_of(workspace)
    with workspace.lock("observations"):
        row = {
            "night_hours": limits.night_hours,
            "feed_days": limits.feed_days,
            "findings": list(map(asdict, observed(workspace, thorough))),
        }
        if any(last == last | row for last in records.read("observations")[-1:]):
            return False
        records.append("observations", [row])
    return True


def limits_of(workspace: Workspace) -> HealthSettings:
    try:
        return workspace.settings.health
    except InputError:
        return HealthSettings()


def size_of(path: Path) -> int:
    """The bytes of a file, or of all the files in a folder."""
    size = 0
    for one in (path, *path.rglob("*")):
        with suppress(FileNotFoundError):
            size += one.stat().st_size if one.is_file() else 0
    return size


def _settings(workspace: Workspace) -> Iterator[Finding]:
    try:
        _ = workspace.settings
    except InputError as error:
        detail = str(error).replace(f"{workspace.home}/", "")
        yield Finding(
            "problem",
            "bad_settings",
            detail=detail,
            message=f"No night can run with these settings. {detail}",
            advice="Mend sitrep.toml.",
            command="sitrep doctor",
        )


def _champions(workspace: Workspace, thorough: bool) -> Iterator[Finding]:
    for system in SYSTEMS:
        standing = Releases(Records(workspace), system).standing()
        if not standing.champion_id:
            continue
        champion = Artifact(workspace, "models", standing.champion_id)
        if not (damage := _damage(champion, system, thorough)):
            continue
        earlier = (Artifact(workspace, "models", name) for name in reversed(standing.earlier))
        if whole := next((one.id for one in earlier if not one.damage()), None):
            advice = "Restore it from a copy, or go back to an earlier release."
            command = f"sitrep rollback {system} --to {whole} --no-pin"
        else:
            advice = "Restore it from a copy, or train another."
            command = f"sitrep unpin {system} && " * standing.pinned + f"sitrep run --only {system}"
        yield Finding(
            "problem",
            "champion_lost",
            system,
            detail=champion.id,
            message=f"The {system}'s champion cannot serve: {damage}",
            advice=advice,
            command=command,
        )


def _damage(model: Artifact, system: str, thorough: bool) -> str | None:
    """Checksums of large weights take seconds, so they are spared while no file has changed."""
    workspace = model.workspace
    if not model.folder.exists():
        return f"the files of {model.id} are gone."
    stats = sorted((path.name, path.stat()) for path in model.folder.rglob("*"))
    state = json.dumps([model.id, fingerprint([(n, s.st_size, s.st_mtime_ns) for n, s in stats])])
    stamp = workspace.scratch / "verified" / system
    with suppress(OSError):
        if not thorough and stamp.read_text() == state:
            return None
    damage = model.damage()
    with suppress(OSError):
        stamp.unlink(missing_ok=True) if damage else workspace.write_text(stamp, state)
    return damage and damage.replace(f"{workspace.home}/", "")


def _disk(workspace: Workspace) -> Iterator[Finding]:
    champions = (Releases(Records(workspace), name).standing().champion_id for name in SYSTEMS)
    models = [size_of(workspace.artifacts / "models" / name) for name in champions if name]
    night = sum(models) + _COPIES_IN_TRAINING * max(models, default=0)
    night += 2 * size_of(workspace.database)
    free = shutil.disk_usage(workspace.home).free
    if free < max(2 * night, 1e9 * limits_of(workspace).min_free_gb):
        yield Finding(
            "problem",
            "disk_low",
            amount=round(free / 1e9, 1),
            message=f"The disk has {free / 1e9:.1f} GB left, and a night may need "
            f"{max(0.1, night / 1e9):.1f} GB.",
            advice="Free some space before a night fails.",
            command="sitrep gc --keep 1",
        )
