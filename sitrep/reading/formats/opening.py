"""Tells a file's format from its first bytes and its name, and opens it."""

from __future__ import annotations

import re
from pathlib import Path

from sitrep.interface.errors import InputError
from sitrep.reading import limits
from sitrep.reading.decoding import detect_encoding, first_bytes, is_gzip, whole_file
from sitrep.reading.formats.delimited import open_delimited
from sitrep.reading.formats.json_records import open_json, open_json_lines
from sitrep.reading.formats.parquet import open_parquet
from sitrep.reading.formats.treebank import open_treebank
from sitrep.reading.formats.workbook import OLD_OFFICE, open_workbook
from sitrep.reading.formats.xml_records import open_xml
from sitrep.reading.grid import Grid, Header, gather, no_rows
from sitrep.reading.header import IsKnown
from sitrep.reading.kinds import DOCUMENTS, TREEBANK, Kind
from sitrep.reading.prose import PROSE_SUFFIXES, documents_in
from sitrep.reading.source import Source

_JSON_LINES = (".jsonl", ".ndjson")
_TEXT = (".csv", ".tsv", ".tab", ".txt", ".log", ".dat", ".json", *_JSON_LINES, "")
_FIX = "Save it as CSV, TSV, JSON Lines, JSON, XML, Parquet or XLSX."
_BINARY = (".xlsx", ".xls", ".parquet")
_XML = re.compile(rb"[\xef\xbb\xbf\xff\xfe\s]*<\?xml ")


def open_text(path: Path, kind: Kind, source: Source, folder: str) -> Grid | None:
    """A treebank or a file of prose, as rows of its kind. None where the file is a table."""
    if not path.is_file():
        return None
    if kind is TREEBANK and _suffix(path) not in (".csv", ".xlsx"):  # those are mended sentences
        return open_treebank(path, source.encoding or detect_encoding(first_bytes(path)))
    if not is_prose(path, kind):
        return None
    documents = documents_in(path, source.encoding)
    rows = [(1, (folder + one.doc_id, one.text, one.title)) for one in documents]
    return Grid(_suffix(path)[1:], Header(DOCUMENTS.columns), lambda: gather(rows))


def is_prose(path: Path, kind: Kind) -> bool:
    return kind is DOCUMENTS and _suffix(path) in PROSE_SUFFIXES


def _suffix(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


def open_grid(path: Path, source: Source, is_known: IsKnown) -> Grid:
    if path.exists() and not path.is_file():
        raise InputError("it is not a plain file. Name a file that is saved on disk.")
    suffix = _suffix(path)
    sample = first_bytes(path)
    if not sample:
        raise no_rows()
    if sample.startswith(b"PAR1") and (suffix not in _TEXT or b"\0" in sample):
        return open_parquet(_whole(path) if is_gzip(path) else path)
    if sample.startswith((b"PK\x03\x04", OLD_OFFICE)):
        return open_workbook(_whole(path), source, is_known)
    if suffix == ".xml" or (suffix not in _BINARY and _XML.match(sample.replace(b"\0", b""))):
        return open_xml(path, sample, source)
    if suffix in _BINARY:
        raise InputError(f"its name ends in {suffix}, but its content is something else. {_FIX}")
    if suffix not in _TEXT and source.delimiter is None:
        raise InputError(f"{suffix} is not a format that can be read. {_FIX}")

    encoding = source.encoding or detect_encoding(sample)
    start = sample.decode(encoding, "ignore").lstrip("\ufeff \t\r\n")
    if not start:
        raise no_rows()
    if suffix not in (".json", *_JSON_LINES) and not re.match(r'(\[\s*)?\{\s*"', start):
        return open_delimited(path, encoding, source, is_known)
    spread_out = re.match(r"\[|\{\s*[\r\n]", start)
    if not spread_out and (suffix in _JSON_LINES or re.match(r"[^\r\n]*\}\s*[\r\n]\{", start)):
        return open_json_lines(path, encoding)
    return open_json(path, encoding, is_known)


def _whole(path: Path) -> bytes:
    return whole_file(path, limits.MAX_UNPACKED_BYTES, "Save it as CSV or plain Parquet.")
