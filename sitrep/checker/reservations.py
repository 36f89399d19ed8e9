"""Words that change what a clause is about, in ways that no reading follows.

A value that agrees without them does so by chance, and one that differs may still be right.
"""

from collections.abc import Sequence

from sitrep.checker.clauses import MOMENTS, Clause, Passage
from sitrep.checker.findings import Finding
from sitrep.checker.scopes import Scopes
from sitrep.facts.expressions import names_in
from sitrep.facts.language import pattern, stands_before
from sitrep.facts.roles import read_header

# These rules say only that the table has a name, or rest on what reports have shown.
_UNAFFECTED = ("name", "side", "foreign", "identifier", "learned", "condition", "quoted")
_KEYS = ("other_row", "other_sum", "turned", "by_a_side")


def reserve(passage: Passage, scopes: Scopes, clause: Clause, findings: Sequence[Finding]) -> None:
    if len(passage.sheet.rows) < 2:
        return
    said = {key for key in _KEYS if _has(passage, clause, key)}
    if any(one.kind == "ordinal" and _is_in_words(passage, one.start) for one in clause.values):
        said.add("other_row")
    own = scopes.selectors[clause.index]
    if clause.cue("except") and not any(one.part or one.pick.name == "not" for one in own):
        said.add("other_sum")
    aims = pattern("against").finditer(passage.text, clause.start, clause.end)
    if any(passage.taken[one.start() - 1] != 1 for one in aims):  # at something with no cell
        said.add("other_sum")
    for one in findings:
        if (
            one.expression
            and one.rule.partition(" ")[0] not in _UNAFFECTED
            and _bears_on(passage, one, said)
        ):
            one.verdict, one.expected, one.why = "unchecked", None, ""


def _has(passage: Passage, clause: Clause, key: str) -> bool:
    """Outside the table's own names and headers."""
    found = pattern(key).finditer(passage.text, clause.start, clause.end)
    ends = (one.end() - 1 for one in found)
    return any(
        key == "by_a_side" or not (passage.taken[at] == 1 or passage.is_term(at)) for at in ends
    )


def _is_in_words(passage: Passage, start: int) -> bool:
    """두 번째 counts rows. 2차 and "second half" are more often names."""
    return bool(pattern("nth").match(passage.text, start))


def _bears_on(passage: Passage, finding: Finding, said: set[str]) -> bool:
    value = finding.mention
    if value and value.kind == "direction":
        return _is_origin(passage, finding)
    if value and value.kind in MOMENTS:
        picks = getattr(finding.expression, "picks", ())
        is_of_any_row = finding.verdict == "proved" and any(isinstance(one, int) for one in picks)
        return is_of_any_row and bool(said & {"turned", "other_row"})
    if finding.about == "number":
        return bool(said & {"other_row", "other_sum", "by_a_side"})
    return finding.rule == "together" and "other_row" in said


def _is_origin(passage: Passage, finding: Finding) -> bool:
    """A course is where something goes, and 서쪽에서 says where it came from."""
    text = passage.text
    is_from = pattern("origin").match(text, finding.end) or stands_before(
        "leads_origin", text, finding.start
    )
    fields = names_in(finding.expression) if finding.expression else ()
    return bool(is_from) and any(read_header(one).measures for one in fields)
