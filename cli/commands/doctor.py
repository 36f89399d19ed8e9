"""`sitrep doctor`."""

import os
import shutil
from collections.abc import Iterator
from contextlib import suppress
from typing import Literal, NamedTuple

from cli.options import Format, Home
from cli.output import print_records
from flows.server.connection import POOL, answers, prefect_home, server_address
from flows.server.inspection import network_share, pools_without_worker
from sitrep.artifacts.manifest import verify, verify_if_sealed
from sitrep.artifacts.pretrained import find_local
from sitrep.interface.errors import DamagedError, SitrepError
from sitrep.training import gpus
from sitrep.training.systems import SYSTEMS
from warehouse.models.pulling import pull_advice
from warehouse.store.catalogue import Catalogue, folder_of
from warehouse.store.health import assess, needs_a_person
from warehouse.store.locks import is_held
from warehouse.store.records import Records
from warehouse.store.releases import Releases
from warehouse.store.workspace import Workspace

# Time alone brings these about. A restored copy has them, and nothing in it is broken.
_IDLE = ("stopped", "silent_feed")


class Finding(NamedTuple):
    check: str
    result: Literal["ok", "warning", "problem", "failed"]
    detail: str


def doctor(*, format: Format = "table", home: Home = None) -> int:
    """Check the health, and the device, disk, lake, models and server."""
    findings = list(_findings(home))
    print_records(format, Finding._fields, (found._asdict() for found in findings))
    return any(found.result == "failed" for found in findings)


def _findings(home: str | None) -> Iterator[Finding]:
    try:
        workspace = Workspace.open(home)
        preset = workspace.settings.preset
    except SitrepError as error:
        yield Finding("workspace", "failed" if Workspace.find(home) else "warning", str(error))
        yield _device(wanted=False)
        return
    yield Finding("workspace", "ok", f"{workspace.home}, preset {preset}.")
    yield _device(wanted=preset in ("gpu", "paper") and not workspace.settings.training.work_pool)
    yield from _placement(workspace)
    yield _disk(workspace)
    for name, check in (("health", _health), ("lake", _lake), ("models", _models)):
        try:
            yield from check(workspace)
        except SitrepError as error:
            yield Finding(name, "failed", str(error))
    yield from _server(workspace)


def _device(wanted: bool) -> Finding:
    import torch

    from sitrep.training.device import best_device, has_fast_bf16

    device = best_device()
    precision = "bf16" if has_fast_bf16(device) else "fp32"
    if device.type == "cuda":
        name = f"{torch.cuda.device_count()} × {torch.cuda.get_device_name()}"
        return Finding("device", "ok", f"{name}, {precision}.")
    detail = f"{device.type}, {os.cpu_count()} cores, {precision}."
    if wanted:
        return Finding("device", "warning", f"{detail} The preset is meant for a CUDA GPU.")
    return Finding("device", "ok", detail)


def _placement(workspace: Workspace) -> Iterator[Finding]:
    settings = workspace.settings
    if pool := settings.training.work_pool:
        yield Finding(
            "device",
            "ok",
            f"With a server, each night's models run in the pool {pool}. Run `sitrep doctor` on "
            "its host too. Without a server, `sitrep run` runs them here.",
        )
    if gpus.has_gpu() and (fault := gpus.cublas_fault()):
        yield Finding("device", "warning", f"The writer will serve on the CPU. {fault}")
    named = settings.language_model
    if named.model and not named.url and not gpus.has_gpu():
        yield Finding(
            "device",
            "ok" if pool else "warning",
            f"On this host {named.model} runs on the CPU, and may take 4 GB of memory for each "
            "billion weights. To spare it that, name an endpoint in [language_model].",
        )


def _disk(workspace: Workspace) -> Finding:
    if not os.access(workspace.home, os.W_OK):
        return Finding("disk", "failed", "This user may not write to the workspace.")
    return Finding(
        "disk", "ok", f"Writable; {shutil.disk_usage(workspace.home).free / 1e9:.1f} GB free."
    )


def _health(workspace: Workspace) -> Iterator[Finding]:
    if not needs_a_person(found := assess(workspace, thorough=True)):
        yield Finding("health", "ok", "Nothing needs a person.")
    for one in found:
        is_broken = one.level == "problem" and one.kind not in _IDLE
        yield Finding("health", "failed" if is_broken else one.level, one.in_full)


def _lake(workspace: Workspace) -> Iterator[Finding]:
    live = Catalogue(Records(workspace)).live()
    for version in live:
        verify(folder_of(workspace, version.kind, version.file_id))
    yield Finding("lake", "ok", f"{len(live)} files match their checksums.")


def _models(workspace: Workspace) -> Iterator[Finding]:
    with workspace.with_pulled_models():
        folders = {name: find_local(name) for name in workspace.settings.pretrained()}
    for pretrained, folder in folders.items():
        if folder:
            verify_if_sealed(folder)
            yield Finding("models", "ok", f"{pretrained} is in {folder}.")
        else:
            yield Finding("models", "warning", f"{pretrained} is not here: use `sitrep pull`.")
    if advice := pull_advice(workspace):
        yield Finding("models", "ok", advice)
    for name in SYSTEMS:
        with suppress(DamagedError):  # the health has said so
            champion = Releases(Records(workspace), name).champion()
            state = f"The champion {champion.id} is whole." if champion else ""
            yield Finding("models", "ok", state or f"The {name} has no release yet.")


def _server(workspace: Workspace) -> Iterator[Finding]:
    own = "PREFECT_API_URL" not in os.environ or is_held(workspace.lock_path("server"))
    if own and (share := network_share(prefect_home(workspace))):
        yield Finding(
            "server",
            "warning",
            f"`sitrep up` keeps Prefect's SQLite in the workspace, which is on a network share "
            f"({share}). SQLite can be corrupted there. Use a server on PostgreSQL, or link "
            ".sitrep/prefect to a local disk.",
        )
    if not (address := server_address(workspace)):
        yield Finding("server", "warning", "None runs, so no night is scheduled. Use `sitrep up`.")
    elif not answers(address):
        yield Finding("server", "failed", f"{address} does not answer.")
    else:
        yield Finding("server", "ok", f"{address} answers.")
        for pool in pools_without_worker(address, [POOL, workspace.settings.training.work_pool]):
            start = f"prefect worker start --pool {pool} --type process --install-policy never"
            yield Finding("server", "failed", f"The pool {pool} has no worker. Next: {start}")
