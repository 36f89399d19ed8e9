"""Finds who does what to whom turned round in Korean, which an entailment model overlooks."""

import re

_MARKED = re.compile(r"(?<!\S)(\S+)(이|가|은|는|을|를|에게)(?=[\s,])")
_ROLES = (
    dict.fromkeys("이가은는", "subject") | dict.fromkeys("을를", "object") | {"에게": "receiver"}
)


def swapped(claim: str, evidence: str) -> tuple[str, str] | None:
    """Its subject and another noun, where the evidence has each only in the other's role."""
    said, given = _roles(claim), _roles(evidence)
    moved = [pair for pair in said if pair not in given]
    for one, role in moved:
        for other, theirs in moved:
            is_turned = (one, theirs) in given and (other, role) in given
            if role == "subject" != theirs and is_turned:
                return one, other
    return None


def _roles(text: str) -> list[tuple[str, str]]:
    return [(noun, _ROLES[particle]) for noun, particle in _MARKED.findall(text)]
