"""Makes claims from documents, by rule or through a language model."""

import logging
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from sitrep.artifacts.fingerprint import code_fingerprint, fingerprint
from sitrep.artifacts.pretrained import locate
from sitrep.claims.drafts import Draft
from sitrep.claims.prompting import load_prompts
from sitrep.claims.rules import Rules
from sitrep.claims.settings import ClaimSettings
from sitrep.claims.steps import UNANSWERED, Steps
from sitrep.claims.variations import Varier
from sitrep.data.documents import VARIED, Claim, Document
from sitrep.interface.progress import bar
from sitrep.language_model.opening import model_id, open_language_model
from sitrep.language_model.settings import LanguageModelSettings
from sitrep.text.analyser import Analyser

log = logging.getLogger(__name__)

RULES = "rules"
_FAILED = "The endpoint fails on their prompts, and answers others."


@dataclass(frozen=True)
class Generated:
    """`rejections[doc_id][reason]` is a count. `stopped` says why any document is `unfinished`.

    An unfinished document has no claim and no rejection yet.
    """

    claims: tuple[Claim, ...]
    rejections: Mapping[str, Mapping[str, int]]
    unfinished: tuple[str, ...] = ()
    stopped: str = ""


def generator_id(
    settings: ClaimSettings, language_model: LanguageModelSettings, entailment: str | None = None
) -> str:
    """Changes with the settings, the prompts, the models and the code."""
    asked: list[object] = []
    if language_model.model:
        asked = [
            model_id(language_model),
            *(p.model_dump() for p in load_prompts(settings).values()),
        ]
    own = settings.model_dump(exclude={"prompts"})
    return fingerprint(own, asked, entailment, code_fingerprint(__name__))


def generate_claims(
    documents: Sequence[Document],
    settings: ClaimSettings,
    language_model: LanguageModelSettings,
    cache: Path,
    analyser: Analyser,
    entailment: str | None = None,
) -> Generated:
    """A document's claims depend on no other, except that only `varied_documents` get variations.

    `entailment` names the model that variations must get past. Without it, none is made.
    """
    if not settings.per_document:
        return Generated((), {})
    rules, steps = Rules(settings, analyser), None
    if language_model.model:
        steps = Steps(settings, open_language_model(language_model), cache, analyser)
    varier, varied = None, set()
    if entailment and settings.variations:
        varier = Varier(settings, analyser, steps, locate(entailment))
        drawn = sorted((one.doc_id for one in documents), key=fingerprint)
        varied = set(drawn[: settings.varied_documents])
    claims: list[Claim] = []
    rejections: dict[str, Counter[str]] = {}
    # A few documents go through all steps together, so a small budget still finishes some.
    size = max(1, 4 * language_model.concurrency // settings.per_document)
    with bar("Making claims", len(documents)) as shown:
        for start in range(0, len(documents), size):
            chunk = documents[start : start + size]
            made = steps.drafts(chunk) if steps else {d.doc_id: [*rules.drafts(d)] for d in chunk}
            due = [one for one in chunk if one.doc_id in varied and one.doc_id in made]
            for draft in varier.drafts(due) if varier and due else ():
                made.get(draft.document.doc_id, []).append(draft)
                if draft.rejection.endswith(UNANSWERED):
                    made.pop(draft.document.doc_id, None)
            for doc_id, drafts in made.items():
                own, rejections[doc_id] = _accepted(drafts, language_model.model or RULES)
                claims += own
            shown.update(len(chunk))
    unfinished = tuple(one.doc_id for one in documents if one.doc_id not in rejections)
    stopped = (steps.stopped or _FAILED) if steps and unfinished else ""
    if unfinished:
        log.warning("%d documents are left for the next run. %s", len(unfinished), stopped)
    counts = {doc_id: dict(own) for doc_id, own in rejections.items() if own}
    return Generated(tuple(claims), counts, unfinished, stopped)


def _accepted(drafts: Iterable[Draft], generator: str) -> tuple[list[Claim], Counter[str]]:
    """One document's claims, each with a question of its own. A variation has none."""
    claims: dict[str, Claim] = {}
    rejections: Counter[str] = Counter()
    for draft in drafts:
        question = re.sub(r"\W", "", (draft.question or draft.answer).casefold())
        if draft.rejection or question in claims:
            rejections[draft.rejection or "duplicate"] += 1
            continue
        doc_id = draft.document.doc_id
        claims[question] = Claim(
            text=draft.answer,
            question=draft.question,
            claim_id=f"generated-{fingerprint(doc_id, draft.question, draft.answer)}",
            label=draft.label,
            doc_id=doc_id,
            evidence=(draft.evidence,),
            generator=generator if draft.question else generator + VARIED,
        )
    return list(claims.values()), rejections if claims or rejections else Counter(no_sentence=1)
