"""CoNLL-U files: a row for each sentence."""

import re
from collections.abc import Iterator
from pathlib import Path

from sitrep.reading.decoding import text_blocks
from sitrep.reading.grid import Block, Grid, Header, gather
from sitrep.reading.limits import MB


def split_in_name(path: Path) -> str:
    """The last of train, dev and test that stands as a word in the file's name."""
    named = re.findall(r"(?<![a-z])(train|dev|test)(?![a-z])", path.name.lower())
    return named[-1] if named else ""


def open_treebank(path: Path, encoding: str) -> Grid:
    split = split_in_name(path)

    def blocks() -> Iterator[Block]:
        return gather((line, (text, split)) for line, text in _sentences(path, encoding))

    return Grid("conllu", Header(("sentence", "split")), blocks, encoding)


def _sentences(path: Path, encoding: str) -> Iterator[tuple[int, str]]:
    """Each with its first line. Comments that no word follows are no sentence."""
    first, held = 0, list[str]()
    for number, line in enumerate(_lines(path, encoding), 1):
        if line:
            first = first if held else number
            held.append(line)
            continue
        if not all(text.startswith("#") for text in held):
            yield first, "\n".join(held)
        held = []


def _lines(path: Path, encoding: str) -> Iterator[str]:
    for block in text_blocks(path, encoding, MB):
        yield from (line.strip(" \t\ufeff") for line in block.text.decode().split("\n")[:-1])
    yield ""
