"""The methods of the paper's three tables, and the claim-only baseline."""

from typing import Any

from sitrep.training.systems import Method


def _xh(title: str, unit: str = "sentence", nodes: int = 5) -> Method:
    changes: dict[str, Any] = {"method": "xh", "evidence": {"unit": unit, "nodes": nodes}}
    return Method(title, changes)


METRICS = ("accuracy", "evidence-f1", "fever")
METHODS = {
    "xh": _xh("XH, 5 sentences (tables 1 to 3)"),
    "dqn": Method("DQN (table 1)", {"method": "dqn"}),
    "xh-dqn": Method("XH-DQN (table 1)", {"method": "xh-dqn"}),
    "xh-1": _xh("XH, only gold or 1 sentence (table 2)", nodes=1),
    "xh-2": _xh("XH, 2 sentences (table 2)", nodes=2),
    "xh-ver1": _xh("XH, Ver1 paragraphs (table 3)", "ver1"),
    "xh-ver2": _xh("XH, Ver2 paragraphs (table 3)", "ver2"),
    "claim-only": Method("Claim only", {"claim_only": True}),
}
