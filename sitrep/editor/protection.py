"""What no edit may change: numbers, times, identifiers, directions and negation.

The check reads the two texts alone, so it holds whatever the model and the analyser do.
"""

from collections import Counter
from collections.abc import Callable
from itertools import pairwise, takewhile
from unicodedata import normalize

from sitrep.data.edit_requests import SHORTENING
from sitrep.facts.literals import Given, as_scanned, as_written
from sitrep.facts.negation import differ_in_negation
from sitrep.text.sentences import split_sentences

Values = tuple[Given, ...]
Reading = Callable[[str], Values]


def violation(source: str, text: str, task: str) -> str | None:
    """What the change from `source` to `text` does that it must not, or None."""
    source, text = normalize("NFC", source), normalize("NFC", text)
    if source == text:
        return None
    for values in (as_written, as_scanned):
        if harm := _harm(source, text, task, values):
            return harm
    return "change a negation" if differ_in_negation(source, text) else None


def _harm(source: str, text: str, task: str, values: Reading) -> str | None:
    old, new = values(source), values(text)
    if old == new:
        return None
    if added := Counter(new) - Counter(old):
        return f"change or add {next(iter(added)).text}"
    if task != SHORTENING and (lost := _lost(source, old, new, values)):
        return f"drop {lost.text}"
    is_ordered = any(_in_order(new, values(one)) for one in _orders(source))
    return None if is_ordered else "reorder values"


def _lost(source: str, old: Values, new: Values, values: Reading) -> Given | None:
    """Two sentences may share their subject, and an identifier need not be said twice."""
    missing = Counter(old) - Counter(new)
    if not missing:
        return None
    repeats: Counter[Given] = Counter()
    sentences = [sentence.split() for sentence in split_sentences(source)]
    for first, second in pairwise(sentences):
        shared = takewhile(lambda pair: pair[0] == pair[1], zip(first, second, strict=False))
        repeats.update(values(" ".join(word for word, _ in shared)))
    for value in missing - repeats:
        if value not in new or not value.is_identifier:
            return value
    return None


def _orders(source: str) -> list[str]:
    """The text, and with its two sentences swapped."""
    sentences = split_sentences(source)
    return [source, " ".join(sentences[::-1])] if len(sentences) == 2 else [source]


def _in_order(part: Values, whole: Values) -> bool:
    rest = iter(whole)
    return all(value in rest for value in part)
