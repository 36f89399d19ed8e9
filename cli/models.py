"""Finds the models that a command works with."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sitrep.interface.errors import InputError
from sitrep.training.systems import entry
from sitrep.writer.writer import Writer
from warehouse.models.indexes import INDEX, current_corpus, index_of, serving_retriever
from warehouse.models.serving import ServingWriter
from warehouse.store.database import publish
from warehouse.store.observations import observe
from warehouse.store.records import Records
from warehouse.store.releases import Releases, find_model, whole_model
from warehouse.store.workspace import Workspace

log = logging.getLogger(__name__)


def model_folder(home: str | None, model: str | None, system: str) -> Path | None:
    """What `--model` names, or else the system's champion."""
    if not model:
        return champion_folder(home, system)
    if Path(model).is_dir():
        return Path(model).resolve()
    records = Records(Workspace.open(home))
    owner, model_id = find_model(records, model)
    if owner != system:
        raise InputError(f"{model_id} is a model of the {owner}, not of the {system}.")
    return whole_model(records.workspace, model_id).folder


def serving_writer(home: str | None, model: str | None) -> tuple[Writer, str | None]:
    """With the workspace's own templates and words, where there is one; and its model's id."""
    folder = model_folder(home, model, "writer") if model else None
    if not Workspace.find(home):
        return (Writer.load(folder), folder.name) if folder else (Writer(), None)
    serving = ServingWriter.of(Records(Workspace.open(home)), folder)
    return serving.load(), serving.model_id


def champion_folder(home: str | None, system: str) -> Path | None:
    """None where there is no workspace, or no release yet."""
    if not Workspace.find(home):
        return None
    champion = Releases(Records(Workspace.open(home)), system).champion()
    return champion.folder if champion else None


def index_folder(home: str | None, model: str | None) -> Path:
    """An exported folder's own index, or else that of the workspace's documents as they are now."""
    if model and Path(model).is_dir():
        if not (folder := Path(model).resolve() / INDEX).is_dir():
            raise InputError(f"{model} holds no index. Make it with `sitrep export`.")
        return folder
    records = Records(Workspace.open(home))
    system, model_id = find_model(records, model) if model else (None, None)
    with records.workspace.in_use():
        if not (corpus := current_corpus(records)).facts["size"]:
            log.warning("There are no documents yet: `sitrep ingest --kind documents PATH`.")
        retriever_id = model_id if system == "retriever" else serving_retriever(records)
        return index_of(corpus, retriever_id)[0].folder


@contextmanager
def changing_releases(workspace: Workspace, system: str) -> Iterator[Releases]:
    from warehouse.history.page import write_history  # slow to import

    entry(system)
    with workspace.in_use():
        yield Releases(Records(workspace), system)
        observe(workspace)
        publish(workspace)
    write_history(workspace)
