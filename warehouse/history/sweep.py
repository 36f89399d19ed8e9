"""Takes a retracted file's traces out of the records, pages and caches that quote it."""

import gzip
import json
import re
import zlib
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from zipfile import BadZipFile, ZipFile

import pyarrow as pa
import pyarrow.compute as pc

from schemas.records import RECORDS
from warehouse.datasets.claims import reply_cache
from warehouse.history.traces import Traces
from warehouse.store.records import Records
from warehouse.store.workspace import Workspace

# A model's output is dropped, and made again where it is needed. Elsewhere the words are struck
# out, and the row stays.
_OUTPUTS = ("predictions", "drafts", "checks", "trial_outputs", "claims")
# These hold only what provenance accounts for, or no text of the user's.
_UNTOUCHED = ("splits", "placements", "quarantine", "models", "baselines")
# What rows are found by. A file's name stays on record, so that the inbox does not take it again.
_KEYS = re.compile(
    r".*_id|files|name|sha256|mends|kind|source|named_source|basis|digest|version|status"
    r"|signature|date"
)
_PAGES = (
    *(f"briefing.{end}" for end in ("html", "md", "jsonl", "docx")),
    "overview.jsonl",
    "explain.html",
)
_TAG = re.compile("<[^>]*>")
# A page's policy names these by their digests, so they must stay as they are.
_CODE = re.compile(r"(<style>.*?</style>|<script>.*?</script>)", re.DOTALL)


def sweep(records: Records, traces: Traces, since: int) -> None:
    """`since` is the `seq` of a record from before the file was first read."""
    for name in RECORDS.keys() - _UNTOUCHED:
        records.rewrite(name, partial(_cleaned, traces, name in _OUTPUTS), since)
    for path in list(_pages(records, since)):
        try:
            _sweep_file(records.workspace, path, traces)
        except (ValueError, KeyError, EOFError, BadZipFile, gzip.BadGzipFile, zlib.error):
            path.unlink()  # it is damaged, so nobody can tell
    _sweep_replies(records.workspace, traces)


def _cleaned(traces: Traces, drop: bool, table: pa.Table) -> pa.Table:
    names = [name for name in table.column_names if not _KEYS.fullmatch(name)]
    before, after = table.to_pylist(), []
    for row in before:
        texts = {name: row[name] for name in names}
        if (redacted := traces.redacted(texts)) == texts:
            after.append(row)
        elif not drop:
            after.append(row | redacted)
    return table if after == before else pa.Table.from_pylist(after, table.schema)


def _pages(records: Records, since: int) -> Iterator[Path]:
    """An earlier briefing cannot quote the file."""
    out, made = records.workspace.out, records.dataset("briefings")
    later = set(
        made.to_table(columns=["name"], filter=pc.field("seq") >= since)["name"].to_pylist()
    )
    yield from (path for path in out.glob("briefings/*") if path.name.partition(".")[0] in later)
    yield from filter(Path.exists, (out / name for name in _PAGES))


def _sweep_file(workspace: Workspace, path: Path, traces: Traces) -> None:
    if path.suffix in (".docx", ".gz"):
        if traces.are_in(_unpacked(path)):
            path.unlink()
        return
    text = path.read_text(encoding="utf-8", errors="replace")
    redacted = "".join(_redacted_parts(text, path.suffix, traces))
    if redacted != text:
        workspace.write_text(path, redacted)


def _unpacked(path: Path) -> object:
    if path.suffix == ".gz":
        return json.loads(gzip.decompress(path.read_bytes()))
    with ZipFile(path) as parts:
        return _TAG.sub(" ", parts.read("word/document.xml").decode())


def _redacted_parts(text: str, suffix: str, traces: Traces) -> Iterator[str]:
    if suffix == ".jsonl":
        for line in text.split("\n")[:-1]:
            redacted = traces.redacted(own := json.loads(line))
            yield (line if redacted == own else json.dumps(redacted, ensure_ascii=False)) + "\n"
    else:
        for at, part in enumerate(_CODE.split(text)):
            yield part if at % 2 else traces.redacted(part)


def _sweep_replies(workspace: Workspace, traces: Traces) -> None:
    for reply in reply_cache(workspace).glob("*/*"):
        try:
            quotes = traces.are_in(json.loads(reply.read_bytes()))
        except ValueError:
            quotes = True
        if quotes:
            reply.unlink()
