"""`sitrep doctor`."""

import os
import shutil
from collections.abc import Iterator
from typing import Literal, NamedTuple

from cli.options import Format, Home
from cli.output import print_records
from flows.server.connection import answers, server_address
from sitrep.artifacts.manifest import verify
from sitrep.artifacts.pretrained import find_local
from sitrep.interface.errors import SitrepError
from sitrep.training.systems import SYSTEMS
from warehouse.store.catalogue import Catalogue, folder_of
from warehouse.store.records import Records
from warehouse.store.releases import Releases
from warehouse.store.workspace import Workspace

_LOW_DISK, _NO_DISK = 5e9, 0.2e9


class Finding(NamedTuple):
    check: str
    result: Literal["ok", "warning", "failed"]
    detail: str


def doctor(*, format: Format = "table", home: Home = None) -> int:
    """Check the device, disk, models and server."""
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
    yield _disk(workspace)
    for name, check in (("lake", _lake), ("models", _models)):
        try:
            yield from check(workspace)
        except SitrepError as error:
            yield Finding(name, "failed", str(error))
    yield _server(workspace)


def _device(wanted: bool) -> Finding:
    import torch

    from sitrep.training.device import has_fast_bf16

    device = torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")
    precision = "bf16" if has_fast_bf16(device) else "fp32"
    if device.type == "cuda":
        name = f"{torch.cuda.device_count()} × {torch.cuda.get_device_name()}"
        return Finding("device", "ok", f"{name}, {precision}.")
    detail = f"{device.type}, {os.cpu_count()} cores, {precision}."
    if wanted:
        return Finding("device", "warning", f"{detail} The preset is meant for a CUDA GPU.")
    return Finding("device", "ok", detail)


def _disk(workspace: Workspace) -> Finding:
    free = shutil.disk_usage(workspace.home).free
    detail = f"{free / 1e9:.1f} GB free."
    if not os.access(workspace.home, os.W_OK):
        return Finding("disk", "failed", "This user may not write to the workspace.")
    if free < _LOW_DISK:
        return Finding(
            "disk", "failed" if free < _NO_DISK else "warning", f"{detail} Try `sitrep gc`."
        )
    return Finding("disk", "ok", detail)


def _lake(workspace: Workspace) -> Iterator[Finding]:
    live = Catalogue(Records(workspace)).live()
    for version in live:
        verify(folder_of(workspace, version.kind, version.file_id))
    yield Finding("lake", "ok", f"{len(live)} files match their checksums.")


def _models(workspace: Workspace) -> Iterator[Finding]:
    for pretrained in workspace.settings.pretrained():
        if folder := find_local(pretrained):
            yield Finding("models", "ok", f"{pretrained} is in {folder}.")
        else:
            yield Finding("models", "warning", f"{pretrained} is not here, and must be downloaded.")
    for name in SYSTEMS:
        champion = Releases(Records(workspace), name).champion()
        state = (
            f"The champion {champion.id} is whole."
            if champion
            else f"The {name} has no release yet."
        )
        yield Finding("models", "ok", state)


def _server(workspace: Workspace) -> Finding:
    if not (address := server_address(workspace)):
        return Finding("server", "warning", "None runs, so no night is scheduled. Use `sitrep up`.")
    if answers(address):
        return Finding("server", "ok", f"{address} answers.")
    return Finding("server", "failed", f"{address} does not answer.")
