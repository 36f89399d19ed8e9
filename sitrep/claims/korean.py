"""Korean for the rule-based generator: clauses, topics, questions and polite answers."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile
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
from sitrep.text.analyser import Analyser, Word
from sitrep.text.hangul import OPEN, final_of, respelled
from sitrep.text.particles import agreeing, leading_particle

_OPENER = re.compile(r"^(?:그러나|하지만|그리고|또한|한편|그런데|따라서|그래서|또),? ")
_JOINT = re.compile(r"(?<=[가-힣])(?:고|으?며|지만|으나),? (?!하|한다|했|있|싶)")
_CALENDAR = {"월": range(1, 13), "일": range(1, 29), "시": range(1, 24), "분": range(1, 60)}
_WORDS = language("ko")
_SETS = (
    *_WORDS["rivals"]["directions"],
    " ".join(f"{day}요일" for day in _WORDS["names"]["W"]),
    " ".join(_WORDS["names"]["A"]),
    "왼쪽 오른쪽",
    "좌측 우측",
    "증가 감소",
    "상승 하락",
    "확대 축소",
    "성공 실패",
    "승리 패배",
    "찬성 반대",
)
_KINDS = (
    (re.compile(r"\d.*?(대대|중대|소대|연대|여단|사단|군단|함대|전대)$"), "어느 부대"),
    (re.compile(r"^[A-Z][A-Za-z]*-?\d\w*$()"), "무엇"),
    (re.compile(r"^[김이박최정강조윤장임한오서신권황안송]..$()"), "누구"),
    (re.compile(r"..(리|시|군|도|구|동|읍|면|산|강|항)$"), "어디"),
)
_NOMINAL = ("noun", "name", "number", "foreign", "affix")


@dataclass(frozen=True)
class Korean:
    analyser: Analyser
    yes = "네"
    no = "아니요"

    def clauses(self, sentence: str) -> list[str]:
        """Cut only after a past tense or 이다, where each part is true by itself."""
        sentence, found, start = _OPENER.sub("", sentence), [], 0
        for joint in () if re.search("[\"“'‘]", sentence) else _JOINT.finditer(sentence):
            last = sentence[joint.start() - 1]
            if final_of(last) == "ㅆ" or (last == "이" and joint[0].startswith("며")):
                found.append(sentence[start : joint.start()] + "다.")
                start = joint.end()
        return [*found, sentence[start:]]

    def topics(self, clauses: Sequence[str]) -> list[list[Topic]]:
        return [
            [*_numbers(text), *_names(text, words), *closed_topics(text, _SETS, (r"(?<!\S)", ""))]
            for text, words in zip(clauses, self.analyser.analyse(clauses), strict=True)
        ]

    def replaced(self, clause: str, topic: Topic, text: str) -> str:
        rest = agreeing(text, clause[topic.end :])
        return (
            (clause[: topic.start] + text + rest)
            .replace("누구가 ", "누가 ")
            .replace("몇 일", "며칠")
        )

    def question(self, clause: str, polar: bool) -> str:
        return _endings(clause)[0] + "?"

    def answer(self, clause: str, random: Random) -> str:
        return _endings(clause)[1] + "." if random.random() < 0.5 else clause


def _numbers(clause: str) -> Iterator[Topic]:
    for match in exact_numbers(clause, "ko"):
        text, before, after = match[0], clause[: match.start()], clause[match.end() :]
        counter = re.match(r"(?!이다|이었|였|입니|이며)(?:시간|[A-Za-z]+|[가-힣%℃㎞㎏㎜°])", after)
        unit = counter[0] if counter and not leading_particle(after) else ""
        if not unit and re.match(r" ?[A-Za-z\"”’》]", after):  # a part of a name
            continue
        if unit == "년" and text.isdigit() and int(text) in YEARS:
            rivals = near_years(int(text))
        elif unit in _CALENDAR and text.isdigit() and int(text) < _CALENDAR[unit].stop + 3:
            usable = set(others_in(text, _CALENDAR[unit]))
            rivals = tuple(sorted(usable & set(near_numbers(text)) or usable))
        else:
            rivals = () if (text, unit) == ("100", "%") else near_numbers(text)
        kind = f"{re.sub('[0-9]', '0', text)} {unit or before.split()[-1:]}"
        yield Topic(*match.span(), text, kind, "몇 " if unit else "얼마", rivals)


def _names(clause: str, words: Sequence[Word]) -> Iterator[Topic]:
    for word in words:
        parts = list(takewhile(lambda m: m.category in _NOMINAL or m.form == "-", word.morphemes))
        rest = word.morphemes[len(parts) :]
        if not parts or not rest or rest[0].category != "particle":
            continue
        text = clause[word.start : rest[0].start]
        is_name = parts[0].category == "name" or any(part.category == "number" for part in parts)
        for pattern, asked in _KINDS if is_name else ():
            if match := pattern.search(text):
                yield Topic(word.start, rest[0].start, text, asked + match[1], asked)
                break


def _endings(clause: str) -> tuple[str, str]:
    """The clause as a question and as a polite statement, without the closing mark."""
    text = clause.rstrip(".!。 ")
    if len(text) < 3:
        return text, text
    body, last, final = text[:-1], text[-2], final_of(text[-2])
    if text.endswith("니다") and final_of(text[-3]) == "ㅂ":
        return body + "까", text
    if text[-1] in "다음" and final in ("ㅆ", "ㅄ"):
        return body + "는가", body + "습니다"
    if text.endswith("는다"):
        return body + "가", text[:-2] + "습니다"
    if text[-1] in "함됨":
        return respelled(text, final=OPEN) + "는가", respelled(text, final="ㅂ") + "니다"
    if text[-1] == "임":
        return body + "인가", body + "입니다"
    if text[-1] != "다" or final in ("ㄹ", "ㅂ"):  # no verb, or one that may be irregular
        return text, text
    if final == "ㄴ":
        return respelled(body, final=OPEN) + "는가", respelled(body, final="ㅂ") + "니다"
    if final != OPEN:
        return body + "은가", body + "습니다"
    stem = body if last in "이하니크르쁘" else body + "이"  # 이다 loses its 이 after a vowel
    return respelled(stem, final="ㄴ") + "가", respelled(stem, final="ㅂ") + "니다"
