"""The user dictionary: names that stay one morpheme, with a tag of the user's choice."""

import re
from collections.abc import Iterable, Iterator
from unicodedata import normalize

from sitrep.interface.errors import InputError
from sitrep.parser.lexicon import Lexicon
from sitrep.parser.syllables import Syllables
from sitrep.parser.transitions import Action, Actions


class Names:
    """Each entry is a name, or a name, a tab and its tag."""

    def __init__(self, entries: Iterable[str], lexicon: Lexicon, actions: Actions) -> None:
        self._splits: dict[str, int] = {}
        for entry in entries:
            name, _, tag = normalize("NFC", entry).strip().partition("\t")
            split = Action("Split", tag.strip() or lexicon.name_tag)
            if split not in actions.ids or (tag and "+" in tag):
                tags = sorted(
                    a.name for a in actions.all if a.kind == "Split" and "+" not in a.name
                )
                raise InputError(
                    f"The name {name} has the tag {split.name}, which the treebank lacks. "
                    f"Choose from: {', '.join(tags)}."
                )
            if name:
                self._splits["".join(name.split())] = actions.ids[split]
        self._lengths = sorted(set(map(len, self._splits)), reverse=True)
        self._clitic = re.compile("|".join(map(re.escape, lexicon.clitics)) or "(?!)")

    def __contains__(self, name: str) -> bool:
        return name in self._splits

    def find(self, sentence: Syllables) -> Iterator[tuple[int, int, int]]:
        """The start, end and Split action of the longest names, however they are spaced.

        A name begins a run, and ends it or has a particle after it: 한강 is not found in 한강변.
        """
        if not self._splits:
            return
        text, borders, taken = sentence.text, sentence.borders.tolist(), 0
        for start in range(len(text)):
            if start < taken or not borders[start - 1]:
                continue
            for end in (start + length for length in self._lengths if start + length <= len(text)):
                split = self._splits.get(text[start:end])
                if split and (borders[end - 1] or self._clitic.match(text, end)):
                    yield start, end, split
                    taken = end
                    break
