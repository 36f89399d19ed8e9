"""How rows are grouped or ranked before a mean or an extreme is taken."""

from collections.abc import Mapping

from sitrep.checker.amounts import is_amount
from sitrep.checker.clauses import Clause, Cue, Passage
from sitrep.checker.measures import best_of, is_numeric
from sitrep.checker.picks import Picks
from sitrep.facts.evaluation import select
from sitrep.facts.expressions import Expression, Field
from sitrep.facts.language import is_hangul, pattern, stands_before


def group_of(
    passage: Passage, clause: Clause, cues: Mapping[str, Cue], measure: Expression
) -> Field | None:
    """The column by whose names the rows are first added up, as in 부대별 or "per crane"."""
    sheet, text, mean = passage.sheet, passage.text, cues.get("mean")
    terms = [
        term
        for term in clause.terms
        if pattern("by").match(text, term.end)
        or (mean and mean.start == term.end + 1)
        or stands_before("leads_group", text, term.start)
    ]
    found = best_of(terms, lambda one: not is_numeric(one, sheet))
    if len(found) == 1 and isinstance(found[0], Field) and is_amount(measure, sheet):
        return found[0]
    return None


def per_column(passage: Passage, clause: Clause, picks: Picks) -> str | None:
    """The column of the days in 일평균, or of the names in 포대당 평균; "" if there is none.
    None where the mean is that of the rows."""
    text, sheet = passage.text, passage.sheet
    rows = select(picks, sheet)
    if pattern("daily").search(text, clause.start, clause.end):
        columns = sheet.having("date")
        if not columns and not sheet.dated:
            return None
    elif word := pattern("per_noun").search(text, clause.start, clause.end):
        columns = [c for c in sheet.labels if all(o.endswith(word[0]) for o in c.rows_of)]
        if not columns:
            return None
    else:
        return None
    is_rows = columns and len({columns[0].cells[row] for row in rows}) == len(rows)
    return None if is_rows else columns[0].name if columns else ""


def ranked_by(passage: Passage, clause: Clause, cue: Cue, measure: Expression) -> Expression | None:
    """The 고도 of 최고 고도에서 420kt, which only picks the row."""
    terms = [one for one in clause.terms if 0 <= one.start - cue.end <= 1]
    found = best_of(terms, lambda one: is_numeric(one, passage.sheet))
    is_other = len(found) == 1 and not any(measure in one.matches for one in terms)
    return found[0] if is_other and is_hangul(passage.text[cue.start]) else None
