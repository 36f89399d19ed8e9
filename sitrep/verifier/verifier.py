"""Judges claims against documents, and reports against their tables."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING
from unicodedata import normalize

from sitrep.documents import Claim
from sitrep.errors import InputError
from sitrep.manifest import verify_if_sealed
from sitrep.table import Table
from sitrep.text.sentences import sentence_spans
from sitrep.verifier.verdict import Check, Verdict

if TYPE_CHECKING:
    from sitrep.retriever.index import Index
    from sitrep.verifier.card import Card
    from sitrep.verifier.claims import ClaimChecker
    from sitrep.verifier.reports.checker import ReportChecker
    from sitrep.verifier.statement import Statement

NO_CLAIMS = (
    "This verifier has learned no claims. Ingest documents or labelled claims, and run again."
)
NO_REPORTS = "This verifier has learned no reports. Ingest logs with reports, and run again."

_AT_ONCE = 512


class Verifier:
    """`Verifier.load(folder)` opens a release."""

    def __init__(self, folder: Path, card: Card, index: Index | None) -> None:
        self._folder, self.card, self._index = folder, card, index

    @classmethod
    def load(
        cls, folder: str | PathLike[str], index: str | PathLike[str] | None = None
    ) -> Verifier:
        """The documents are those of the folder `index`, or else of `folder/index`."""
        from sitrep.retriever.index import Index
        from sitrep.verifier.card import Card

        folder = Path(folder)
        card = Card.load(folder)
        verify_if_sealed(folder)
        documents = Path(index or folder / "index")
        return cls(folder, card, Index.load(documents) if index or documents.exists() else None)

    @property
    def judges_claims(self) -> bool:
        return self.card.claims is not None

    @property
    def has_documents(self) -> bool:
        return bool(self._index and self._index.documents)

    @property
    def report_types(self) -> tuple[str, ...]:
        """Those that it has learned to check."""
        return tuple(self._reports.wordings) if self._reports else ()

    def verify(self, claims: Sequence[Claim | str], given: bool = False) -> list[Verdict]:
        """A verdict for each claim. With `given`, only its own `evidence` or `doc_id` is read."""
        from sitrep.verifier.statement import Statement

        if isinstance(claims, str):
            raise InputError("Give a list of claims.")
        statements = []
        for claim in (Claim(one) if isinstance(one, str) else one for one in claims):
            text, question, *evidence = map(_clean, (claim.text, claim.question, *claim.evidence))
            own = claim.doc_id, tuple(filter(None, evidence))
            statements.append(
                Statement(text, question, *own) if given else Statement(text, question)
            )
        return self.judge(statements, retrieve=not given)

    def check_reports(self, tables: Sequence[Table], texts: Sequence[str]) -> list[list[Check]]:
        """For each report, a check of each sentence against its table and the documents."""
        if len(tables) != len(texts) or isinstance(texts, str):
            raise InputError("Give a list of tables, and a list with a report for each.")
        spans = list(map(sentence_spans, texts))
        sentences = [
            (table, text[start:end])
            for table, text, own in zip(tables, texts, spans, strict=True)
            for start, end in own
        ]
        checks = iter(self.check_sentences(sentences, with_documents=True))
        return [
            [
                _moved(check, start)
                for (start, _), check in zip(own, islice(checks, len(own)), strict=True)
            ]
            for own in spans
        ]

    def judge(self, statements: Sequence[Statement], retrieve: bool = True) -> list[Verdict]:
        if not statements or not self._claims:
            return [Verdict("not_enough_info", 0.0, note=NO_CLAIMS)] * len(statements)
        chunks = (statements[at : at + _AT_ONCE] for at in range(0, len(statements), _AT_ONCE))
        return [verdict for chunk in chunks for verdict in self._claims(chunk, retrieve)]

    def check_sentences(
        self, sentences: Sequence[tuple[Table, str]], with_documents: bool = False
    ) -> list[Check]:
        from sitrep.verifier.reports.documents import against_documents

        if not sentences or not self._reports:
            return [Check(0, len(s), "not_enough_info", 0.0, note=NO_REPORTS) for _, s in sentences]
        checks: list[Check] = []
        for at in range(0, len(sentences), _AT_ONCE):
            chunk = sentences[at : at + _AT_ONCE]
            own = self._reports(chunk)
            if with_documents and self.has_documents and self._claims:
                own = against_documents(chunk, own, self._claims)
            checks += own
        return checks

    @cached_property
    def _claims(self) -> ClaimChecker | None:
        from sitrep.verifier.claims import ClaimChecker

        card = self.card
        if not card.claims:
            return None
        return ClaimChecker(self._folder, card.claims, card.settings, self._index)

    @cached_property
    def _reports(self) -> ReportChecker | None:
        from sitrep.verifier.reports.checker import ReportChecker

        settings = self.card.settings.reports
        return ReportChecker.load(self._folder, settings) if self.card.reports else None


def _clean(text: str) -> str:
    return normalize("NFC", text).encode(errors="replace").decode().strip()


def _moved(check: Check, by: int) -> Check:
    doubted = check.doubted and (check.doubted[0] + by, check.doubted[1] + by)
    return replace(check, start=check.start + by, end=check.end + by, doubted=doubted)
