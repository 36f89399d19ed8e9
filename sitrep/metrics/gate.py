"""The gate: should the challenger replace the champion?"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from sitrep.metrics.metric import Counts, Metric, Scores
from sitrep.metrics.settings import GateSettings
from sitrep.metrics.uncertainty import margin


@dataclass(frozen=True)
class Ruling:
    decision: Literal["promote", "reject", "inconclusive"]
    reason: str


@dataclass(frozen=True)
class Gate:
    """`metric` must rise, and `safety` must not fall. Both sides are scored on the same rows.

    Truth comes first: a challenger with more of any of `faults` is rejected, whatever it gains.
    """

    metric: Metric
    safety: Metric | None
    settings: GateSettings
    faults: Sequence[Metric] = ()

    def against_baseline(
        self, challenger: Scores, baseline: Scores, may_tie: bool = False
    ) -> Ruling:
        """`may_tie` is for a model that holds its baseline, and may have chosen it throughout.
        A tie at zero shows only that both fail."""
        if not challenger:
            return Ruling("inconclusive", "There is no gate or dev example to judge it on.")
        scores = _compared(self.metric, challenger, baseline, "baseline")
        if untrue := self._more_faults(challenger, baseline, "baseline"):
            return untrue
        gain = challenger.value(self.metric) - baseline.value(self.metric)
        if gain > 0 or (may_tie and gain == 0 and challenger.value(self.metric) > 0):
            return Ruling("promote", f"First model: {scores}.")
        return Ruling("reject", f"No better than the baseline: {scores}.")

    def against_champion(self, challenger: Scores, champion: Scores) -> Ruling:
        if not challenger:
            return Ruling("inconclusive", "There is no gate example to compare the models on.")
        if untrue := self._more_faults(challenger, champion, "champion"):
            return untrue
        gain = challenger.value(self.metric) - champion.value(self.metric)
        spread = self._margin(challenger, champion)
        scores = _compared(self.metric, challenger, champion, "champion")
        if spread is not None:
            groups = len(set(challenger.groups))
            scores += f" in {groups} groups; gain {gain:+.2f} ± {spread:.2f}"
            if gain + spread < 0:
                return Ruling("reject", f"Worse: {scores}.")
        if harm := self._harm(challenger, champion):
            return Ruling("reject", harm)
        is_truer = self._more_faults(champion, challenger, "challenger")
        if is_truer and gain > -self.settings.min_gain:
            return Ruling("promote", f"Fewer faults, and no worse: {scores}.")
        if gain < self.settings.min_gain or gain <= 0:
            return Ruling("inconclusive", f"Gains less than {self.settings.min_gain}: {scores}.")
        if spread is None:
            return Ruling("inconclusive", f"One group cannot tell gain from chance: {scores}.")
        if gain <= spread:
            return Ruling("inconclusive", f"The gain may be chance: {scores}.")
        return Ruling("promote", f"Better: {scores}.")

    def _more_faults(self, challenger: Scores, rival: Scores, role: str) -> Ruling | None:
        for metric in self.faults:
            new, old = (int(side.counts[metric.name][:, 0].sum()) for side in (challenger, rival))
            if new > old:
                counted = f"{new} {metric.name} against the {role}'s {old}"
                return Ruling("reject", f"Less true: {counted} on {len(challenger)} examples.")
        return None

    def _margin(self, challenger: Scores, champion: Scores) -> float | None:
        def gain(both: Counts) -> float:
            new, old = np.split(both, 2)
            return self.metric.formula(new) - self.metric.formula(old)

        paired = np.hstack([side.counts[self.metric.name] for side in (challenger, champion)])
        return margin(gain, paired, challenger.groups, self.settings.alpha)

    def _harm(self, challenger: Scores, champion: Scores) -> str | None:
        limits, old_slices = self.settings, champion.by_slice()
        for name, new in challenger.by_slice().items():
            drop = old_slices[name].value(self.metric) - new.value(self.metric)
            if len(new) >= limits.min_slice_size and drop > limits.max_slice_drop:
                scores = _compared(self.metric, new, old_slices[name], "champion")
                return f"{name} collapsed: {scores}."
        safety = self.safety
        if safety and champion.value(safety) - challenger.value(safety) > limits.max_safety_drop:
            return f"Less safe: {_compared(safety, challenger, champion, 'champion')}."
        return None


def _compared(metric: Metric, new: Scores, old: Scores, role: str) -> str:
    return (
        f"{metric.name} {new.value(metric):.2f} against the {role}'s {old.value(metric):.2f} "
        f"on {len(new)} examples"
    )
