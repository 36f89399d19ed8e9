"""Finds by rule who did what, when and where in a Korean sentence."""

from collections.abc import Sequence
from dataclasses import dataclass

from sitrep.facts.tokens import TIME_PHRASE
from sitrep.summarizer.wording import is_negation
from sitrep.text.analyser import Word

_SLOTS = {
    **dict.fromkeys(("은", "는"), "topic"),
    **dict.fromkeys(("이", "가"), "subject"),
    **dict.fromkeys(("을", "를"), "object"),
    **dict.fromkeys(("에", "로", "으로", "에게"), "goal"),
    "에서": "place",
}
_SEQUENCE = ("고", "며", "으며", "어", "어서", "지만", "으나")
_LONGEST_ACTION = 4  # words


@dataclass(frozen=True)
class Event:
    """Slots hold the sentence's own words. `goal` keeps its particle, and `action` its ending."""

    action: str
    subject: str
    object: str = ""
    time: str = ""
    place: str = ""
    goal: str = ""


def find_event(words: Sequence[Word]) -> Event | None:
    """The last clause's event. A denial, a condition or a quotation is none: a template that left
    part of one out would say something else."""
    morphemes = [morpheme for word in words for morpheme in word.morphemes]
    marked = [at for at, word in enumerate(words) if _particles(word)]
    if not marked or any(is_negation(m) or m.form == "?" or m.tag == "JKQ" for m in morphemes):
        return None
    before, action = words[: marked[-1] + 1], words[marked[-1] + 1 :]
    is_finite = any(m.category == "ending" for word in action[-1:] for m in word.morphemes)
    slots = _slots(before)
    if not slots or not is_finite or len(action) > _LONGEST_ACTION:
        return None
    topic = slots.pop("topic", "")
    if topic and "subject" in slots:  # 전차는 속도가 빠르다
        return None
    subject = slots.pop("subject", topic)
    return Event(_text(action).rstrip(".!"), subject, **slots) if subject else None


def _slots(words: Sequence[Word]) -> dict[str, str] | None:
    slots: dict[str, str] = {}
    phrase: list[Word] = []
    modified = False
    for word in words:
        if not word.morphemes or (modified and word.morphemes[0].tag == "NNB"):  # 공격할 것으로
            return None
        endings = [m for m in word.morphemes if m.tag in ("EC", "ETM", "EF")]
        modified = bool(endings) and endings[-1].tag == "ETM"
        if endings:
            if not modified and endings[-1].form not in _SEQUENCE:
                return None
            # An earlier clause keeps its slots, except that 이동하는 shares the time and place.
            is_meanwhile = endings[-1].form == "는" or word.text == "중인"
            shared = ("topic", "time", "place") if is_meanwhile else ("topic",)
            slots, phrase = {name: slots[name] for name in shared if name in slots}, []
            continue
        phrase += [word] * (word.morphemes[0].tag != "MAJ")
        if particles := _particles(word):
            text, phrase = _text(phrase).rstrip(","), []
            if time := TIME_PHRASE.match(text):
                slots["time"], text = time["time"], text[time.end() :].strip()
            name = _SLOTS.get(particles)
            if particles in ("만", "도") or (text and name in slots and name != "goal"):
                return None
            if text and name:
                slots[name] = text if name == "goal" else text.removesuffix(particles)
    return slots


def _particles(word: Word) -> str:
    """Those that close a phrase; 의 and 와 lead on to the next noun."""
    spoken = [morpheme for morpheme in word.morphemes if morpheme.category != "symbol"]
    if not spoken or spoken[-1].category != "particle" or spoken[-1].tag in ("JKG", "JC"):
        return ""
    return "".join(morpheme.form for morpheme in spoken[-2:] if morpheme.category == "particle")


def _text(words: Sequence[Word]) -> str:
    return " ".join(word.text for word in words)
