"""Notices where a clause retells a remark: of the wrong row, or with another number."""

from collections.abc import Iterator

from sitrep.checker.clauses import Clause, Passage
from sitrep.checker.findings import Finding
from sitrep.checker.quotes import shares_words
from sitrep.checker.scopes import Scopes
from sitrep.checker.terms import is_header_word
from sitrep.facts.evaluation import select
from sitrep.facts.expressions import Field
from sitrep.facts.scanner import Mention, scan
from sitrep.facts.sheet import Column, Sheet
from sitrep.facts.wording import words_in

_MOST_REMARKS, _LONGEST = 200, 200
_RETOLD = 2 / 3  # of a remark's words, and at least two


def judge_remarks(passage: Passage, scopes: Scopes, clause: Clause) -> Iterator[Finding]:
    sheet = passage.sheet
    if not sheet.remarks or clause.cue("not", "none", "than", "except"):
        return
    scope = scopes.at(clause, clause.end)
    named = [one for one in scopes.selectors[clause.index] if one.names]
    if not scope.picks or not scope.is_own or len({one.field for one in named}) < len(named):
        return
    words = [one for one in passage.words[clause.index] if passage.is_free(one.start, one.end)]
    said = {one.stem for one in words}
    rows = {row for picks in (scope.picks, *scope.others) if picks for row in select(picks, sheet)}
    for column in sheet.remarks:
        stems = _stems(column, sheet)
        retold = [c for c, own in stems.items() if len(own & said) >= max(2, _RETOLD * len(own))]
        if retold and all(rows.isdisjoint(column.rows_of[cell]) for cell in retold):
            own = [one for one in words if one.stem in stems[retold[0]]]
            why = f"{retold[0]} is the remark of another row"
            given = Field(column.name, scope.picks)
            yield Finding(
                own[0].start, own[-1].end, "unsupported", "word", "remark", given, why=why
            )


def is_of_a_remark(passage: Passage, scopes: Scopes, clause: Clause, number: Mention) -> bool:
    """Whether the clause's one number counts what its row's remark counts, as 정비 중인 차량 does
    beside 2대 정비중. Then no column proves it."""
    sheet = passage.sheet
    if not sheet.remarks or len(clause.numbers) > 1 or not number.counter:
        return False
    rows = select(scopes.at(clause, number.start).picks or (), sheet)
    cells = (one.cells[rows[0]] for one in sheet.remarks if len(rows) == 1)
    return any(
        shares_words(passage, number, cell)
        and any(one.counter == number.counter for one in scan(cell[:_LONGEST]))
        for cell in cells
    )


def _stems(column: Column, sheet: Sheet) -> dict[str, set[str]]:
    """Each remark's words, without figures and headers."""
    if (_stems, column.name) not in sheet.memory:
        sheet.memory[_stems, column.name] = {
            cell: {
                word.stem
                for word in words_in(cell[:_LONGEST])
                if word.stem.isalpha() and not is_header_word(word.stem, sheet.table.fields)
            }
            for cell in list(column.rows_of)[:_MOST_REMARKS]
        }
    return sheet.memory[_stems, column.name]
