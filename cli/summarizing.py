"""`summarize`."""

import logging
from argparse import Namespace
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from pathlib import Path

from cli.models import champion_folder, model_folder
from cli.output import print_records
from sitrep.data.documents import Document
from sitrep.interface.errors import InputError
from sitrep.reading.files import find_files
from sitrep.reading.kinds import DOCUMENTS
from sitrep.reading.prose import read_prose
from sitrep.reading.reader import read
from sitrep.reading.source import Source
from sitrep.summarizer.profile import Profile
from sitrep.summarizer.summarizer import Summarizer

log = logging.getLogger(__name__)

_TABLES = (".csv", ".tsv", ".tab", ".json", ".jsonl", ".ndjson", ".parquet", ".xlsx")
_AS_GIVEN = ("method", "sentences", "words", "ratio", "lines", "query", "sentiment", "indicative")
_MOST_WARNINGS = 20


def summarize(arguments: Namespace) -> None:
    summarizer, encoding = _open(arguments), arguments.encoding
    summary = summarizer.summarize(
        _documents(arguments.files, encoding),
        already_read=_documents(arguments.already_read, encoding),
        background=_documents(arguments.background, encoding),
        profile=Profile.load(arguments.profile) if arguments.profile else None,
        language=arguments.language,
        **{name: getattr(arguments, name) for name in _AS_GIVEN},
    )
    for note in summary.notes:
        log.info("%s", note)
    sentences = list(map(asdict, summary.sentences))
    if arguments.format == "jsonl":
        record = {"summary": summary.text} | asdict(summary)
        print_records("jsonl", list(record), [record])
    elif arguments.format == "csv":
        print_records("csv", ("index", "source", "start", "end", "score", "text"), sentences)
    elif sentences:
        print_records("table", ("index", "source", "score", "text"), sentences)


def _open(arguments: Namespace) -> Summarizer:
    language_model, parser = None, arguments.parser
    if arguments.language:
        from cli.setup import settings_or_defaults
        from sitrep.language_model import open_language_model

        language_model = open_language_model(settings_or_defaults(arguments.home).language_model)
    if not parser and (arguments.method or "").lower() == "predicates":
        parser = champion_folder(arguments, "parser")
    if folder := model_folder(arguments, "summarizer"):
        return Summarizer.load(folder, parser=parser, language_model=language_model)
    return Summarizer(parser=parser, language_model=language_model)


def _documents(paths: Sequence[Path], encoding: str | None) -> list[Document]:
    """Where two files give the same id, each is told apart by its path."""
    found = [(path, one) for path in find_files(paths) for one in _read(path, encoding)]
    files = Counter(doc_id for _, doc_id in {(path, one.doc_id) for path, one in found})
    return [
        one if files[one.doc_id] == 1 else replace(one, doc_id=f"{path}:{one.doc_id}")
        for path, one in found
    ]


def _read(path: Path, encoding: str | None) -> Iterator[Document]:
    if not path.name.lower().removesuffix(".gz").endswith(_TABLES):
        yield from read_prose(path, encoding)
        return
    try:
        source = Source(encoding=encoding)
    except ValueError as error:
        raise InputError(f"{encoding} is not an encoding. Try utf-8 or cp949.") from error
    rejected = []
    for batch in read(path, DOCUMENTS, source).batches():
        rejected += batch.rejected
        for row in batch.rows.to_pylist():
            yield Document(row["doc_id"], row["text"], row.get("title") or "")
    for row in rejected[:_MOST_WARNINGS]:
        log.warning("%s, line %d is left out: %s", path, row.line, row.reason)
    if len(rejected) > _MOST_WARNINGS:
        log.warning("%d rows of %s are left out in all.", len(rejected), path)
