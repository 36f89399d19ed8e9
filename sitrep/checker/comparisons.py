"""What a clause sets against what: two names, two measures, or a rate."""

from collections.abc import Iterator, Sequence

from sitrep.checker.amounts import amount, is_amount
from sitrep.checker.clauses import Clause, Passage
from sitrep.checker.measures import best_of, column_of, is_numeric
from sitrep.checker.picks import Scope
from sitrep.checker.scopes import Scopes
from sitrep.checker.selectors import Selector
from sitrep.facts.evaluation import evaluate
from sitrep.facts.expressions import Expression, Field, call
from sitrep.facts.language import is_hangul, pattern
from sitrep.facts.sheet import Sheet


def rivalry(passage: Passage, scopes: Scopes, clause: Clause) -> tuple[Scope, Selector] | None:
    """Who is compared with whom. 17동 더 많음 leaves one or both of them to the last clause."""
    own = scopes.selectors[clause.index]
    if than := clause.cue("than"):
        rival = next((one for one in own if one.part == "rival"), None)
        return (scopes.at(clause, than.start), rival) if rival else None
    cue = clause.cue("more", "less")
    if not cue or not clause.index:
        return None
    earlier = passage.clauses[clause.index - 1]
    if not own:
        return rivalry(passage, scopes, earlier) if earlier.cue("than") else None
    peers = [one for one in scopes.selectors[earlier.index] if one.field == own[0].field]
    is_said = pattern("more_by").match(passage.text, cue.start) and len(own) == len(peers) == 1
    return (scopes.at(clause, cue.start), peers[0]) if is_said and own[0].names else None


def compared(
    passage: Passage, scopes: Scopes, clause: Clause, measures: Sequence[Expression] = ()
) -> tuple[Expression, Expression] | None:
    """The two sides of a comparison: one measure of two names, or two measures of the same rows."""
    sheet, than = passage.sheet, clause.cue("than")
    if rivals := rivalry(passage, scopes, clause):
        scope, rival = rivals
        measures = (
            list(filter(None, [rate(passage, clause)]))
            or measures
            or best_of(clause.terms, lambda one: is_numeric(one, sheet))
            or [Field(column.name) for column in sheet.numbers]
        )
        if len(measures) != 1 or not scope.picks:
            return None
        shared = [one for one in scope.selectors if one.field != rival.field]
        other = scopes.picks_of([rival, *shared]) or ()
        return amount(measures[0], scope.picks, sheet), amount(measures[0], other, sheet)
    if not than:
        return None
    scope = scopes.at(clause, than.start)
    if scope.picks is None:
        return None
    is_korean = is_hangul(passage.text[than.start])
    terms = [t for t in clause.terms if any(is_numeric(one, sheet) for one in t.matches)]
    against = (
        [t for t in terms if 0 <= than.start - t.end <= 3][-1:]
        if is_korean
        else [t for t in terms if t.start > than.start][:1]
    )
    right = best_of(against, lambda one: is_numeric(one, sheet))
    left = best_of(terms, lambda one: is_numeric(one, sheet) and one not in right)
    if len(right) == 1 and not left:
        left = list(comparable(right[0], sheet))
    if len(left) == len(right) == 1:
        return amount(left[0], scope.picks, sheet), amount(right[0], scope.picks, sheet)
    return None


def rate(passage: Passage, clause: Clause) -> Expression | None:
    """The ratio that a word such as 불량률 stands for: its column over the other that is meant."""
    sheet = passage.sheet
    for term in clause.terms:
        own = best_of([term], lambda one: is_numeric(one, sheet) and is_amount(one, sheet))
        if len(own) == 1 and pattern("rate").match(passage.text, term.end):
            break
    else:
        return None
    rest = [one for one in clause.terms if one is not term]
    others = best_of(rest, lambda one: is_numeric(one, sheet) and one != own[0])
    others = others or list(comparable(own[0], sheet))
    return call("/", own[0], others[0] if len(others) == 1 else Field("?"))


def comparable(measure: Expression, sheet: Sheet) -> Iterator[Expression]:
    """The other columns that hold the same kind of thing."""
    own = column_of(measure, sheet)
    for column in sheet.numbers:
        if own and column is not own and column.role.dimension == own.role.dimension:
            yield Field(column.name)


def difference(left: Expression, right: Expression, sheet: Sheet) -> Expression:
    is_reversed = evaluate(call("<", left, right), sheet)
    return call("-", right, left) if is_reversed else call("-", left, right)
