"""What differs between two texts, in whole words."""

from dataclasses import dataclass

from sitrep.editor.alignment import common_subsequence
from sitrep.facts.tokens import TOKEN


@dataclass(frozen=True)
class Edit:
    """Put `replacement` in place of `source[start:end]`."""

    start: int
    end: int
    replacement: str


def difference(source: str, text: str) -> tuple[Edit, ...]:
    """The edits that turn `source` into `text`. They are in order, and do not overlap."""
    if source == text:
        return ()
    old, new = list(TOKEN.finditer(source)), list(TOKEN.finditer(text))
    pairs = common_subsequence([word[0] for word in old], [word[0] for word in new])
    kept = [(old[i].span(), new[j].span()) for i, j in pairs]
    edits = []
    start = new_start = 0
    for (end, after), (new_end, new_after) in (*kept, ((len(source), 0), (len(text), 0))):
        if source[start:end] != text[new_start:new_end]:
            edits.append(_trimmed(start, source[start:end], text[new_start:new_end]))
        start, new_start = after, new_after
    return tuple(edits)


def _trimmed(start: int, old: str, new: str) -> Edit:
    while old[-1:].isspace() and old[-1:] == new[-1:]:
        old, new = old[:-1], new[:-1]
    while old[:1].isspace() and old[:1] == new[:1]:
        start, old, new = start + 1, old[1:], new[1:]
    return Edit(start, start + len(old), new)
