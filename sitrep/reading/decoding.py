"""Turns a file, gzipped or not and in any encoding, into blocks of whole UTF-8 lines."""

from __future__ import annotations

import codecs
import gzip
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import charset_normalizer
import numpy as np
import pyarrow as pa

from sitrep.interface.errors import InputError
from sitrep.reading import limits
from sitrep.reading.limits import MB

SAMPLE_BYTES = MB // 4
# Not CP1252: nearly any bytes fit it, so short or damaged Korean files would be garbled.
_ENCODINGS = ["utf_8", "cp949", "utf_16"]
_FIX = 'Set encoding, such as "cp949" or "cp1252", or save the file again as UTF-8.'


@dataclass(frozen=True)
class Lines:
    """Consecutive lines in UTF-8, each ending in one line feed. `first` counts from 1."""

    first: int
    count: int
    text: bytes

    @cached_property
    def offsets(self) -> np.ndarray:
        """Where each line starts, and where the last one ends."""
        return np.append(0, np.flatnonzero(np.frombuffer(self.text, np.uint8) == ord("\n")) + 1)

    def part(self, start: int, stop: int) -> Lines:
        start, stop = max(start, 0), min(stop, self.count)
        if (start, stop) == (0, self.count):
            return self
        text = self.text[self.offsets[start] : self.offsets[stop]]
        return Lines(self.first + start, stop - start, text)

    def __add__(self, later: Lines) -> Lines:
        return Lines(self.first, self.count + later.count, self.text + later.text)


def is_gzip(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(2) == b"\x1f\x8b"


def byte_chunks(path: Path, size: int) -> Iterator[bytes]:
    """The file's unpacked bytes."""
    packed = is_gzip(path)
    allowed = max(limits.GZIP_RATIO_APPLIES_FROM, limits.MAX_GZIP_RATIO * path.stat().st_size)
    with gzip.open(path) if packed else path.open("rb") as stream:
        while chunk := stream.read(size):
            if packed and stream.tell() > allowed:
                raise InputError(
                    f"it unpacks to more than {limits.MAX_GZIP_RATIO} times its size, which is "
                    "the limit. If it is a real log, unpack it first."
                )
            yield chunk


def first_bytes(path: Path) -> bytes:
    return next(byte_chunks(path, SAMPLE_BYTES), b"")


def detect_encoding(sample: bytes) -> str:
    if len(sample) == SAMPLE_BYTES and not sample.startswith((b"\xff\xfe", b"\xfe\xff")):
        # No character of more than one byte holds these, so none is cut in half.
        sample = sample[: max(map(sample.rfind, (b"\n", b"\r", b" ", b","))) + 1]
    # The usual threshold expects prose, and turns down a log full of symbols.
    fitting = charset_normalizer.from_bytes(
        sample, threshold=100, cp_isolation=_ENCODINGS, preemptive_behaviour=False
    )
    if not fitting:
        raise InputError(f"it is not text in UTF-8, CP949 or UTF-16, or it is damaged. {_FIX}")
    # In our order, not by likeness to prose: 37.5° in UTF-8 is also 37.5째 in CP949.
    return codecs.lookup(min((match.encoding for match in fitting), key=_ENCODINGS.index)).name


def text_blocks(path: Path, encoding: str, size: int) -> Iterator[Lines]:
    line = 1
    try:
        for text in _whole_lines(_as_utf8(byte_chunks(path, size), encoding)):
            if line == 1:
                text = text.removeprefix(codecs.BOM_UTF8)
            if b"\r" in text:
                text = text.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
            _check_utf8(text)
            count = int(np.count_nonzero(np.frombuffer(text, np.uint8) == ord("\n")))
            yield Lines(line, count, text)
            line += count
    except UnicodeError as error:
        if isinstance(error, UnicodeDecodeError):
            line += error.object[: error.start].decode(encoding, "ignore").count("\n")
        raise InputError(f"line {line} has bytes that are not {encoding}. {_FIX}") from error


def _as_utf8(chunks: Iterator[bytes], encoding: str) -> Iterator[bytes]:
    if codecs.lookup(encoding).name in ("utf-8", "utf-8-sig"):
        return chunks
    return map(str.encode, codecs.iterdecode(chunks, encoding))


def _whole_lines(chunks: Iterator[bytes]) -> Iterator[bytes]:
    rest = b""
    for chunk in chunks:
        # A carriage return at the very end may be half of a Windows line end.
        end = chunk.rfind(b"\n") + 1 or chunk.rfind(b"\r", 0, -1) + 1
        if end:
            yield b"".join((rest, memoryview(chunk)[:end]))
            rest = b""
        rest += chunk[end:]
        if len(rest) > limits.MAX_RECORD_BYTES:
            raise InputError(
                f"a line is longer than {limits.MAX_RECORD_BYTES // MB} MB, which is the limit. "
                "Save it with one record a line."
            )
    if rest:
        yield rest + b"\n"


def _check_utf8(text: bytes) -> None:
    offsets = pa.py_buffer(np.array([0, len(text)], np.int32))
    try:
        pa.StringArray.from_buffers(1, offsets, pa.py_buffer(text)).validate(full=True)
    except pa.ArrowInvalid:
        text.decode()  # far slower than Arrow, but its error says where


def whole_file(path: Path, limit: int, fix: str) -> bytes:
    """The unpacked bytes of a format that cannot be streamed."""
    chunks, size = [], 0 if is_gzip(path) else path.stat().st_size
    for index, chunk in enumerate(byte_chunks(path, MB)):
        chunks.append(chunk)
        if max(size, index * MB + len(chunk)) > limit:
            raise InputError(f"it holds more than {limit // MB:,} MB, which is the limit. {fix}")
    return b"".join(chunks)
