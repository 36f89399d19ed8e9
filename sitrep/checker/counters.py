"""Withdraws the proof of a number whose counter is that of something else, as in 병력 12대."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable

from sitrep.checker.clauses import Passage
from sitrep.checker.findings import Finding
from sitrep.checker.measures import column_of
from sitrep.facts.expressions import Call, Field
from sitrep.facts.language import merged, pattern
from sitrep.facts.roles import read_header
from sitrep.facts.scanner import Mention
from sitrep.facts.wording import stem

_NOUN_BEFORE = re.compile(r"([가-힣]+) $")
_FEWEST_OF_FIELD, _FEWEST_OF_NAME = 8, 2


def check_counter(passage: Passage, number: Mention, finding: Finding) -> None:
    if not (said := _counter(number)):
        return
    # Only "is" ties a subject to the number: 차량이 3명을 태움 is sound.
    is_stated = bool(pattern("is").match(passage.text, number.reach))
    own = _by_header(passage, number) * is_stated or _by_noun(passage, number, is_stated)
    if own and _is_of_people(own) != _is_of_people(said):
        finding.verdict, finding.expression, finding.expected = "unsupported", None, None
        finding.why = f"that is counted in {own}, not in {said}"
    if finding.verdict != "proved":
        return
    field, name = _field(finding), _name_before(passage, number)
    known = passage.usage.counters.get(field, {})
    usual = known.get(name) or known.get("", said)
    if usual != said:
        # A name that reports have never counted may be a new kind of thing.
        is_new = name and name not in known
        finding.verdict = "unchecked" if is_new else "unsupported"
        finding.why = f"reports count {name if name in known and name else field} in {usual}"


def learn_counters(found: Iterable[tuple[Passage, Finding]]) -> dict[str, dict[str, str]]:
    """Only where reports never use another."""
    seen: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for passage, one in found:
        if one.verdict == "proved" and one.mention and (field := _field(one)):
            said = _counter(one.mention) or one.mention.unit
            for name in {"", _name_before(passage, one.mention)} if said else ():
                seen[field, name][said] += 1
    counters: dict[str, dict[str, str]] = defaultdict(dict)
    for (field, name), own in sorted(seen.items()):
        (said, count), *others = own.items()
        is_usual = count >= (_FEWEST_OF_NAME if name else _FEWEST_OF_FIELD)
        if is_usual and not others and said in merged("counters"):
            counters[field][name] = said
    return dict(counters)


def _counter(number: Mention) -> str:
    """Not one such as 개 or 건, which count anything."""
    is_loose = any(pattern(key).fullmatch(number.counter) for key in ("kinds", "events"))
    return number.counter * (number.counter in merged("counters") and not is_loose)


def _is_of_people(counter: str) -> bool:
    return bool(pattern("people").fullmatch(counter))


def _field(finding: Finding) -> str:
    """The one whose amount the number is."""
    expression = finding.expression
    while isinstance(expression, Call) and expression.name not in ("count", "distinct"):
        expression = expression.arguments[0]
    return expression.name if isinstance(expression, Field) else ""


def _name_before(passage: Passage, number: Mention) -> str:
    names = passage.clause_at(number.start).names
    own = (one for one in names if 0 <= number.lead - one.end <= 2)
    return next((cells[0] for one in own for cells in one.cells.values()), "")


def _by_header(passage: Passage, number: Mention) -> str:
    """The counter of the column that is the number's subject, as in 부상은 총 5명."""
    for term in passage.clause_at(number.start).terms:
        between = passage.text[term.end : number.lead] if term.end <= number.lead else ""
        if len(term.matches) == 1 and pattern("states").fullmatch(between):
            column = column_of(next(iter(term.matches)), passage.sheet)
            counters = read_header(column.name).counters if column and not column.is_text else ()
            return min(counters) if len(counters) == 1 else ""
    return ""


def _by_noun(passage: Passage, number: Mention, is_stated: bool) -> str:
    """The counter of the noun right before the number, where the language has one for it."""
    word = _NOUN_BEFORE.search(passage.text, max(0, number.lead - 12), number.lead)
    is_subject = word and is_stated and pattern("subject").search(word[1])
    if not word or not (word[1] == stem(word[1]) or is_subject):
        return ""
    counted = merged("counters").items()
    return next((name for name, of in counted if of and re.fullmatch(of, stem(word[1]))), "")
