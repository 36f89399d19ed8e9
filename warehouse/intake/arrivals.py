"""Files that are offered to the lake, and what each is: its name, content and source."""

import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from time import time_ns
from unicodedata import normalize
from urllib.parse import unquote_to_bytes

from schemas.settings import DEFAULT_SOURCE
from sitrep.artifacts.fingerprint import fingerprint
from sitrep.artifacts.manifest import checksum
from sitrep.interface.errors import InputError
from sitrep.reading.files import find_files
from sitrep.reading.formats.opening import is_prose
from sitrep.reading.formats.treebank import split_in_name
from sitrep.reading.kinds import KINDS, TREEBANK, Kind
from sitrep.reading.naming import legible
from sitrep.reading.reader import read
from sitrep.reading.source import Source
from warehouse.intake.document_names import DocumentNames
from warehouse.store.catalogue import SHEET, Catalogue, FileVersion, name_of
from warehouse.store.workspace import Workspace

_SAVING = ("encoding", "delimiter", "header_line", "sheet", "record")


@dataclass(frozen=True)
class Offer:
    """`explicit`: named by the user, not found in the inbox. Only that undoes a retraction."""

    path: Path
    kind: Kind
    source: str | None = None
    explicit: bool = False


@dataclass(frozen=True)
class Identified:
    offer: Offer
    source: Source
    version: FileVersion
    folder: str = ""
    """What goes before a document's name, to tell it from an earlier one of that name."""
    former_id: str = ""
    """Its id under an earlier edition of the reader, which gave other tables."""


def inbox_offers(workspace: Workspace) -> list[Offer]:
    folders = ((kind, workspace.inbox / name) for name, kind in KINDS.items())
    return [Offer(path, kind) for kind, at in folders if at.is_dir() for path in find_files([at])]


def as_parameter(path: Path) -> str:
    """A flow's parameters travel as JSON, so a name that is not UTF-8 goes as a URI."""
    return str(path) if legible(path) == str(path) else path.as_uri()


def named_paths(workspace: Workspace, parameters: Sequence[str] | None) -> list[Path]:
    texts = (
        os.fsdecode(unquote_to_bytes(text.removeprefix("file://")))
        if text.startswith("file:///")
        else text
        for text in parameters or ()
    )
    return [workspace.home / Path(text).expanduser() for text in texts]


def named_offers(paths: Sequence[Path], kind: str, source: str | None) -> list[Offer]:
    if kind not in KINDS:
        raise InputError(f"There is no kind named {kind}. Choose from: {', '.join(KINDS)}.")
    if not (files := find_files(paths)):
        raise InputError(f"There is no file in {', '.join(map(str, paths))}.")
    return [Offer(path, KINDS[kind], source, explicit=True) for path in files]


def identify(
    workspace: Workspace, catalogue: Catalogue, offer: Offer, names: DocumentNames
) -> Identified:
    """Each sheet that we export is a file of its own, even if it comes back under an old name.

    Mended rows are read as the file that they came from, however they were saved.
    """
    sha256, settings = checksum(offer.path), workspace.settings
    name = name_of(workspace, offer.path)
    before, mended = catalogue.latest(offer.kind.name, name), None
    # Most files of the inbox are as they were, and need not be opened to tell.
    if not before or before.sha256 != sha256 or before.mends:
        origin, _, sheet = _first_origin(offer).partition(SHEET)
        name += SHEET + sheet if sheet else ""
        before = catalogue.latest(offer.kind.name, name)
        mended = next((v for v in catalogue.versions if origin.startswith(f"{v.file_id}:")), None)
    named = mended.source if mended else before and before.named_source
    named = offer.source or (named if named in (DEFAULT_SOURCE, *settings.sources) else None)
    label, source = settings.source_for(offer.path, named)
    if mended:
        source = source.model_copy(update=dict.fromkeys(_SAVING)).for_file(Path(mended.path))
    read_as = source.model_dump(mode="json", exclude={"files"}, exclude_defaults=True)
    file_id = fingerprint(sha256, offer.kind.name, label, read_as, *_said_by_name(offer))
    rank = before.rank if before else time_ns() // 1000
    version = FileVersion(offer.kind.name, name, label, "ingested", file_id, sha256, rank, named)
    if folder := names.folder_for(version) if is_prose(offer.path, offer.kind) else "":
        version = replace(version, file_id=fingerprint(file_id, folder))
    return Identified(offer, source, version, normalize("NFC", folder))


def _said_by_name(offer: Offer) -> list[str]:
    """Where a file's name is part of its data, another name makes it another file."""
    if offer.kind is TREEBANK:
        return [split_in_name(offer.path)]
    return [offer.path.name] if is_prose(offer.path, offer.kind) else []


def _first_origin(offer: Offer) -> str:
    if offer.path.suffix.lower() in (".csv", ".tsv", ".txt", ".xlsx"):
        with suppress(InputError):  # if it is unreadable, reading it in earnest will say why
            return read(offer.path, offer.kind).layout.origin or ""
    return ""
