"""Differences between a claim and its evidence that an entailment model overlooks."""

import re
from collections.abc import Iterator

from sitrep.facts.language import is_hangul, label, labelled
from sitrep.facts.scanner import scan
from sitrep.facts.wording import words_in
from sitrep.text.sentences import split_sentences
from sitrep.text.word_lists import words

_MARKED = re.compile(r"(?<!\S)(\S+?)(이|가|은|는|도|을|를|에게|에게서|으?로부터|에서)(?=[\s,])")
_VERB = re.compile("[하되했됐았었겠]|[는어]지$")
_ROLES = {
    **dict.fromkeys("이가은는도", "subject"),
    **dict.fromkeys("을를", "object"),
    **dict.fromkeys(("에게서", "으로부터", "로부터", "에서"), "source"),
    "에게": "receiver",
}
_NOTES = {
    "estimate": "as an estimate",
    "forecast": "as a plan or a forecast",
    "assertion": "as somebody's word",
    "condition": "under a condition",
}
_REACH = 3  # words, of a verb and what qualifies it
_LONGEST_CLAUSE = 120


def oversight(claim: str, evidence: str) -> str | None:
    """Why the evidence does not bear the claim out, though its words are much the same."""
    rules = (_swapped, _other_side, _other_name, _reserved, _earlier)
    return next((note for rule in rules for note in rule(claim, evidence)), None)


def _swapped(claim: str, evidence: str) -> Iterator[str]:
    """Its subject and another noun, where the evidence has each only in the other's role."""
    said, given = _roles(claim), _roles(evidence)
    moved = [pair for pair in said if pair not in given]
    for one, role in moved:
        for other, theirs in moved:
            if role == "subject" != theirs and (one, theirs) in given and (other, role) in given:
                yield f"The evidence has {one} and {other} in each other's roles."


def _roles(text: str) -> list[tuple[str, str]]:
    return [(noun, _ROLES[particle]) for noun, particle in _MARKED.findall(text)]


def _other_side(claim: str, evidence: str) -> Iterator[str]:
    said, given = (
        {label(word): word[0] for word in labelled("sides").finditer(text) if _opens(text, word)}
        for text in (claim, evidence)
    )
    if given and (lacking := said.keys() - given.keys()):
        yield f"The claim has {said[min(lacking)]}, and the evidence {min(given.values())}."


def _opens(text: str, word: re.Match[str]) -> bool:
    return not text[word.start() - 1 : word.start()].isalpha() and word[0] != "아"


def _other_name(claim: str, evidence: str) -> Iterator[str]:
    """맹호부대, where the evidence has only 백마부대."""
    for one in _long_nouns(claim, evidence):
        for other in _long_nouns(evidence, claim):
            if one[-2:] == other[-2:] and set(one[:-2]).isdisjoint(other[:-2]):
                yield f"The claim has {one}, and the evidence {other}."


def _long_nouns(text: str, other: str) -> list[str]:
    """Those with a particle, whose opening the other text lacks."""
    nouns = (noun for noun, _ in _MARKED.findall(text) if len(noun) > 3 and is_hangul(noun[-1]))
    return [noun for noun in nouns if noun[:-2] not in other and not _VERB.search(noun, 1)]


def _reserved(claim: str, evidence: str) -> Iterator[str]:
    """The claim states as a fact what the evidence says only with a reservation."""
    listed = words("reservations")
    wary = listed["wary"], *listed["after"].values(), *listed["before"].values()
    if not (own := words_in(claim)) or any(re.search(one, claim) for one in wary):
        return
    # A Korean claim ends in its verb. Which of an English one's words is its verb is not known.
    is_korean = is_hangul(own[-1].stem[0])
    for verb in own[-1:] if is_korean else own:
        found = [
            _reservation(sentence, word.start)
            for sentence in split_sentences(evidence)
            for word in words_in(sentence)
            if (word.stem[:2] == verb.stem[:2] if is_korean else word.stem == verb.stem)
        ]
        if found and all(found):
            yield f"The evidence says this only {_NOTES[found[0]]}."


def _reservation(sentence: str, verb: int) -> str:
    listed, opening = words("reservations"), sentence[max(0, verb - _LONGEST_CLAUSE) : verb]
    near = {"before": opening.split()[-_REACH - 1 :], "after": sentence[verb:].split()[:_REACH]}
    for side, own in near.items():
        for name, one in listed[side].items():
            if re.search(one, " ".join(own)):
                return name
    return "condition" * bool(re.search(listed["condition"], opening))


def _earlier(claim: str, evidence: str) -> Iterator[str]:
    """Before a day, where the evidence has it on that day."""
    listed = words("reservations")
    earlier = listed["earlier"]
    if re.search(earlier, evidence) or re.search(listed["onwards"], evidence):
        return
    for value in (one for one in scan(claim) if one.kind in ("date", "time")):
        said = claim[value.start : value.end]
        bounded = re.compile(rf"{re.escape(said)}(?:{earlier})|(?:{earlier}){re.escape(said)}")
        if said in evidence and bounded.search(claim):
            yield f"The evidence has this at {said}, and not before."
