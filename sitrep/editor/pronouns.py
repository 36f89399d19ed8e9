"""PRONOMINALIZE: a name that a text repeats gives way to its pronoun in the user's dictionary."""

import re
from bisect import bisect_left
from collections.abc import Mapping

from sitrep.editor.segmentation import Segmented, segment
from sitrep.editor.tags import DELETE, KEEP, Phrase, Tag, opens_sentence, recased
from sitrep.editor.units import TEXT
from sitrep.interface.errors import InputError


class Pronouns:
    def __init__(self, dictionary: Mapping[str, str]) -> None:
        for name, pronoun in dictionary.items():
            if not name.strip() or not pronoun.strip() or any(map(str.isdigit, pronoun)):
                raise InputError(
                    f"The pronoun {pronoun!r} for {name!r} cannot be used: neither may be empty, "
                    "and a pronoun has no digit."
                )
        self._of = {name.strip(): pronoun for name, pronoun in dictionary.items()}
        longest_first = sorted(self._of, key=len, reverse=True)
        self._names = re.compile("|".join(map(re.escape, longest_first)) or "(?!)")

    def may_apply(self, text: str) -> bool:
        names = self._names.findall(text)
        return len(set(names)) < len(names)

    def tags(self, source: Segmented) -> list[Tag]:
        """A name stays where its pronoun could mean another that came in between."""
        tags = [KEEP] * len(source)
        meant: dict[str, str] = {}
        for match in self._names.finditer(source.text):
            if not (span := _units_of(source, *match.span())):
                continue
            name, pronoun = match[0], self._of[match[0]]
            if meant.get(pronoun) == name:
                opens = opens_sentence(source.units[span.start - 1])
                (words,) = segment([recased(pronoun, "upper" if opens else None)], None)
                first, *rest, _end = words.units
                tags[span.start : span.stop] = [DELETE] * len(span)
                tags[span.start] = Tag("PRONOMINALIZE", Phrase((first._replace(gap=None), *rest)))
            meant[pronoun] = name
        return tags


def _units_of(source: Segmented, start: int, end: int) -> range | None:
    """The units that spell exactly this span, unless it is only part of a word."""
    inside = range(bisect_left(source.starts, start), bisect_left(source.starts, end))
    if not inside or source.starts[inside[0]] != start:
        return None
    last = source.units[inside[-1]]
    whole = last.kind == TEXT and source.starts[inside[-1]] + len(last.form) == end
    return inside if whole else None
