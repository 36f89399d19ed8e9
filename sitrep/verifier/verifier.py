"""Judges claims against documents, and with them what a report's table cannot tell."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING
from unicodedata import normalize

from sitrep.artifacts.manifest import verify_if_sealed
from sitrep.data.documents import Claim
from sitrep.data.table import Table
from sitrep.interface.errors import InputError
from sitrep.verifier.verdict import Check, Verdict

if TYPE_CHECKING:
    from sitrep.checker.checker import Checker
    from sitrep.facts.report import Report
    from sitrep.search.index import Index
    from sitrep.verifier.card import Card
    from sitrep.verifier.claims import ClaimChecker
    from sitrep.verifier.evidence import Finder
    from sitrep.verifier.sentences import Sentence
    from sitrep.verifier.settings import VerifierSettings
    from sitrep.verifier.statement import Statement

NO_CLAIMS = (
    "This verifier has learned no claims. Ingest documents or labelled claims, and run again."
)

_AT_ONCE = 512
_OLD_REPORTS = "reports.json"


class Verifier:
    """`Verifier.load(folder)` opens a release."""

    def __init__(
        self, folder: Path, card: Card, index: Index | None, entailment: Path | None = None
    ) -> None:
        self._folder, self.card, self._index, self._entailment = folder, card, index, entailment

    @classmethod
    def untuned(
        cls, settings: VerifierSettings, index: str | PathLike[str] | None = None
    ) -> Verifier:
        """The entailment model that the settings name, on the documents of the folder `index`."""
        from sitrep.artifacts.pretrained import locate
        from sitrep.search.index import Index
        from sitrep.verifier.card import UNTUNED, Card

        if not settings.entailment.pretrained:
            raise InputError("The settings name no entailment model.")
        folder = locate(settings.entailment.pretrained)
        verify_if_sealed(folder)
        return cls(
            folder, Card(settings, UNTUNED), Index.load(Path(index)) if index else None, folder
        )

    @classmethod
    def load(
        cls, folder: str | PathLike[str], index: str | PathLike[str] | None = None
    ) -> Verifier:
        """The documents are those of the folder `index`, or else of `folder/index`."""
        from sitrep.search.index import Index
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
        """Those that an older folder learned. A report of any type can be checked."""
        path = self._folder / _OLD_REPORTS
        return tuple(json.loads(path.read_bytes())["counts"]) if path.is_file() else ()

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

    def judge(self, statements: Sequence[Statement], retrieve: bool = True) -> list[Verdict]:
        if not statements or not self.judges_claims:
            return [Verdict("not_enough_info", 0.0, note=NO_CLAIMS)] * len(statements)
        chunks = (statements[at : at + _AT_ONCE] for at in range(0, len(statements), _AT_ONCE))
        return [verdict for chunk in chunks for verdict in self._claims(chunk, retrieve)]

    def weigh(self, tables: Sequence[Table], reports: Sequence[Report]) -> list[tuple[Check, ...]]:
        """For each checked report, what documents say of the sentences that its table leaves open.

        Those have an `unchecked` statement and no doubted one. A sentence gets a check only where
        a document is about the same event.
        """
        from sitrep.facts.report import DOUBTED
        from sitrep.verifier.sentences import sentences_of

        if len(tables) != len(reports) or any(isinstance(one, str) for one in reports):
            raise InputError("Give a list of tables, and a list with a checked Report for each.")
        if not (self.judges_claims and self.has_documents):
            return [() for _ in reports]
        asked = [
            [one for one in own if one.having("unchecked") and not one.having(*DOUBTED)]
            for own in map(sentences_of, tables, reports)
        ]
        said = self._ask([one for own in asked for one in own])
        return [tuple(said[one] for one in own if one in said) for own in asked]

    def check_reports(
        self, tables: Sequence[Table], texts: Sequence[str], checker: Checker | None = None
    ) -> list[list[Check]]:
        """For each report, a check of each sentence by the checker and against the documents."""
        if len(tables) != len(texts) or isinstance(texts, str):
            raise InputError("Give a list of tables, and a list with a report for each.")
        pairs = list(zip(tables, texts, strict=True))
        return self._checks(pairs, checker, whole=False, with_documents=True)

    def check_sentences(
        self, sentences: Sequence[tuple[Table, str]], with_documents: bool = False
    ) -> list[Check]:
        checks = self._checks(sentences, None, whole=True, with_documents=with_documents)
        return [check for (check,) in checks]

    def _checks(
        self,
        texts: Sequence[tuple[Table, str]],
        checker: Checker | None,
        whole: bool,
        with_documents: bool,
    ) -> list[list[Check]]:
        from sitrep.checker.checker import Checker
        from sitrep.facts.report import DOUBTED
        from sitrep.verifier.sentences import placed_in, sentences_of

        checker = checker or Checker()
        reports = [sentences_of(table, checker.check(text, table), whole) for table, text in texts]
        asked = [one for own in reports for one in own if not one.having(*DOUBTED)]
        said = self._ask(asked) if with_documents else {}
        return [
            placed_in(text, [_together(one.check(), said.get(one)) for one in own])
            for (_, text), own in zip(texts, reports, strict=True)
        ]

    def _ask(self, sentences: Sequence[Sentence]) -> dict[Sentence, Check]:
        """What documents say of each sentence that they bear on."""
        from sitrep.verifier.documents import against_documents, tells_an_event

        if not (self.judges_claims and self.has_documents):
            return {}
        asked, said = list(filter(tells_an_event, sentences)), {}
        for at in range(0, len(asked), _AT_ONCE):
            chunk = asked[at : at + _AT_ONCE]
            checks = against_documents(chunk, self._finder, lambda c: self._claims.verdicts(c))
            said.update({one: own for one, own in zip(chunk, checks, strict=True) if own})
        return said

    @cached_property
    def _finder(self) -> Finder:
        from sitrep.verifier.evidence import Finder

        assert self.card.claims
        return Finder(self._index, self.card.claims.tfidf, self.card.settings.evidence)

    @cached_property
    def _claims(self) -> ClaimChecker:
        from sitrep.verifier.claims import ClaimChecker

        assert self.card.claims
        card = self.card.claims, self.card.settings
        return ClaimChecker(self._folder, *card, self._finder, self._entailment)


def _clean(text: str) -> str:
    return normalize("NFC", text).encode(errors="replace").decode().strip()


def _together(by_table: Check, by_documents: Check | None) -> Check:
    """A document can refute a sentence, but only the table makes one supported."""
    if by_documents is None:
        return by_table
    if by_documents.label == "refuted":
        return by_documents
    return replace(by_table, evidence=by_documents.evidence)
