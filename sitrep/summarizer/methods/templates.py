"""Templates, filled from extracted slots: Korean events, and English opinions of a thing."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from math import log2

from sitrep.facts.tokens import CLOSING_COUNT
from sitrep.interface.progress import in_chunks
from sitrep.summarizer.corpus import SentencePool
from sitrep.summarizer.methods.context import Context, Draft, check_size
from sitrep.summarizer.methods.phrasing import english_list, korean_list
from sitrep.summarizer.methods.slots import Event, find_event
from sitrep.summarizer.wording import STOP_WORDS, is_korean, stem
from sitrep.text.analyser import KiwiAnalyser

_QUALITY = (
    r"(?:not )?(?:(?:very|really|extremely|quite|pretty|so|too|always|a bit|a little) )?[a-z]+"
)
_OPINION = re.compile(
    r"(?:^|[,;] ?|\b(?:and|but) )(?:(?:the|this|our|my|its) )?(?P<thing>(?:[a-z]+ ){1,2}?)"
    rf"(?P<verb>is|are|was|were) (?P<qualities>{_QUALITY}(?:(?:,| and|, and) {_QUALITY}){{0,3}})"
    r"(?= ?[.,;!]| but| and (?:the|it|i|we) |$)"
)
_UNASSERTED = re.compile(r"\b(?:if|unless|wish|whether)\b|\?")
_MOST_QUALITIES = 3


def write(corpus: SentencePool, context: Context) -> list[Draft]:
    check_size(corpus, "templates")
    texts = [" ".join(passage.text.split()) for passage in corpus.passages]
    return sorted([*_events(texts), *_opinions(texts)], key=lambda draft: draft.row)


def _events(texts: Sequence[str]) -> Iterator[Draft]:
    """[time]에 [subject]은 [place]에서 [object]을 [goal] [action], one for each kind of event."""
    kinds: dict[tuple[str, ...], dict[Event, int]] = defaultdict(dict)
    for rows in in_chunks([r for r, text in enumerate(texts) if is_korean(text)], "Filling slots"):
        for row, words in zip(rows, KiwiAnalyser().analyse([texts[r] for r in rows]), strict=True):
            if event := find_event(words):
                theme = CLOSING_COUNT.sub("", event.object or event.subject)
                kinds[event.action, theme, event.goal].setdefault(event, row)
    for (action, _, goal), events in kinds.items():
        # A time or place is listed only if every report of the kind gives one.
        times, places = (
            column if all(column) else []
            for column in ([e.time for e in events], [e.place for e in events])
        )
        parts = [
            korean_list(times, "에", most=2),
            korean_list(_uncounted([event.subject for event in events]), "은/는"),
            korean_list(places, "에서"),
            korean_list(_uncounted([event.object for event in events]), "을/를"),
            goal,
        ]
        reports = f"(보고 {len(events)}건)" if len(events) > 1 else ""
        text = f"{' '.join(filter(None, parts))} {action}{reports}."
        yield Draft(text, sum(map(bool, parts)) * log2(1 + len(events)), min(events.values()))


def _uncounted(phrases: list[str]) -> list[str]:
    """Counts that differ are dropped. A total would count twice what two units both saw."""
    bare = [CLOSING_COUNT.sub("", phrase) for phrase in phrases]
    return bare if len(set(bare)) == 1 < len(set(phrases)) else phrases


def _opinions(texts: Sequence[str]) -> Iterator[Draft]:
    """The [thing] [is] [quality], [quality] and [quality]."""
    said: dict[tuple[str, ...], list[tuple[int, re.Match[str]]]] = defaultdict(list)
    for row, text in enumerate(map(str.lower, texts)):
        for match in () if _UNASSERTED.search(text) else _OPINION.finditer(text):
            if STOP_WORDS.isdisjoint(thing := match["thing"].split()):
                said[tuple(map(stem, thing))].append((row, match))
    for opinions in said.values():
        wordings: dict[tuple[bool, str], Counter[str]] = defaultdict(Counter)
        for _, match in opinions:
            for quality in re.split(", and |, | and ", match["qualities"]):
                if (word := quality.split()[-1]) not in STOP_WORDS:
                    wordings[quality.startswith("not "), word][quality] += 1
        ranked = sorted(wordings.values(), key=lambda own: -own.total())[:_MOST_QUALITIES]
        qualities = [own.most_common(1)[0][0] for own in ranked]
        opening = Counter(match["thing"] + match["verb"] for _, match in opinions).most_common(1)
        for count in range(1, len(qualities) + 1):  # a shorter one may be all that fits
            text = f"The {opening[0][0]} {english_list(qualities[:count])}."
            support = sum(own.total() for own in ranked[:count])
            yield Draft(text, support, opinions[0][0], version_of=opening[0][0])
