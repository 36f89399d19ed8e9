"""What dev decides: the size of the DQN's sets, each method's calibration, and which one serves."""

from collections.abc import Sequence

import numpy as np
from torch import Tensor

from sitrep.data.documents import LABELS
from sitrep.verifier.calibration import Calibration
from sitrep.verifier.card import Tuning
from sitrep.verifier.judge import Judge, Opinion
from sitrep.verifier.lessons import Lesson
from sitrep.verifier.problem import counts, f1
from sitrep.verifier.settings import MethodName
from sitrep.verifier.statement import Answer

_MARGINS = (None, 1.0, 0.75, 0.5, 0.25, 0.0)


def tune(judge: Judge, dev: Sequence[Lesson], encoded: Sequence[Tensor]) -> Tuning:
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
    calibrations, accuracies = {}, {}
    for name, own in opinions.items():
        scores = [opinion.scores for opinion in own]
        calibrations[name] = Calibration.learn(scores, labels)
        accuracies[name] = 100 * float(np.mean(calibrations[name](scores).argmax(1) == labels))
    winner = max(opinions, key=lambda name: (accuracies[name], _evidence_f1(dev, opinions[name])))
    return Tuning(winner if asked == "auto" else asked, calibrations, accuracies, margin)


def _evidence_f1(dev: Sequence[Lesson], opinions: Sequence[Opinion]) -> float:
    said = [Answer("supported", tuple(piece.text for piece in one.evidence)) for one in opinions]
    rows = [counts(one.answer, own)["evidence-f1"] for one, own in zip(dev, said, strict=True)]
    return f1(np.sum(rows, 0))
