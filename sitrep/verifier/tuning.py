"""What dev decides: the size of the DQN's sets, each method's calibration, and which one serves."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.stats import binomtest
from torch import Tensor

from sitrep.data.documents import LABELS
from sitrep.text.entailment import Entailment
from sitrep.verifier.calibration import Calibration
from sitrep.verifier.card import Tuning
from sitrep.verifier.judge import Judge
from sitrep.verifier.lessons import Lesson
from sitrep.verifier.opinion import Opinion, verdict_of
from sitrep.verifier.premises import entailed
from sitrep.verifier.problem import counts, f1
from sitrep.verifier.settings import MethodName
from sitrep.verifier.statement import Answer

_MARGINS = (None, 1.0, 0.75, 0.5, 0.25, 0.0)
_CHANCE = 0.05


def tune(
    judge: Judge,
    dev: Sequence[Lesson],
    encoded: Sequence[Tensor],
    entailment: Entailment | None = None,
) -> Tuning:
    """`encoded` is `dev` as the selector reads it, if there is a selector."""
    asked = judge.settings.method
    if not dev:
        method = "xh" if asked == "auto" else asked
        return Tuning(method, {method: Calibration()}, {})
    cases = [(lesson.statement, lesson.pieces) for lesson in dev]
    opinions: dict[MethodName, list[Opinion]] = {"xh": judge(cases, "xh", None)}
    margin = None
    if judge.selector:
        if judge.settings.selector.longer_sets:
            margin = max(_MARGINS, key=lambda m: _evidence_f1(dev, judge.dqn(cases, encoded, m)))
        opinions["dqn"] = judge.dqn(cases, encoded, margin)
        opinions["xh-dqn"] = judge.xh_dqn(cases, opinions["dqn"])
    labels = [LABELS.index(lesson.answer.label) for lesson in dev]
    calibrations = {
        name: Calibration.learn([one.scores for one in own], labels)
        for name, own in opinions.items()
    }
    rivals, rules = list(opinions), judge.settings.entailment
    if entailment:
        opinions["entailment"] = entailed(cases, entailment, rules)
        calibrations["entailment"] = Calibration()
    right = {
        name: np.array(
            [
                verdict_of(one.statement, opinion, calibrations[name], rules).label
                == one.answer.label
                for one, opinion in zip(dev, own, strict=True)
            ]
        )
        for name, own in opinions.items()
    }
    accuracies = {name: 100 * float(own.mean()) for name, own in right.items()}
    winner = max(rivals, key=lambda name: (accuracies[name], _evidence_f1(dev, opinions[name])))
    if entailment and not _beats(right[winner], right["entailment"]):
        winner = "entailment"
    return Tuning(winner if asked == "auto" else asked, calibrations, accuracies, margin)


def _beats(new: NDArray[np.bool_], old: NDArray[np.bool_]) -> bool:
    """By a sign test, since dev has also chosen the newcomer's weights and calibration."""
    won, lost = int((new & ~old).sum()), int((old & ~new).sum())
    return won > lost and binomtest(won, won + lost, alternative="greater").pvalue < _CHANCE


def _evidence_f1(dev: Sequence[Lesson], opinions: Sequence[Opinion]) -> float:
    said = [Answer("supported", tuple(piece.text for piece in one.evidence)) for one in opinions]
    rows = [counts(one.answer, own)["evidence-f1"] for one, own in zip(dev, said, strict=True)]
    return f1(np.sum(rows, 0))
