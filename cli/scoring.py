"""`score`."""

from argparse import Namespace
from dataclasses import asdict
from pathlib import Path

from cli.output import print_records
from sitrep.interface.errors import InputError
from sitrep.metrics import scoring
from sitrep.reading.lines import read_lines

_OPTIONS = ("tokenizer", "lowercase", "pooling", "stem", "split")


def score(arguments: Namespace) -> None:
    columns = [read_lines(path) for path in arguments.references]
    count = max((line + 1 for c in columns for line, text in enumerate(c) if text), default=0)
    references = [[c[line] for c in columns if line < len(c) and c[line]] for line in range(count)]
    if [] in references:
        raise InputError(f"Line {references.index([]) + 1} is empty in every file of references.")
    texts, sources = (_exactly(path, count) for path in (arguments.texts, arguments.source))
    options = {name: getattr(arguments, name) for name in _OPTIONS}
    scores = [
        asdict(scoring.score(name.lower(), texts, references, sources=sources or None, **options))
        for name in arguments.metric
    ]
    print_records(arguments.format, ("metric", "value", "signature", "parts"), scores)


def _exactly(path: Path | None, count: int) -> list[str]:
    lines = read_lines(path) if path else []
    if path and (len(lines) < count or any(lines[count:])):
        raise InputError(f"{path} has {len(lines)} lines, and the references have {count}.")
    return lines[:count]
