"""What a method thinks of a claim, and how that becomes a verdict."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from sitrep.data.documents import LABELS
from sitrep.facts.comparison import mismatches
from sitrep.verifier.calibration import Calibration
from sitrep.verifier.evidence import Piece
from sitrep.verifier.oversights import oversight
from sitrep.verifier.settings import EntailmentSettings
from sitrep.verifier.statement import Statement
from sitrep.verifier.verdict import Evidence, Verdict

Case = tuple[Statement, Sequence[Piece]]

_CUT = "Some evidence was too long, and was read only in part."


@dataclass(frozen=True)
class Opinion:
    """`scores` has one for each label, before calibration. `cut` evidence was read in part."""

    scores: list[float]
    evidence: list[Piece]
    cut: bool = False


def verdict_of(
    claim: Statement, opinion: Opinion, calibration: Calibration, settings: EntailmentSettings
) -> Verdict:
    """A verifier with an entailment model makes no guess, and supports no value unread."""
    odds = calibration(opinion.scores)
    evidence = tuple(Evidence(piece.doc_id, piece.text) for piece in opinion.evidence)
    confidence, note = round(float(odds.max()), 4), _CUT if opinion.cut else ""
    verdict = Verdict(LABELS[odds.argmax()], confidence, evidence, note, LABELS[odds[:2].argmax()])
    if not settings.pretrained or verdict.label == "not_enough_info":
        return verdict
    if confidence < settings.sure:
        note = f"It leans to {verdict.label}, by only {confidence:.0%}."
        return replace(
            verdict, label="not_enough_info", confidence=round(1 - confidence, 4), note=note
        )
    return _checked(verdict, claim, opinion) if verdict.label == "supported" else verdict


def _checked(verdict: Verdict, claim: Statement, opinion: Opinion) -> Verdict:
    read = "\n".join(text for piece in opinion.evidence for text in (piece.title, piece.text))
    wrong = mismatches(claim.text, read)
    if rival := next((one for one in wrong if one.instead), None):
        note = f"The claim has {rival.claimed}, and the evidence {rival.instead}."
        return replace(verdict, label="refuted", note=note, leaning="refuted")
    if wrong:
        note = f"The evidence does not give {', '.join(one.claimed for one in wrong)}."
        return replace(verdict, label="not_enough_info", note=note)
    if why := oversight(claim.text, read):
        return replace(verdict, label="not_enough_info", note=why)
    return verdict
