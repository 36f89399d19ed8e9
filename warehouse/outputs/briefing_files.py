"""A briefing's files: the current ones, the dated copies, and what each page was made from."""

import gzip
import shutil
import zlib
from collections.abc import Sequence
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from sitrep.briefing.contents import Briefing
from sitrep.briefing.formats import as_html, as_markdown, json_lines
from warehouse.outputs.overviews import STAFF_SUFFIXES, write_staff_files
from warehouse.store.records import Records
from warehouse.store.workspace import Workspace, place

_SUFFIXES = ("html", "md", "jsonl")
KEPT = "json.gz"
_AS_JSON = TypeAdapter(Briefing)


def dated(workspace: Workspace, name: str, suffix: str) -> Path:
    return workspace.out / "briefings" / f"{name}.{suffix}"


def _current(workspace: Workspace, suffix: str) -> Path:
    return workspace.out / (suffix if "." in suffix else f"briefing.{suffix}")


def write_briefing(workspace: Workspace, briefing: Briefing, current: bool = True) -> Path:
    """The dated copies, and the `current` files too. Returns the page."""
    language, name = workspace.settings.briefing.language, briefing.name
    texts = [as_html(briefing, language)], [as_markdown(briefing, language)], json_lines(briefing)
    with workspace.staging() as area:
        (area / KEPT).write_bytes(gzip.compress(_AS_JSON.dump_json(briefing), 1, mtime=0))
        place(area / KEPT, dated(workspace, name, KEPT))
        for suffix, lines in zip(_SUFFIXES, texts, strict=True):
            with (area / suffix).open("w", encoding="utf-8") as file:
                file.writelines(lines)
            for path in [dated(workspace, name, suffix)] + [_current(workspace, suffix)] * current:
                place(shutil.copyfile(area / suffix, area / "copy"), path)
    write_staff_files(workspace, briefing, name, current=current)
    return _current(workspace, "html") if current else dated(workspace, name, "html")


def kept_briefing(workspace: Workspace, name: str) -> Briefing | None:
    """None where the page can only stay as it is: it is from another release, or was removed."""
    try:
        return _AS_JSON.validate_json(gzip.decompress(dated(workspace, name, KEPT).read_bytes()))
    except (OSError, EOFError, zlib.error, ValidationError):
        return None


def erase_pages(records: Records, file_ids: Sequence[str]) -> None:
    """Remove every briefing that quotes one of these files."""
    made = records.read("briefings")
    for name, row in {row["name"]: row for row in made}.items():
        if set(row["files"]) & set(file_ids):
            for suffix in (KEPT, *_SUFFIXES, *STAFF_SUFFIXES):
                dated(records.workspace, name, suffix).unlink(missing_ok=True)
                if row is made[-1]:
                    _current(records.workspace, suffix).unlink(missing_ok=True)
