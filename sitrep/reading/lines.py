"""Reads a plain text file that has one text a line."""

from pathlib import Path
from unicodedata import normalize

from sitrep.reading.decoding import detect_encoding, first_bytes, text_blocks
from sitrep.reading.limits import MB
from sitrep.reading.naming import naming


def read_lines(path: Path, encoding: str | None = None) -> list[str]:
    """Trimmed and composed. An empty line keeps its place."""
    with naming(path):
        blocks = text_blocks(path, encoding or detect_encoding(first_bytes(path)), MB)
        text = normalize("NFC", b"".join(block.text for block in blocks).decode())
    return [line.strip() for line in text.split("\n")[:-1]]
