"""`sitrep summarize`."""

import logging
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Annotated, Literal

from cli.models import champion_folder, model_folder
from cli.options import Count, Format, Home, Model, Positive, Several, Text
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


_MOST_WARNINGS = 20


def summarize(
    files: list[Path],
    /,
    *,
    method: str | None = None,
    sentences: Count | None = None,
    words: Count | None = None,
    ratio: Positive | None = None,
    lines: bool = False,
    query: Text | None = None,
    already_read: Annotated[tuple[Path, ...], Several] = (),
    profile: Path | None = None,
    sentiment: Literal["positive", "neutral", "negative"] | None = None,
    indicative: bool = False,
    language: Literal["ko", "en"] | None = None,
    background: Annotated[tuple[Path, ...], Several] = (),
    encoding: str | None = None,
    model: Model = None,
    parser: Path | None = None,
    format: Format = "table",
    home: Home = None,
) -> None:
    """Write one summary of all the files.

    Args:
        files: Text, Markdown, HTML, e-mail, tables of documents, or folders of them.
        method: By default the champion's, or else importance. Extractive are importance,
            consensus, lead, features, signatures, textrank, lexrank, graphsum, clustering,
            discourse and supervised; abstractive are templates, opinosis, predicates and neural.
        sentences: Most sentences. By default 3.
        words: Most words.
        ratio: A share of the sentences, up to 1.
        lines: Each line is one sentence.
        query: Only what bears on this.
        already_read: Only what is new against these files.
        profile: A TOML file with lists of likes and dislikes, and weights of words.
        sentiment: Only such sentences.
        indicative: Say what the files are about instead.
        language: Translate with the language model.
        background: Files on other topics, for signatures.
        encoding: Such as cp949 or cp1252. By default it is detected.
        parser: An exported parser. By default the champion.
    """
    if not parser and (method or "").lower() == "predicates":
        parser = champion_folder(home, "parser")
    summarizer = _open(home, model, parser, translates=bool(language))
    summary = summarizer.summarize(
        _documents(files, encoding),
        already_read=_documents(already_read, encoding),
        background=_documents(background, encoding),
        profile=Profile.load(profile) if profile else None,
        language=language,
        method=method,
        sentences=sentences,
        words=words,
        ratio=ratio,
        lines=lines,
        query=query,
        sentiment=sentiment,
        indicative=indicative,
    )
    for note in summary.notes:
        log.info("%s", note)
    chosen = list(map(asdict, summary.sentences))
    if format == "jsonl":
        record = {"summary": summary.text} | asdict(summary)
        print_records("jsonl", list(record), [record])
    elif format == "csv":
        print_records("csv", ("index", "source", "start", "end", "score", "text"), chosen)
    elif chosen:
        print_records("table", ("index", "source", "score", "text"), chosen)


def _open(home: Home, model: Model, parser: Path | None, translates: bool) -> Summarizer:
    language_model = None
    if translates:
        from cli.workspaces import pulled_models, settings_or_defaults
        from sitrep.language_model import open_language_model

        with pulled_models(home):
            language_model = open_language_model(settings_or_defaults(home).language_model)
    if folder := model_folder(home, model, "summarizer"):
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
