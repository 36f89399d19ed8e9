"""The checker as its users see it: texts and tables in, checked reports out."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from multiprocessing import get_context
from os import PathLike
from pathlib import Path
from unicodedata import is_normalized, normalize

from sitrep.checker.findings import Finding, what_it_gives
from sitrep.checker.judging import Judgement
from sitrep.checker.lexicon import Lexicon
from sitrep.checker.readouts import as_read_out
from sitrep.checker.selectors import field_of
from sitrep.data.table import Table
from sitrep.facts.evaluation import evaluate
from sitrep.facts.expressions import Call, is_condition
from sitrep.facts.forms import forms_like, spell
from sitrep.facts.origins import traced
from sitrep.facts.report import DOUBTED, Flag, Report, Statement, Value
from sitrep.facts.sheet import Sheet
from sitrep.interface.errors import InputError

MAX_REPORT_CHARACTERS = 100_000
_FEWEST_FOR_A_CORE = 200
# Other spaces, and full-width digits. Each letter keeps its place.
_PLAINER = str.maketrans("\xa0\u2009\u202f\u3000０１２３４５６７８９", "    0123456789")


class Checker:
    """`Checker()` needs no training. `Checker.load(folder)` opens a release, with a trade's words.

    `words` gives words their expressions, and `roles` gives fields their roles or units.
    """

    def __init__(
        self,
        lexicon: Lexicon | None = None,
        words: Mapping[str, str] | None = None,
        roles: Mapping[str, str] | None = None,
    ) -> None:
        self.lexicon = lexicon or Lexicon()
        if words or roles:
            from sitrep.checker.settings import checked_lexicon

            self.lexicon = checked_lexicon(words or {}, roles or {}).over(self.lexicon)

    @classmethod
    def load(cls, folder: str | PathLike[str]) -> Checker:
        from sitrep.artifacts.manifest import verify_if_sealed
        from sitrep.checker.card import Card

        card = Card.load(Path(folder))
        verify_if_sealed(Path(folder))
        return cls(card.lexicon)

    def sheet(self, table: Table) -> Sheet:
        return Sheet(table, self.lexicon.of(table.report_type).roles)

    def judge(self, text: str, sheet: Sheet) -> Judgement:
        return Judgement(text.translate(_PLAINER), sheet, self.lexicon.of(sheet.table.report_type))

    def check(self, text: str, table: Table) -> Report:
        """Judge each statement of a report, whoever wrote it."""
        if not isinstance(text, str) or not isinstance(table, Table):
            raise InputError("Give a report's text, then its Table.")
        text = text if is_normalized("NFC", text) else normalize("NFC", text)
        return self.checked(Report(text), self.sheet(table))

    def check_all(self, pairs: Sequence[tuple[str, Table]]) -> list[Report]:
        """`check` for each text and table. Many are shared among the cores."""
        workers = min(os.cpu_count() or 1, len(pairs) // _FEWEST_FOR_A_CORE)
        if workers < 2:
            return [self.check(*pair) for pair in pairs]
        with ProcessPoolExecutor(workers, get_context("fork")) as pool:
            size = -(-len(pairs) // (4 * workers))
            return list(pool.map(self.check, *zip(*pairs, strict=True), chunksize=size))

    def checked(self, report: Report, sheet: Sheet) -> Report:
        """The report with its statements judged anew. The values that it lists are kept."""
        text = report.text
        kept = [
            flag for flag in report.flags if not flag.doubts_a_statement and flag.kind != "omission"
        ]
        if listed := as_read_out(text, sheet):
            report = replace(report, values=listed.values, statements=listed.statements)
            return replace(report, flags=(*kept, *listed.flags))
        if len(text) > MAX_REPORT_CHARACTERS:
            why = f"A report of over {MAX_REPORT_CHARACTERS:,} characters is not checked."
            whole = Statement(text, 0, len(text), "unchecked")
            return replace(report, flags=(*kept, Flag("too_long", why)), statements=(whole,))
        judgement = self.judge(text, sheet)
        coverage = judgement.passage.usage.coverage
        flags = [*kept, *_flags(judgement)]
        for name in coverage.omitted(judgement.account) if coverage.expected else ():
            flags.append(
                Flag("omission", f"Reports of this type give {name}, and this one does not.", name)
            )
        taken = {at for value in report.values for at in range(value.start, value.end)}
        more = [
            replace(value, text=text[value.start : value.end])
            for value in _values(judgement)
            if taken.isdisjoint(range(value.start, value.end))
        ]
        return replace(
            report,
            values=tuple(sorted((*report.values, *more), key=lambda value: value.start)),
            flags=tuple(dict.fromkeys(flags)),
            statements=tuple(_statement(text, finding) for finding in judgement.findings),
        ).without_chance_proofs()


def _statement(text: str, finding: Finding) -> Statement:
    expression = None if finding.expression is None else str(finding.expression)
    said = text[finding.start : finding.end]
    return Statement(
        said, finding.start, finding.end, finding.verdict, expression, finding.expected
    )


def _flags(judgement: Judgement) -> Iterator[Flag]:
    text, sheet, told = judgement.passage.text, judgement.passage.sheet, set()
    for one in judgement.findings:
        if one.verdict not in DOUBTED or (one.about == "word" and one.expression in told):
            continue
        told.add(one.expression)
        said = text[one.start : one.end]
        yield Flag(f"unsupported_{one.about}", _message(said, one, sheet), said)


def _message(said: str, finding: Finding, sheet: Sheet) -> str:
    expression = finding.expression
    if finding.expected:
        how = f", as {expression}" if expression else ""
        return f"{said} is contradicted: the table gives {finding.expected}{how}."
    if finding.why:
        return f"{said} is {finding.verdict}: {finding.why}."
    if expression is None:
        kind = finding.mention.kind if finding.mention else finding.about
        return f"The {kind} {said} is neither in nor derived from a cell."
    inner = expression.arguments[0] if isinstance(expression, Call) else expression
    why = what_it_gives(inner, sheet) or "a cell is missing"
    return f"{said} is {finding.verdict}: {expression} has no one value, since {why}."


def _values(judgement: Judgement) -> Iterator[Value]:
    """Where each value stands in the table. Only its statement says whether it is the right one."""
    passage = judgement.passage
    text, sheet = passage.text, passage.sheet
    doubted = {one.start for one in judgement.findings if one.verdict in DOUBTED}
    for one in judgement.findings:
        if one.expression and one.verdict not in DOUBTED and not is_condition(one.expression):
            said, datum = text[one.start : one.end], evaluate(one.expression, sheet)
            if one.mention and datum is not None:
                forms = list(forms_like(one.mention, datum))
                form = next((own for own in forms if spell(datum, own) == said), forms[0])
                yield traced(said, one.start, one.expression, form or "in other words", sheet)
            elif one.about == "identifier":
                yield traced(said, one.start, one.expression, _part(datum, said), sheet)
    for name in passage.names:
        if not name.foreign and name.start not in doubted:
            field = field_of(passage, passage.clause_at(name.start), name)
            cell, said = name.cells[field][0], text[name.start : name.end]
            derived = None if said == cell else "lower case" if name.whole else _part(cell, said)
            yield Value(
                said, name.start, name.end, field, sheet.columns[field].rows_of[cell][0], derived
            )


def _part(cell: object, said: str) -> str:
    forms = (f"part {number}" for number in range(1, 4))
    return next(
        (form for form in forms if isinstance(cell, str) and spell(cell, form) == said), "part"
    )
