"""Turns labelled claims into the verifier's examples."""

from sitrep.data.documents import PEOPLE, Claim
from sitrep.data.example import Example
from sitrep.verifier.statement import Answer, Statement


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
