"""Progress bars. They go to standard error, and only where that is a terminal."""

from collections.abc import Iterator, Sequence
from typing import Any, TypeVar

from tqdm import tqdm

T = TypeVar("T")

_CHUNK = 512


def bar(description: str, total: float | None = None, **options: Any) -> tqdm:
    return tqdm(desc=description, total=total, disable=None, leave=False, delay=0.5, **options)


def in_chunks(items: Sequence[T], description: str, size: int = _CHUNK) -> Iterator[Sequence[T]]:
    with bar(description, len(items)) as shown:
        for start in range(0, len(items), size):
            chunk = items[start : start + size]
            yield chunk
            shown.update(len(chunk))
