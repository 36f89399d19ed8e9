"""Takes claims from retrieval to verdicts."""

from collections.abc import Sequence
from pathlib import Path

from sitrep.data.documents import LABELS
from sitrep.verifier.card import ClaimsCard
from sitrep.verifier.evidence import Finder
from sitrep.verifier.judge import Case, Judge, Opinion
from sitrep.verifier.settings import VerifierSettings
from sitrep.verifier.statement import Statement
from sitrep.verifier.verdict import Evidence, Verdict

_NOTHING = Verdict("not_enough_info", 1.0, note="Nothing relevant was found.")
_CUT = "Some evidence was too long, so only the stretch that is most like the claim was read."


class ClaimChecker:
    def __init__(
        self, folder: Path, card: ClaimsCard, settings: VerifierSettings, finder: Finder
    ) -> None:
        self.finder = finder
        self.judge, self._tuning = Judge.load(folder, settings), card.tuning

    def __call__(self, statements: Sequence[Statement], retrieve: bool = True) -> list[Verdict]:
        retrieved = self.finder.retrieve(statements) if retrieve else [[] for _ in statements]
        return self.verdicts(
            [*zip(statements, map(self.finder.pieces, statements, retrieved), strict=True)]
        )

    def verdicts(self, cases: Sequence[Case]) -> list[Verdict]:
        unjudged = list(map(self._unjudged, cases))
        judged = [case for case, verdict in zip(cases, unjudged, strict=True) if not verdict]
        opinions = iter(self.judge(judged, self._tuning.method, self._tuning.margin))
        return [verdict or self._verdict(next(opinions)) for verdict in unjudged]

    def _unjudged(self, case: Case) -> Verdict | None:
        reader = self.judge.reader
        if not reader.fits(case[0]):
            why = f"The claim is longer than {reader.longest_claim} tokens. Split it."
            return Verdict("not_enough_info", 0.0, note=why)
        return None if case[1] else _NOTHING

    def _verdict(self, opinion: Opinion) -> Verdict:
        odds = self._tuning.calibrations[self._tuning.method](opinion.scores)
        evidence = tuple(Evidence(piece.doc_id, piece.text) for piece in opinion.evidence)
        note = _CUT if opinion.cut else ""
        return Verdict(LABELS[odds.argmax()], round(float(odds.max()), 4), evidence, note)
