"""Turns labelled claims and reference reports into the verifier's examples."""

from collections.abc import Sequence
from random import Random

from sitrep.documents import PEOPLE, Claim
from sitrep.example import Example
from sitrep.table import Table
from sitrep.text.sentences import split_sentences
from sitrep.verifier.reports.falsehoods import falsehoods
from sitrep.verifier.statement import Answer, Statement
from sitrep.writer.mentions import Mentioned, Text, find_mentions, index

REPORTS = "reports"


def of_claim(claim: Claim) -> list[Example[Statement]]:
    """One example with retrieved evidence, and one with the claim's own where it has any."""
    if claim.label is None:
        return []
    reference = Answer(claim.label, claim.evidence, claim.doc_id).dumps()
    author = PEOPLE if claim.generator == PEOPLE else "generated"
    asked = {"retrieved": Statement(claim.text, claim.question)}
    if claim.evidence:
        asked["given"] = Statement(claim.text, claim.question, claim.doc_id, claim.evidence)
    return [
        Example(statement, (reference,), f"{claim.claim_id}/{how}", slice=f"{author}/{how}")
        for how, statement in asked.items()
    ]


def of_report(
    table: Table, references: Sequence[str], others: Sequence[Table]
) -> list[Example[Statement]]:
    """Each sentence of the references, and a false one made from it. `others` lend wrong values."""
    known = index(table)
    name = "/".join(filter(None, (table.exercise_id, table.report_id)))
    examples: list[Example[Statement]] = []
    for sentence in dict.fromkeys(s for text in references for s in split_sentences(text)):
        found = Mentioned(table, sentence, find_mentions(Text(sentence), known))
        false = falsehoods(found, others, 1, Random(f"{name}/{sentence}"))
        for text in (sentence, *false):
            answer = Answer("supported" if text == sentence else "refuted").dumps()
            example_id = f"{name}/{len(examples)}"
            examples.append(
                Example(Statement(text, table=table), (answer,), example_id, "", REPORTS)
            )
    return examples
