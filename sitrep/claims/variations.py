"""Claims that say a sentence in other words, or change its roles, a noun or a verb."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from random import Random

from sitrep.claims.checks import statement_fault
from sitrep.claims.drafts import Draft, candidates
from sitrep.claims.prompting import KINDS, Kind
from sitrep.claims.rewording import EnglishRewording, KoreanRewording, Rewording, Span
from sitrep.claims.rules import analysed, grammars, plain_clauses, random_for
from sitrep.claims.settings import ClaimSettings
from sitrep.claims.steps import Steps
from sitrep.data.documents import LABELS, Document
from sitrep.facts.comparison import mismatches
from sitrep.facts.negation import is_negated
from sitrep.text.analyser import Analyser

_SURE = 0.7


Variations = dict[Kind, Draft]  # of one sentence: the paraphrase, then the false ones


class Varier:
    """With `steps` a language model proposes them, and otherwise rules do."""

    def __init__(
        self, settings: ClaimSettings, analyser: Analyser, steps: Steps | None, entailment: Path
    ) -> None:
        from sitrep.training.vetting_model import vetting_model

        self._judge = vetting_model(entailment)
        self._settings, self._steps = settings, steps
        self._grammars = grammars(analyser)
        self._rewordings: dict[str, Rewording] = {
            "ko": KoreanRewording(analyser),
            "en": EnglishRewording(),
        }

    def drafts(self, documents: Sequence[Document]) -> list[Draft]:
        """A sentence gives a true claim and a false one, or neither, so no label is the commoner.

        Any other has a rejection.
        """
        made = self._by_model(documents, self._steps) if self._steps else self._by_rule(documents)
        faults = {draft: draft.rejection or _fault(draft) for own in made for draft in own.values()}
        due = [draft for draft, fault in faults.items() if not fault]
        pairs = self._judge.tokens([(draft.evidence, draft.answer) for draft in due])
        for draft, odds in zip(due, self._judge.odds(pairs), strict=True):
            faults[draft] = "" if odds[LABELS.index(draft.label)] >= _SURE else "disputed"
        found = []
        for own in made:
            true, *false = own.values()
            sound = [] if faults[true] else [draft for draft in false if not faults[draft]]
            found += [true, random_for(true, self._settings).choice(sound)] if sound else []
            found += [
                replace(draft, rejection=f"{kind}_{faults[draft] or 'unpaired'}")
                for kind, draft in own.items()
                if faults[draft] or not sound
            ]
        return found

    def _by_model(self, documents: Sequence[Document], steps: Steps) -> list[Variations]:
        settings = self._settings
        chosen = [d for one in documents for d in candidates(one, settings)[: settings.variations]]
        asked = [(kind, replace(d, false=kind != KINDS[0])) for d in chosen for kind in KINDS]
        drafts = iter(steps.varied(asked))
        return [{kind: next(drafts) for kind in KINDS} for _ in chosen]

    def _by_rule(self, documents: Sequence[Document]) -> list[Variations]:
        count = self._settings.variations
        return [one for document in documents for one in islice(self._reworded(document), count)]

    def _reworded(self, document: Document) -> Iterator[Variations]:
        """The false ones are made from the paraphrase, so its order does not give a label away."""
        drafts = analysed(document, self._settings, self._settings.variations)
        clauses = [
            (draft, clause)
            for draft in drafts
            for clause in plain_clauses(draft.evidence, self._grammars[draft.language])
        ]
        for draft, clause in clauses:
            rewording, random = self._rewordings[draft.language], random_for(draft, self._settings)
            if not (wordings := rewording.reordered(clause)):
                continue
            true = self._grammars[draft.language].answer(random.choice(wordings), random)
            others = [c for d, c in clauses if d.language == draft.language and d is not draft]
            if wrong := _falsified(true, others, rewording, random):
                yield {
                    KINDS[0]: replace(draft, answer=true),
                    **{kind: replace(draft, answer=text, false=True) for kind, text in wrong},
                }


def _falsified(
    clause: str, others: Sequence[str], rewording: Rewording, random: Random
) -> list[tuple[Kind, str]]:
    """At most one of each kind. A new word comes from another sentence of the document."""
    found: list[tuple[Kind, str]] = []
    if roles := rewording.roles(clause):
        first, second = random.choice(roles)
        swapped = rewording.replaced(clause, second, clause[slice(*first)])
        found.append(("swapped_roles", rewording.replaced(swapped, first, clause[slice(*second)])))
    finders: dict[Kind, Callable[[str], list[Span]]] = {
        "changed_noun": rewording.nouns,
        "changed_verb": rewording.verbs,
    }
    for kind, find in finders.items():
        words = {other[slice(*span)] for other in others for span in find(other)}
        if (spans := find(clause)) and (new := sorted(w for w in words if w not in clause)):
            found.append(
                (kind, rewording.replaced(clause, random.choice(spans), random.choice(new)))
            )
    return found


def _fault(draft: Draft) -> str:
    if fault := statement_fault(draft, draft.answer):
        return fault
    if draft.answer.rstrip(".") in draft.document.text:
        return "unchanged"
    if draft.false:
        return "negated" if is_negated(draft.answer) and not is_negated(draft.evidence) else ""
    return "not_in_evidence" if mismatches(draft.answer, draft.evidence) else ""
