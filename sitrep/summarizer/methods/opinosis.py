"""Opinosis: a graph of words, and the well-formed paths through it that many sentences follow."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from heapq import nlargest
from itertools import pairwise
from math import log2

from sitrep.facts.tokens import DENYING, NEGATIONS, WORD_OR_MARK
from sitrep.summarizer.corpus import SentencePool
from sitrep.summarizer.methods.context import Context, Draft, check_size
from sitrep.summarizer.methods.phrasing import COPULAS, english_list
from sitrep.summarizer.wording import STOP_WORDS, is_korean

_GAP = 3  # a sentence follows a path if each next word comes within this many
_LEAST_REDUNDANCY = 2
_BEAM, _LONGEST, _MOST_STITCHED = 300, 30, 3
_BREAKS = frozenset((*".,;:!?", "and", "but", "yet"))
_VERBS = COPULAS | {"has", "have", "had", "can", "will", "seems", "looks", "works", "gets", "feels"}
_BEFORE_THE_POINT = _VERBS | {"a", "an"}  # "is easy on the eyes" must not lose its easy
_DETERMINERS = frozenset(("the", "this", "our", "my", "its"))
_PREPOSITIONS = _DETERMINERS | {"of", "in", "on", "at", "to", "for", "with", "from", "than", "by"}
_HEDGES = NEGATIONS | {"if", "unless", "wish", "whether", "only", "less", "too"}
_NEW_PHRASE = re.compile(r"[은는이가에서] (?![것중수등때])")

Place = tuple[int, int]  # a sentence, and a position in it


@dataclass(frozen=True)
class _Path:
    """`ends` are where the sentences that follow it have got to."""

    words: tuple[str, ...]
    ends: Sequence[Place]
    gain: float = 0

    @property
    def redundancy(self) -> int:
        return len({row for row, _ in self.ends})


class _Graph:
    def __init__(self, corpus: SentencePool) -> None:
        self.typed = [
            WORD_OR_MARK.findall(passage.text.rstrip(" .!")) for passage in corpus.passages
        ]
        self.words = [[word.lower() for word in sentence] for sentence in self.typed]
        self.korean = [is_korean(passage.text) for passage in corpus.passages]
        self.edges = {pair for sentence in self.words for pair in pairwise(sentence)}

    def starts(self) -> Iterator[_Path]:
        """Where a clause begins, unless in a question or after a negation or condition."""
        found = defaultdict(list)
        for row, words in enumerate(self.words):
            for at, word in enumerate(words if "?" not in words else ()):
                if (not at or self._opens(row, at)) and word not in _BREAKS:
                    found[word].append((row, at))
                if _is_hedge(word):
                    break
        return (_Path((word,), places) for word, places in found.items())

    def _opens(self, row: int, at: int) -> bool:
        before, word = self.words[row][at - 1 : at + 1]
        if self.korean[row]:
            return bool(_NEW_PHRASE.search(f"{before} {word}"))
        if before in _DETERMINERS:
            return word not in _DETERMINERS and (
                at == 1 or self.words[row][at - 2] not in _PREPOSITIONS
            )
        # The gap of "the size of the gap is small" is no subject.
        return before in _BREAKS or (word in _DETERMINERS and before not in _PREPOSITIONS)

    def longer(self, path: _Path) -> Iterator[_Path]:
        """A gap never passes over a negation or a break, or parts a number from its words."""
        found: dict[str, dict[Place, None]] = defaultdict(dict)
        last = path.words[-1]
        for row, start in path.ends:
            for at, word in enumerate(self.words[row][start + 1 : start + 1 + _GAP], start + 1):
                is_near = at == start + 1 or not (word[0].isdigit() or last[-1].isdigit())
                if is_near and (last, word) in self.edges:
                    found[word][row, at] = None
                is_the_point = last in _BEFORE_THE_POINT and word not in STOP_WORDS
                if word in _BREAKS or _is_hedge(word) or is_the_point:
                    break
        for word, places in found.items():
            if len(places) >= _LEAST_REDUNDANCY:
                weight = log2(len(path.words) + 1) * len({row for row, _ in places})
                yield _Path((*path.words, word), list(places), path.gain + weight)

    def endings(self, path: _Path) -> list[Place]:
        """Where the path is a whole clause, with a verb, or runs through a whole sentence."""
        words = path.words
        if len(words) < 3 or words[-1] in STOP_WORDS | _BREAKS or words[0] in _VERBS:
            return []
        has_verb = not _VERBS.isdisjoint(words[1:-1])
        found = []
        for row, at in path.ends:
            sentence = self.words[row]
            if at + 1 == len(sentence):
                is_whole = has_verb or self.korean[row] or len(sentence) == len(words)
            else:
                is_whole = has_verb and sentence[at + 1] in _BREAKS
            found += [(row, at)] * is_whole
        return found

    def spelled(self, words: Sequence[str], row: int) -> str:
        typed = dict(zip(self.words[row], self.typed[row], strict=True))
        return re.sub(" (?=[.,;:!])", "", " ".join(typed[word] for word in words))


def write(corpus: SentencePool, context: Context) -> list[Draft]:
    check_size(corpus, "opinosis")
    graph, found = _Graph(corpus), []
    paths = list(graph.starts())
    for _ in range(_LONGEST):
        longer = (new for path in paths for new in graph.longer(path))
        paths = nlargest(_BEAM, longer, key=lambda path: path.redundancy)
        for path in paths:
            whole = _Path(path.words, graph.endings(path))
            if whole.ends and path.redundancy >= _LEAST_REDUNDANCY:
                found.append((path.gain / len(path.words) * log2(1 + whole.redundancy), whole))
    found.sort(key=lambda pair: -pair[0])
    return list(_collapsed(found, graph))


def _collapsed(found: Sequence[tuple[float, _Path]], graph: _Graph) -> Iterator[Draft]:
    """Paths that share all up to a hub, such as `is`, are stitched into one sentence."""
    by_anchor = defaultdict(list)
    for score, path in found:
        hub = next((at + 1 for at, word in enumerate(path.words) if word in COPULAS), None)
        by_anchor[path.words[:hub]].append((score, path))
    for anchor, paths in by_anchor.items():
        (score, best), tails, said = paths[0], list[str](), set[str]()
        row = best.ends[0][0]
        # Paths that end at one place, or have one subject, are ways to say one thing.
        subject = " ".join(word for word in anchor if word not in STOP_WORDS)
        family = subject if subject and anchor[-1] in COPULAS else str(best.ends[0])
        for _, path in paths:
            tail = path.words[len(anchor) :]
            if tail and said.isdisjoint(set(tail) - STOP_WORDS) and len(tails) < _MOST_STITCHED:
                said.update(tail)
                tails.append(graph.spelled(tail, path.ends[0][0]))
        for count in range(bool(tails), len(tails) + 1):  # a shorter one may be all that fits
            text = f"{graph.spelled(anchor, row)} {english_list(tails[:count])}".strip()
            yield Draft(f"{text[0].upper()}{text[1:]}.", score * (1 + count / 10), row, family)


def _is_hedge(word: str) -> bool:
    return word in _HEDGES or word.endswith("면") or bool(DENYING.search(word))
