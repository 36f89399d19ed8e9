"""`export`, `rollback`, `pin`, `unpin`, `promote`, `retract` and `gc`. None needs Prefect."""

import logging
import shutil
import tempfile
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from cli.output import print_records, printable
from sitrep.interface.errors import InputError
from sitrep.training.systems import entry
from warehouse.history import erasure
from warehouse.models.indexes import current_corpus, with_index
from warehouse.store.database import publish
from warehouse.store.records import Records
from warehouse.store.releases import Releases, find_model
from warehouse.store.workspace import Workspace

log = logging.getLogger(__name__)


@contextmanager
def _changing(workspace: Workspace, system: str) -> Iterator[Releases]:
    entry(system)
    with workspace.in_use():
        yield Releases(Records(workspace), system)
        publish(workspace)


def export(arguments: Namespace) -> None:
    workspace, target = Workspace.open(arguments.home), arguments.folder.absolute()
    entry(arguments.system)
    if target.exists() and (not target.is_dir() or any(target.iterdir())):
        raise InputError(f"{target} is not an empty folder. Remove it, or name another.")
    with workspace.in_use():
        if not (champion := Releases(Records(workspace), arguments.system).champion()):
            raise InputError(f"The {arguments.system} has no release yet. Use `sitrep run`.")
        target.parent.mkdir(parents=True, exist_ok=True)
        reads = entry(arguments.system).reads_documents
        corpus = current_corpus(Records(workspace)) if reads else None
        with (
            with_index(champion, arguments.system, corpus) as folder,
            tempfile.TemporaryDirectory(dir=target.parent, prefix=".") as area,
        ):
            shutil.copytree(folder, Path(area, "copy")).replace(target)
    print(f"{champion.id} is in {target}.")


def rollback(arguments: Namespace) -> None:
    workspace = Workspace.open(arguments.home)
    with _changing(workspace, arguments.system) as releases:
        system, to = find_model(releases.records, arguments.to) if arguments.to else (None, None)
        if system not in (None, arguments.system):
            raise InputError(f"{to} is a model of the {system}.")
        model_id = releases.rollback(arguments.reason, to, pin=not arguments.no_pin)
    pinned = "" if arguments.no_pin else f", pinned until `sitrep unpin {arguments.system}`"
    is_model = Releases(Records(workspace), arguments.system).standing().champion_id
    print(
        f"{model_id} is the champion again{pinned}."
        if is_model
        else f"The {model_id} serve again{pinned}."
    )


def pin(arguments: Namespace) -> None:
    with _changing(Workspace.open(arguments.home), arguments.system) as releases:
        print(f"{releases.set_pin(True, arguments.reason)} is pinned.")


def unpin(arguments: Namespace) -> None:
    with _changing(Workspace.open(arguments.home), arguments.system) as releases:
        print(f"{releases.set_pin(False, arguments.reason)} may be replaced by the gate again.")


def promote(arguments: Namespace) -> None:
    workspace = Workspace.open(arguments.home)
    system, model_id = find_model(Records(workspace), arguments.model)
    with _changing(workspace, system) as releases:
        releases.promote(model_id, arguments.reason)
    print(f"{model_id} is the {system}'s champion.")


def retract(arguments: Namespace) -> None:
    done = erasure.retract(Workspace.open(arguments.home), arguments.file, arguments.dry_run)
    verb = "Would erase" if arguments.dry_run else "Erased"
    print(
        printable(f"{verb} {', '.join(done.names)}: {done.rows} rows in {done.versions} versions.")
    )
    print(f"Models that learned from it: {', '.join(done.models) or 'none'}.")
    for model_id in done.serving:
        print(
            f"{model_id} still serves, and holds names from the file. The next run trains afresh; "
            "release that model with `sitrep promote`, then use `sitrep gc --keep 0`."
        )


def gc(arguments: Namespace) -> None:
    if arguments.keep < 0:
        raise InputError("--keep must be 0 or more.")
    garbage = erasure.collect_garbage(
        Workspace.open(arguments.home), arguments.keep, arguments.dry_run
    )
    print_records(arguments.format, ("path", "bytes"), map(vars, garbage))
    megabytes = sum(item.bytes for item in garbage) / 1e6
    log.info("%s %.1f MB.", "Would free" if arguments.dry_run else "Freed", megabytes)
