"""Takes claims from retrieval to verdicts."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from sitrep.text.entailment import Entailment
from sitrep.training.device import best_device, uses_bf16
from sitrep.verifier.card import ENTAILMENT, ClaimsCard
from sitrep.verifier.evidence import Finder
from sitrep.verifier.judge import Judge
from sitrep.verifier.nodes import NodeReader
from sitrep.verifier.opinion import Case, Opinion, verdict_of
from sitrep.verifier.premises import entailed
from sitrep.verifier.settings import VerifierSettings
from sitrep.verifier.stacked import PairReader
from sitrep.verifier.statement import Statement
from sitrep.verifier.verdict import Verdict

_NOTHING = Verdict("not_enough_info", 1.0, note="Nothing relevant was found.")


def open_entailment(folder: Path, settings: VerifierSettings) -> Entailment:
    device = best_device()
    bf16 = uses_bf16(settings.graph.precision, device)
    return Entailment(folder, settings.entailment.max_tokens, bf16, device)


class ClaimChecker:
    """The entailment model is the one in `folder`, unless `entailment` gives its place."""

    def __init__(
        self,
        folder: Path,
        card: ClaimsCard,
        settings: VerifierSettings,
        finder: Finder,
        entailment: Path | None = None,
    ) -> None:
        self.finder, self._folder = finder, folder
        self._settings, self._tuning = settings, card.tuning
        self._entailment = None
        if settings.entailment.pretrained:
            self._entailment = open_entailment(entailment or folder / ENTAILMENT, settings)
        self._alone = self._entailment if card.tuning.method == "entailment" else None

    @cached_property
    def judge(self) -> Judge:
        return Judge.load(self._folder, self._settings, self._entailment)

    def __call__(self, statements: Sequence[Statement], retrieve: bool = True) -> list[Verdict]:
        found = self.finder.find(statements, retrieve)
        return self.verdicts([*zip(statements, found, strict=True)])

    def verdicts(self, cases: Sequence[Case]) -> list[Verdict]:
        unjudged = list(map(self._unjudged, cases))
        judged = [case for case, verdict in zip(cases, unjudged, strict=True) if not verdict]
        opinions = iter(self._opinions(judged))
        rules = self._tuning.calibrations[self._tuning.method], self._settings.entailment
        return [
            verdict or verdict_of(claim, next(opinions), *rules)
            for (claim, _), verdict in zip(cases, unjudged, strict=True)
        ]

    def _opinions(self, cases: Sequence[Case]) -> list[Opinion]:
        if self._alone:
            return entailed(cases, self._alone, self._settings.entailment)
        return self.judge(cases, self._tuning.method, self._tuning.margin)

    @cached_property
    def _reader(self) -> NodeReader:
        return PairReader(self._alone) if self._alone else self.judge.reader

    def _unjudged(self, case: Case) -> Verdict | None:
        if not self._reader.fits(case[0]):
            why = f"The claim is longer than {self._reader.longest_claim} tokens. Split it."
            return Verdict("not_enough_info", 0.0, note=why)
        return None if case[1] else _NOTHING
