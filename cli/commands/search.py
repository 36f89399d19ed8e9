"""`sitrep search`."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any, Literal

from cli.models import index_folder
from cli.options import Count, Format, Home, Model
from cli.output import print_records
from sitrep.interface.errors import InputError
from sitrep.interface.progress import in_chunks
from sitrep.reading.lines import read_lines
from sitrep.search.index import Hit, Index

_LONGEST_QUERY = 10_000


_SHOWN_CHARACTERS = 120


def search(
    file: Path,
    /,
    *,
    top: Count = 10,
    method: Literal["fused", "dense", "bm25"] = "fused",
    model: Model = None,
    format: Format = "table",
    home: Home = None,
) -> None:
    """Find the documents that bear on queries.

    Args:
        file: A query a line.
        top: Most documents for a query.
        method: The encoder, BM25, or both.
    """
    queries = read_lines(file)
    if not any(queries):
        raise InputError(f"{file} has no query.")
    for line, query in enumerate(queries, 1):
        if len(query) > _LONGEST_QUERY:
            raise InputError(
                f"{file}, line {line}: a query has at most {_LONGEST_QUERY:,} characters."
            )
    index = Index.load(index_folder(home, model))
    results = (
        result
        for chunk in in_chunks(list(filter(None, queries)), "Searching")
        for result in zip(chunk, index.search(chunk, top, method), strict=True)
    )
    if format == "table":
        print_records("table", ("query", "doc_id", "relevance", "passage"), _rows(results))
    else:
        records = (
            {"query": query, "doc_ids": [hit.doc_id for hit in hits], "hits": [*map(asdict, hits)]}
            for query, hits in results
        )
        print_records(format, ("query", "doc_ids", "hits"), records)


def _rows(results: Iterable[tuple[str, list[Hit]]]) -> Iterator[dict[str, Any]]:
    for query, hits in results:
        if not hits:
            yield {"query": query, "doc_id": "", "relevance": "", "passage": "Nothing was found."}
        for rank, hit in enumerate(hits):
            passage = " ".join(hit.passage.split())
            yield {
                "query": "" if rank else query,
                "doc_id": hit.doc_id,
                "relevance": f"{hit.relevance:.2f}",
                "passage": passage[:_SHOWN_CHARACTERS] + "…" * (len(passage) > _SHOWN_CHARACTERS),
            }
