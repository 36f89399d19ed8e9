"""Judges every statement of one report."""

import re
from collections.abc import Iterator
from functools import cached_property

from sitrep.checker.claims import Claims
from sitrep.checker.clauses import MOMENTS, NUMERIC, Clause, Passage
from sitrep.checker.company import judge_names
from sitrep.checker.coverage import Account, account
from sitrep.checker.denial import is_negated
from sitrep.checker.findings import Finding
from sitrep.checker.lexicon import Usage
from sitrep.checker.measures import contexts, pair_of
from sitrep.checker.numbers import Numbers
from sitrep.checker.occasions import Occasion
from sitrep.checker.places import judge_direction, judge_moment, judge_positions
from sitrep.checker.remarks import judge_remarks
from sitrep.checker.rereading import reconsider, tidied
from sitrep.checker.reservations import reserve
from sitrep.checker.scopes import Scopes
from sitrep.checker.sides import judge_sides
from sitrep.facts.evaluation import rows_of
from sitrep.facts.expressions import Field, fields_in, names_in
from sitrep.facts.language import pattern
from sitrep.facts.report import DOUBTED
from sitrep.facts.scanner import Mention
from sitrep.facts.sheet import Sheet
from sitrep.facts.wording import WORD, Word, is_stop_word, stem

# Where reports go beyond the table this often, a value that agrees does so by coincidence.
_COINCIDENT = 0.7
_MOST_QUOTED_ROWS = 200


def _one_remedy(findings: list[Finding]) -> None:
    """Where the name is to be replaced, its number must not be replaced by that name's own."""
    if any(one.rule == "extreme" and one.expected for one in findings):
        for one in findings:
            if one.about == "number" and one.expected:
                one.why, one.expected = f"the table gives {one.expected}, as {one.expression}", None


class Judgement:
    def __init__(self, text: str, sheet: Sheet, usage: Usage) -> None:
        self.passage = passage = Passage(text, sheet, usage)
        self.scopes = Scopes(passage)
        self.numbers = Numbers(passage, self.scopes)
        self.claims = Claims(passage, self.scopes, self.numbers.measures)
        self.findings: list[Finding] = []
        is_elsewhere, occasion = False, Occasion(passage, self.scopes)
        for clause in passage.clauses:
            goes_on = clause.index and passage.clauses[clause.index - 1].sentence == clause.sentence
            is_elsewhere = bool(
                clause.cue("elsewhere") or (is_elsewhere and goes_on and not clause.names)
            )
            own = list(self._judge(clause))
            for finding in own:
                if is_elsewhere or self._is_beyond(clause, finding):
                    finding.verdict, finding.expression, finding.expected = "unchecked", None, None
            reserve(passage, self.scopes, clause, own)
            occasion.hold(clause, own)
            if not text[clause.start : clause.end].rstrip().endswith(",") or any(
                self.verbs(clause)
            ):
                occasion.end()
            _one_remedy(own)
            self.findings += self._without_overlaps(own + list(self._rest(clause, own)))
        if tidy := tidied(sheet):
            reconsider(self.findings, Judgement(text, tidy, usage).findings)

    def _judge(self, clause: Clause) -> Iterator[Finding]:
        passage, scopes = self.passage, self.scopes
        for value in clause.values:
            if value.kind in NUMERIC:
                yield self._maybe_denied(clause, value, self.numbers.judge(clause, value))
            elif value.kind in MOMENTS:
                yield self._maybe_denied(
                    clause, value, judge_moment(passage, scopes, clause, value)
                )
            elif value.kind == "direction":
                yield self._maybe_denied(
                    clause, value, judge_direction(passage, scopes, clause, value)
                )
            elif value.kind == "identifier":
                yield self._identifier(value)
            elif (
                value.kind == "ordinal"
                and passage.text[value.start : value.end].strip("제")[0].isdigit()
            ):
                yield Finding(value.start, value.end, "unchecked", "number", "ordinal")
        yield from judge_positions(passage, scopes, clause)
        yield from self.claims.judge(clause)
        yield from judge_names(passage, scopes, clause)
        yield from judge_sides(passage, clause)
        yield from judge_remarks(passage, scopes, clause)

    def _maybe_denied(self, clause: Clause, value: Mention, finding: Finding) -> Finding:
        """In "25명이 아님", the number is denied, so it must differ from the table's."""
        if not (denial := clause.cue("not")):
            return finding
        if not is_negated(self.passage, clause, value.lead, value.reach):
            # 5대를 파괴하지 못함 counts what did not happen, which no column is known to hold.
            between = self.passage.text[value.reach : denial.start]
            is_last = not any(value.start < one.start < denial.start for one in clause.values)
            is_counted = value.kind in NUMERIC and not finding.rule.startswith(("learned", "count"))
            if is_counted and is_last and between.count(" ") == 2 and not between.isascii():
                finding.verdict, finding.expected = "unchecked", None
        elif finding.verdict == "proved" and not value.hedge:
            finding.verdict, finding.why = (
                "contradicted",
                "the table gives just this, which the report denies",
            )
        elif finding.verdict in ("proved", "contradicted"):
            finding.verdict, finding.expected = "unchecked", None
        return finding

    def _identifier(self, value: Mention) -> Finding:
        sheet, text = self.passage.sheet, self.passage.text[value.start : value.end]
        finding = Finding(value.start, value.end, "unsupported", "identifier", "identifier")
        if text[0].isdigit() and re.search(r"\d $", self.passage.text[: value.start][-2:]):
            finding.verdict = "unchecked"  # after a number, it says what is counted: "2 4x4"
        inside = re.compile(rf"(?<![A-Za-z\d]){re.escape(text)}(?![A-Za-z\d]|-\d)")
        for name, column in sheet.columns.items():
            if inside.search(name):
                finding.verdict = "unchecked"
            for cell in list(column.rows_of)[:_MOST_QUOTED_ROWS] if column.is_text else ():
                if inside.search(cell):
                    is_plain = len(column.rows_of) == 1
                    finding.verdict, finding.expression = (
                        "proved" if is_plain else "unchecked",
                        Field(name),
                    )
                    return finding
        return finding

    def surroundings(self, clause: Clause, finding: Finding) -> Iterator[str]:
        """Names for where a statement stands: by its rule, and by each word of its clause."""
        kind = finding.mention.kind if finding.mention else finding.about
        sheet = self.passage.sheet
        if finding.mention and kind == "number" and pair_of(self.passage, clause, finding.mention):
            kind = "pair"
        if finding.expression and sheet.summaries.keys() & set(rows_of(finding.expression, sheet)):
            kind += " of a group"
        fields = fields_in(finding.expression) if finding.expression else ()
        yield f"{kind}: {finding.rule} {' '.join(dict.fromkeys(one.name for one in fields))}"
        if finding.mention and finding.mention.kind in NUMERIC:
            yield from (
                f"{kind} {name}"
                for rank, name in contexts(self.passage, clause, finding.mention)
                if rank == 2
            )
        if kind.startswith(("weekday", "date")):
            yield f"{kind} after the opening" if clause.sentence else f"{kind}: in the opening"
        for word in self.passage.words[clause.index]:
            if word.stem[0] != "@":
                yield f"{kind} ~ {word.stem}"

    def _is_beyond(self, clause: Clause, finding: Finding) -> bool:
        beyond = self.passage.usage.beyond
        if not beyond or finding.verdict == "unchecked":
            return False
        share = max((beyond.get(name, 0) for name in self.surroundings(clause, finding)), default=0)
        return (
            share > 0
            if finding.verdict in DOUBTED
            else share >= _COINCIDENT and finding.rule != "name"
        )

    def verbs(self, clause: Clause) -> Iterator[Word]:
        """The clause's Korean verbs that are no word for a column or an operation."""
        text = self.passage.text
        for word in WORD.finditer(text, clause.start, clause.end):
            if pattern("verb").search(word[0], 2) and self.passage.is_free(*word.span()):
                yield Word(*word.span(), stem(word[0]))

    def _rest(self, clause: Clause, found: list[Finding]) -> Iterator[Finding]:
        """What the table cannot tell: an unusual verb, or a clause with nothing else to judge."""
        text, usual = self.passage.text, self.passage.usage.verbs
        verbs = list(self.verbs(clause))
        yield from (
            Finding(v.start, v.end, "unchecked", "word", "verb")
            for v in verbs
            if v.stem not in usual
        )
        is_bare = not verbs and all(one.rule in ("name", "side") for one in found)
        if is_bare and not self._only_gives_a_cell(clause):
            words = [
                w
                for w in WORD.finditer(text, clause.start, clause.end)
                if self.passage.taken[w.start()] != 1 and not is_stop_word(w[0])
            ]
            runs: list[list[int]] = []
            for word in words:
                is_joined = runs and 1 not in self.passage.taken[runs[-1][1] : word.start()]
                runs[-1:] = (
                    [[runs[-1][0], word.end()]] if is_joined else [*runs[-1:], [*word.span()]]
                )
            for start, end in sorted(runs, key=lambda run: run[0] - run[1])[:1]:
                yield Finding(start, end, "unchecked", "word", "clause")

    def _only_gives_a_cell(self, clause: Clause) -> bool:
        """As in 상태는 정상임, where the rows have just that cell under that header."""
        if len(clause.names) != 1 or clause.names[0].foreign:
            return False
        (name,), text, columns = clause.names, self.passage.text, self.passage.sheet.columns
        said = text[clause.start : name.start].lstrip()
        is_headed = any(
            said.startswith(field)
            and pattern("heads").fullmatch(said, len(field))
            and set(columns[field].rows_of) == set(cells[:1])
            and (all(columns[field].cells) or ":" in said)
            for field, cells in name.cells.items()
        )
        return is_headed and bool(pattern("is").fullmatch(text[name.end : clause.end].strip()))

    @staticmethod
    def _without_overlaps(findings: list[Finding]) -> list[Finding]:
        """Of two on the same words, a doubt wins."""
        kept: list[Finding] = []
        for one in sorted(
            findings, key=lambda own: (own.verdict not in DOUBTED, own.verdict == "unchecked")
        ):
            if not any(other.start < one.end and one.start < other.end for other in kept):
                kept.append(one)
        return sorted(kept, key=lambda one: one.start)

    @cached_property
    def account(self) -> Account:
        passage = self.passage
        gives = [
            name for one in self.findings if one.expression for name in names_in(one.expression)
        ]
        gives += [
            field
            for name in passage.names + passage.qualifiers
            if not name.foreign
            for field in name.cells
        ]
        spans = ((name.start, name.end) for name in passage.names)
        return account(passage.sheet, passage.text, gives, spans)
