"""Finds the models that a command works with."""

from argparse import Namespace
from pathlib import Path

from sitrep.errors import InputError
from warehouse.records import Records
from warehouse.releases import Releases, find_model, whole_model
from warehouse.workspace import Workspace


def model_folder(arguments: Namespace, system: str) -> Path | None:
    """What `--model` names, or else the system's champion."""
    if not arguments.model:
        return champion_folder(arguments, system)
    if Path(arguments.model).is_dir():
        return Path(arguments.model).resolve()
    records = Records(Workspace.open(arguments.home))
    owner, model_id = find_model(records, arguments.model)
    if owner != system:
        raise InputError(f"{model_id} is a model of the {owner}, not of the {system}.")
    return whole_model(records.workspace, model_id).folder


def champion_folder(arguments: Namespace, system: str) -> Path | None:
    """None where there is no workspace, or no release yet."""
    if not Workspace.find(arguments.home):
        return None
    champion = Releases(Records(Workspace.open(arguments.home)), system).champion()
    return champion.folder if champion else None
