"""`sitrep score`."""

from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Literal

from cli.options import Format, Home
from cli.output import print_records
from sitrep.interface.errors import InputError
from sitrep.metrics import scoring
from sitrep.reading.lines import read_lines


def score(
    hyp: Path,
    refs: list[Path],
    /,
    *,
    metric: list[str],
    source: Path | None = None,
    tokenizer: Literal["morpheme", "whitespace", "character", "13a"] = "morpheme",
    lowercase: bool = False,
    pooling: Literal["average", "best"] = "average",
    stem: bool = False,
    split: bool = False,
    format: Format = "table",
    home: Home = None,
) -> None:
    """Score texts against references, a text a line.

    Args:
        hyp: The texts.
        refs: Files of references. An empty line is no reference.
        metric: bleu, chrf, exact, sari, rouge-1, rouge-4, rouge-l, rouge-su4... It may be repeated.
        source: The texts before editing, for sari.
        lowercase: Ignore case, as sari always does.
        pooling: Of ROUGE's references.
        stem: Compare English words by their stems, in ROUGE.
        split: Cut each text into sentences, for rouge-l.
    """
    columns = [read_lines(path) for path in refs]
    count = max((line + 1 for c in columns for line, text in enumerate(c) if text), default=0)
    references = [[c[line] for c in columns if line < len(c) and c[line]] for line in range(count)]
    if [] in references:
        raise InputError(f"Line {references.index([]) + 1} is empty in every file of references.")
    texts, sources = (_exactly(path, count) for path in (hyp, source))
    measure = partial(
        scoring.score,
        sources=sources or None,
        tokenizer=tokenizer,
        lowercase=lowercase,
        pooling=pooling,
        stem=stem,
        split=split,
    )
    scores = [asdict(measure(name.lower(), texts, references)) for name in metric]
    print_records(format, ("metric", "value", "signature", "parts"), scores)


def _exactly(path: Path | None, count: int) -> list[str]:
    lines = read_lines(path) if path else []
    if path and (len(lines) < count or any(lines[count:])):
        raise InputError(f"{path} has {len(lines)} lines, and the references have {count}.")
    return lines[:count]
