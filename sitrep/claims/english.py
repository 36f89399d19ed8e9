"""English for the rule-based generator: clauses, topics and questions."""

import re
from collections.abc import Iterator, Sequence
from random import Random

from sitrep.claims.topics import (
    YEARS,
    Topic,
    closed_topics,
    near_numbers,
    near_years,
    others_in,
)
from sitrep.facts.figures import exact_numbers
from sitrep.facts.language import language

_WORDS = language("en")
_MONTHS, _WEEKDAYS = _WORDS["names"]["MMMM"], _WORDS["names"]["WWWW"]
_MONTH = f"(?:{'|'.join(_MONTHS)})"
_SETS = (
    " ".join(month for month in _MONTHS if month != "May"),  # which may be the verb
    " ".join(_WEEKDAYS),
    *_WORDS["rivals"]["directions"],
    "morning evening",
    "higher lower",
    "largest smallest",
    "earlier later",
    "increased decreased",
    "increases decreases",
    "rose fell",
)
_OPENER = re.compile(r"^(?:However|Moreover|Furthermore|Also|Thus|In addition|Meanwhile),? ")
_NAME = re.compile(r"(?<=[a-z] )(?>[A-Z][a-z]+(?: [A-Z][a-z]+)*)(?![\w'’-]| \d| of )")
_PLACE_BEFORE = ("in", "at", "near", "from")


class English:
    yes = "Yes"
    no = "No"

    def clauses(self, sentence: str) -> list[str]:
        sentence = _OPENER.sub("", sentence)
        parts = [sentence] if "; and " in sentence else sentence.split("; ")  # unless it is a list
        return [_capitalized(part).rstrip(".") + "." for part in parts]

    def topics(self, clauses: Sequence[str]) -> list[list[Topic]]:
        edges = r"(?<![\w-])", r"(?![\w-])"
        return [[*_numbers(c), *_names(c), *closed_topics(c, _SETS, edges)] for c in clauses]

    def replaced(self, clause: str, topic: Topic, text: str) -> str:
        before, rest = clause[: topic.start], clause[topic.end :]
        if text == topic.asked:
            before = re.sub(r"(?i)\b(?:the|these|those) $", "", before)
            rest = re.sub("^%", " percent", rest)
        if text[0].isalpha():
            before = re.sub(r"\b([Aa])n? $", r"\1n " if text[0] in "aeiouAEIOU" else r"\1 ", before)
        return _capitalized(before + text + rest)

    def question(self, clause: str, polar: bool) -> str:
        return clause.rstrip(".!") + (", is that right?" if polar else "?")

    def answer(self, clause: str, random: Random) -> str:
        return clause


def _numbers(clause: str) -> Iterator[Topic]:
    for match in exact_numbers(clause, "en"):
        text, before, after = match[0], clause[: match.start()], clause[match.end() :]
        dated = re.search(f"{_MONTH} $", before) or re.match(f" {_MONTH}", after)
        is_whole, shape = text.isdigit(), re.sub(r"\d", "0", text)
        if (
            is_whole
            and int(text) in YEARS
            and (dated or re.search(r"(?i)(\bin|\bof|\d,) $", before))
        ):
            yield Topic(*match.span(), text, "year", "what year", near_years(int(text)))
        elif is_whole and dated:
            yield Topic(*match.span(), text, "day", "which day", others_in(text, range(1, 29)))
        elif (unit := re.match(r"%| [a-z]+\b", after)) and text != "100":
            yield Topic(*match.span(), text, shape + unit[0], "how many", near_numbers(text))


def _names(clause: str) -> Iterator[Topic]:
    for match in _NAME.finditer(clause):
        if re.search("|".join((*_MONTHS, *_WEEKDAYS)), match[0]):
            continue
        before = clause[: match.start()].split()[-1]
        if before in _PLACE_BEFORE:
            yield Topic(*match.span(), match[0], "place", "which place")
        elif before in ("the", "by", "with"):
            yield Topic(*match.span(), match[0], f"{before} {match[0].count(' ')}", "whom or what")


def _capitalized(text: str) -> str:
    """A word such as mRNA keeps its spelling."""
    return text[:1].upper() + text[1:] if text.partition(" ")[0].islower() else text
