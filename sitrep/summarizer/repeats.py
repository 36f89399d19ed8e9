"""Folds the entries of a log that repeat each other into one, with their count."""

import re
from collections import defaultdict
from dataclasses import replace
from unicodedata import normalize

from sitrep.summarizer.corpus import SentencePool
from sitrep.summarizer.logs import gravity, mark, without_stamp

_SUBJECT = re.compile(r"^\W*(?:\S+ ){0,2}?\S+(?:[은는:,]|(?= 특이| 이상| reports?\b)) ")


def folded(corpus: SentencePool) -> tuple[SentencePool, list[int]]:
    """The pool, and the rows of `corpus` that it keeps.

    Entries are alike if only their times differ. Routine ones may also differ in who reports.
    """
    alike = defaultdict(list)
    for row, one in enumerate(corpus.passages):
        said = without_stamp(normalize("NFC", one.text)).lower()
        if gravity(said) < 1:
            said = re.sub(r"\d+", "0", _SUBJECT.sub("", said))
        alike["".join(said.split()).strip("[]().:!")].append(row)
    passages = []
    for first, *others in alike.values():
        one = replace(corpus.passages[first], repeats=1 + len(others))
        if any(corpus.wordings[row].gist != corpus.wordings[first].gist for row in others):
            one = replace(one, text=mark("folded", one.text, len(others)), start=None, end=None)
        passages.append(one)
    rows = [first for first, *_ in alike.values()]
    return SentencePool(passages, [corpus.wordings[row] for row in rows], corpus.too_long), rows
