"""Turns a Korean question that wants a yes or no into the statement that a yes would make."""

from sitrep.text.tokenizers import kiwi
from sitrep.text.word_lists import words

_VERBS = ("VV", "XSV", "VX")


def as_statement(text: str) -> str:
    """Any other text comes back as it is."""
    body = text.rstrip("?？ ")
    if body == text.rstrip() or not "가" <= body[-1:] <= "힣":
        return text
    *tokens, ending = (one for one in kiwi().tokenize(text) if one.start < len(body))
    listed = {name: own.split() for name, own in words("questions").items()}
    if not tokens or ending.tag[0] != "E" or any(one.form in listed["asking"] for one in tokens):
        return text
    start, stem = body.rfind(" ", 0, tokens[-1].start + 1) + 1, tokens[-1]
    is_verb = stem.tag.startswith(_VERBS) and stem.form not in listed["stative"]
    last = [(one.form, one.tag) for one in tokens if one.start >= start]
    return body[:start] + kiwi().join([*last, ("는다" if is_verb else "다", "EF")]) + "."
