"""Draws a sentence's tree in text: a word a line, in the sentence's order."""

from collections import defaultdict
from collections.abc import Iterator

from sitrep.text.conllu import Sentence


def draw(sentence: Sentence) -> str:
    """Each word is indented under its head, which keeps its place among its dependents.

    Only where arcs cross does a word leave the sentence's order, so each has its number.
    """
    children = defaultdict(list)
    for number, token in enumerate(sentence.tokens, 1):
        children[token.head or 0].append(number)
    return "\n".join(_lines(sentence, children))


def _lines(sentence: Sentence, children: dict[int, list[int]]) -> Iterator[str]:
    # A word waits with the strokes for the lines above its own, for its own, and for those below.
    waiting: list[str | tuple[int, str, str, str]] = [(root, "", "", "") for root in children[0]]
    while waiting:
        if isinstance(entry := waiting.pop(), str):
            yield entry
            continue
        number, above, own, below = entry
        token, dependents = sentence.tokens[number - 1], children[number]
        parts = " + ".join(map("{}/{}".format, token.morphemes, token.tags))
        for word in sorted([number, *dependents], reverse=True):
            if word == number:
                waiting.append(f"{own}{number} {token.form}  {token.relation}  {parts}")
                continue
            margin = above if word < number else below
            first, last = word == dependents[0] < number, word == dependents[-1] > number
            branch = "┌─ " if first else "└─ " if last else "├─ "
            through = [margin + ("   " if ends else "│  ") for ends in (first, last)]
            waiting.append((word, through[0], margin + branch, through[1]))
