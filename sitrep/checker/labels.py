"""Which measures the words give each number: those beside it, a number before it, or a heading."""

from sitrep.checker.clauses import Clause, Passage
from sitrep.checker.measures import (
    attached,
    best_of,
    column_of,
    fits,
    implied_by,
    is_numeric,
    is_qualified,
    listed_before,
    listed_with,
    pair_of,
    run_of,
    strange_noun,
    with_openings,
)
from sitrep.checker.operations import cues_of
from sitrep.checker.outline import parents
from sitrep.checker.terms import Term
from sitrep.facts.expressions import Expression
from sitrep.facts.language import label, labelled, pattern
from sitrep.facts.scanner import Mention

_OF_ONE_MEASURE = ("earliest", "latest", "highest", "lowest", "most", "least", "mean")


def labels(passage: Passage) -> dict[int, list[Expression]]:
    """By where each number starts."""
    found: dict[int, list[Expression]] = {}
    last: Mention | None = None
    above = parents(passage) if "\n" in passage.text else {}
    for clause in passage.clauses:
        for number in clause.numbers:
            named = _by_header(passage, clause, number)
            if not named and last and _goes_on(passage, last, found[last.start], number):
                named = found[last.start]
            if not named and last and _is_listed_on(passage, clause, last, number):
                named = [one for one in found[last.start] if fits(number, one, passage.sheet)]
            if not named and (total := passage.totals.get(number.start)):
                named = found.get(total.start, [])
            elif not named and above and not attached(passage, clause, number, clause.numbers):
                named = _by_heading(passage, clause, number, above[clause.index])
            found[number.start], last = named, number
    return found


def in_turn(passage: Passage, clause: Clause, number: Mention) -> Expression | None:
    """Its measure, where as many are listed as numbers: 정원/현원 118/101, or with 각각."""
    text, sheet = passage.text, passage.sheet
    if not clause.cue("each") and "/" not in text[clause.start : clause.end]:
        return None

    def joins(text: str, start: int, end: int) -> bool:
        is_listed = clause.cue("each") and pattern("and").fullmatch(text, start, end)
        return bool(is_listed) or text[start:end].strip() == "/"

    run = run_of(passage, clause, number, joins)
    measures = listed_measures(passage, clause, attached(passage, clause, run[0], clause.numbers))
    if len(measures) != len(run) or len(run) < 2 or not fits(number, measures[0], sheet):
        return None
    return measures[[one is number for one in run].index(True)]


def listed_measures(passage: Passage, clause: Clause, terms: list[Term]) -> list[Expression]:
    """Those of a list such as 전사 및 실종, in order. None unless each is plain."""
    sheet = passage.sheet
    last = [one for one in terms if any(is_numeric(own, sheet) for own in one.matches)][-1:]
    listed = listed_before(passage, clause, with_openings(passage.text, clause, last))
    each = [best_of(own, lambda one: is_numeric(one, sheet)) for own in listed]
    return [own[0] for own in reversed(each)] if all(len(own) == 1 for own in each) else []


def _by_header(passage: Passage, clause: Clause, number: Mention) -> list[Expression]:
    sheet = passage.sheet
    pair = pair_of(passage, clause, number)
    if listed := in_turn(passage, clause, number):
        return [listed]
    peers = (pair.left, pair.right) if pair else listed_with(passage, clause, number)
    terms = [term for one in peers for term in attached(passage, clause, one, clause.numbers)]
    if pair and pair.joint == "-" and not terms:
        terms = _beside_in_sentence(passage, clause)
    found = best_of(terms, lambda measure: fits(number, measure, sheet))
    later = (one for one in terms if one.start > number.start and one.manner in ("noun", "verb"))
    done = best_of(later, lambda measure: fits(number, measure, sheet))
    if len(done) == 1 and len(clause.numbers) == 1 and done[0] not in found and not clause.cues:
        return done  # 예산 15억 원을 집행함
    if len(found) > 1:
        found = [one for one in found if one in implied_by(number, sheet)] or found
        plain = [one for one in found if (own := column_of(one, sheet)) and not own.role.unit]
        found = plain if plain and not number.unit else found
        is_total = "total" in cues_of(passage, clause, number)
        found = [
            o for o in found if is_total and pattern("total", "cues").match(str(o).strip("`"))
        ] or found
    return [
        one
        for one in found
        if not all(is_qualified(passage, t, one) for t in terms if one in t.matches)
    ]


def _beside_in_sentence(passage: Passage, clause: Clause) -> list[Term]:
    """The terms of the next or the last clause, if it has no number of its own for them."""
    for at in (clause.index + 1, clause.index - 1):
        for other in passage.clauses[max(0, at) : at + 1]:
            if other.sentence == clause.sentence and other.terms and not other.numbers:
                return other.terms
    return []


def _by_heading(
    passage: Passage, clause: Clause, number: Mention, heads: list[Clause]
) -> list[Expression]:
    """The one measure that a line above names, where nothing else says what a number is."""
    if strange_noun(passage, clause, number)[0] or pair_of(passage, clause, number):
        return []
    for head in (one for one in heads if len(one.numbers) < 2):
        if head.cue("share"):  # 가동률 is not 가동
            return []
        each = (best_of([term], lambda one: is_numeric(one, passage.sheet)) for term in head.terms)
        found = best_of(head.terms, lambda one: is_numeric(one, passage.sheet))
        if len(found) == 1 and all(found[0] in own for own in each if own):
            return found * fits(number, found[0], passage.sheet)
    return []


def _is_listed_on(passage: Passage, clause: Clause, last: Mention, number: Mention) -> bool:
    """Whether it is one more name's under one label, as in 미지급: 생수 30병, 라면 14상자."""
    text = passage.text
    start = text.rfind("\n", max(0, number.start - 400), number.start) + 1
    colon = text.find(": ", start, last.start) if number.start - start < 200 else -1
    if colon < 0 or not passage.is_setting(clause.start, number.lead):
        return False
    return not any(map(passage.is_term, range(colon, clause.end)))


def _goes_on(passage: Passage, last: Mention, named: list[Expression], number: Mention) -> bool:
    """Whether a number is one more of the last one's measure, as in 속력은 평균 5, 최고 9."""
    between = passage.text[last.reach : number.lead]
    earlier, clause = passage.clause_at(last.start), passage.clause_at(number.start)
    if pattern("tilde").fullmatch(between) or (
        pattern("goes_to").fullmatch(between) and not number.unit
    ):
        return True
    if len(named) != 1 or earlier.sentence != clause.sentence or last.unit != number.unit:
        return False
    if last.counter == number.counter and pattern("running").search(between):
        return True  # 부상 6명(누계 17명)
    if last.counter != number.counter or not (joint := pattern("goes_on").match(between)):
        return False
    cue = labelled("cues").fullmatch(between[joint.end() :].strip())
    return label(cue) in _OF_ONE_MEASURE or bool(pattern("from").fullmatch(between.strip()))
