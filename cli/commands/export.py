"""`sitrep export`."""

import shutil
import tempfile
from pathlib import Path

from cli.options import Home
from sitrep.interface.errors import InputError
from sitrep.training.systems import entry
from warehouse.models.indexes import current_corpus, with_index
from warehouse.store.records import Records
from warehouse.store.releases import Releases
from warehouse.store.workspace import Workspace


def export(system: str, folder: Path, /, *, home: Home = None) -> None:
    """Copy the champion to a self-contained folder."""
    workspace, target = Workspace.open(home), folder.absolute()
    entry(system)
    if target.exists() and (not target.is_dir() or any(target.iterdir())):
        raise InputError(f"{target} is not an empty folder. Remove it, or name another.")
    with workspace.in_use():
        if not (champion := Releases(Records(workspace), system).champion()):
            raise InputError(f"The {system} has no release yet. Use `sitrep run`.")
        target.parent.mkdir(parents=True, exist_ok=True)
        reads = entry(system).reads_documents
        corpus = current_corpus(Records(workspace)) if reads else None
        with (
            with_index(champion, system, corpus) as whole,
            tempfile.TemporaryDirectory(dir=target.parent, prefix=".") as area,
        ):
            shutil.copytree(whole, Path(area, "copy")).replace(target)
    print(f"{champion.id} is in {target}.")
