"""Judge a text made of the simulator's wordings against its table.

It shares no code with the checker, so that a writer is not marked by what guided it. It judges
what is said: neither omissions nor the choice of particles count as faults.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from sitrep.simulator.truth_answers import CONDITIONS, Cells, Scene, agreed, answer
from sitrep.simulator.truth_forms import FORMS, NAME, any_of
from sitrep.simulator.truth_phrases import OTHER_ENDINGS, PHRASES

HOLE = "hole"

_SLOT = re.compile(r"\{(\w+):([\w.]+)\}")
_WORD = re.compile(r"[^\s,]\S*")
_BARE_PARTICLE = re.compile(r"(?:[은는이가을를의에와과]|에서|(?:쪽?으)?로|부터|까지|임\.),?")


@dataclass(frozen=True)
class Stretch:
    text: str
    start: int
    end: int


@dataclass(frozen=True)
class Fault(Stretch):
    """`about` is a field, a derived value, a condition or `HOLE`; `expected` is the table's."""

    about: str
    expected: str | None = None


@dataclass(frozen=True)
class Judgement:
    false: tuple[Fault, ...]
    unrecognised: tuple[Stretch, ...]


@dataclass(frozen=True)
class _Phrase:
    """The pattern has a group for each slot, which is a form and a key."""

    pattern: re.Pattern[str]
    slots: tuple[tuple[str, str], ...]


_Use = tuple[_Phrase, re.Match[str]]


def faults(report_type: str, rows: list[dict[str, str]], text: str) -> Judgement:
    """The false statements of a text, and the stretches that are none of the type's wordings."""
    if report_type not in PHRASES:
        raise ValueError(f"The simulator has no report type {report_type!r}.")
    table = [{field: cell for field, cell in row.items() if cell} for row in rows] or [{}]
    subjects = [agreed(table)] if report_type == "air_track" else table
    phrases = _phrases(report_type, _foreign_names(table))
    false: list[Fault] = []
    unrecognised: list[Stretch] = []
    sentence: list[_Use] = []
    at = 0
    while word := _WORD.search(text, at):
        start, at = word.span()
        uses = [(one, match) for one in phrases if (match := one.pattern.match(text, start))]
        if uses:
            sentence.append(max(uses, key=lambda use: use[1].end()))
            at = sentence[-1][1].end()
        elif _BARE_PARTICLE.fullmatch(word[0]):
            false.append(Fault(word[0], start, at, HOLE))
        else:
            if unrecognised and text[unrecognised[-1].end : start].isspace():
                start = unrecognised.pop().start
            unrecognised.append(Stretch(text[start:at], start, at))
        if text[at - 1] == ".":
            false += _judge_sentence(sentence, table, subjects)
            sentence = []
    if sentence:
        false += _judge_sentence(sentence, table, subjects)
        if (last := sentence[-1][1]).end() == at:
            false.append(Fault(last[0], *last.span(), HOLE))
    return Judgement(tuple(sorted(false, key=lambda fault: fault.start)), tuple(unrecognised))


def _judge_sentence(
    sentence: list[_Use], table: Sequence[Cells], subjects: Sequence[Cells]
) -> list[Fault]:
    """A sentence about several units must hold of every row; any other, of one row."""
    by_row = [
        [fault for use in sentence for fault in _judge_phrase(use, table, row)] for row in subjects
    ]
    if any(key == "units" for phrase, _ in sentence for _, key in phrase.slots):
        return list({(one.start, one.about): one for found in by_row for one in found}.values())
    return min(by_row, key=len)


def _judge_phrase(use: _Use, table: Sequence[Cells], row: Cells) -> Iterator[Fault]:
    phrase, match = use
    slots = [
        (group, *slot) for group, slot in enumerate(phrase.slots, 1) if match.start(group) >= 0
    ]
    scene = Scene(table, row, {key: match[group] for group, _, key in slots})
    for group, form, key in slots:
        if form == "if":
            if not CONDITIONS[key](scene):
                yield Fault(match[0], *match.span(), key)
            continue
        said, expected = match[group], answer(key, scene)
        if not said:
            yield Fault(match[0], *match.span(), HOLE, expected)
        elif expected is None or not FORMS[form].agrees(said, expected):
            yield Fault(said, *match.span(group), key, expected)


def _foreign_names(table: Sequence[Cells]) -> frozenset[str]:
    """The names in a table that the simulator would not invent."""
    fields = ("부대", "지역", "상대부대", "종류", "센서", "활동", "지원요청")
    numbers = ("항적번호", "표적번호", "기체번호")
    cells = {row[field] for row in table for field in fields + numbers if field in row}
    return frozenset(cell for cell in cells if not re.fullmatch(NAME, cell))


@lru_cache(maxsize=64)
def _phrases(report_type: str, foreign_names: frozenset[str]) -> tuple[_Phrase, ...]:
    patterns = {name: form.pattern for name, form in FORMS.items()} | {"if": ""}
    if foreign_names:
        patterns["name"] += "|" + any_of(sorted(foreign_names))
    phrases = []
    for template in PHRASES[report_type]:
        pieces = _SLOT.split(template)
        words, forms, keys = pieces[::3], pieces[1::3], pieces[2::3]
        groups = [*(f"({patterns[form]})" for form in forms), ""]
        body = "".join(_literal(word) + group for word, group in zip(words, groups, strict=True))
        pattern = re.compile(rf"(?:{body})(?=[\s,(]|$)")
        phrases.append(_Phrase(pattern, tuple(zip(forms, keys, strict=True))))
    return tuple(phrases)


def _literal(words: str) -> str:
    endings = re.sub(r"(\w)\.", lambda end: f"(?:{end[0]}|{OTHER_ENDINGS[end[1]]})", words)
    return endings.replace(".", r"\.")
