"""The four steps through a language model, each for many drafts at once."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from sitrep.artifacts.fingerprint import fingerprint
from sitrep.claims.cache import ReplyCache
from sitrep.claims.checks import Checks
from sitrep.claims.drafts import Draft, candidates, is_false
from sitrep.claims.prompting import STEPS, Kind, Step, first_line, load_prompts
from sitrep.claims.settings import ClaimSettings
from sitrep.data.documents import Document
from sitrep.language_model.model import LanguageModel, Prompt, Reply, UnavailableError
from sitrep.language_model.opening import model_id
from sitrep.text.analyser import Analyser

UNANSWERED = "unanswered"


class Steps:
    """Once the model is unavailable, `stopped` says why, and only cached replies are used."""

    def __init__(
        self, settings: ClaimSettings, model: LanguageModel, cache: Path, analyser: Analyser
    ) -> None:
        self._settings, self._model, self._checks = settings, model, Checks(analyser)
        self._prompts = load_prompts(settings)
        asker = fingerprint(model_id(model.settings), settings.max_reply_tokens)
        self._cache = ReplyCache(cache, asker)
        self.stopped = ""

    def drafts(self, documents: Sequence[Document]) -> dict[str, list[Draft]]:
        """By doc_id. A document is missing if a prompt got no reply, or failures left it none."""
        settings = self._settings
        drafts = [
            replace(draft, false=is_false(document, place, settings))
            for document in documents
            for place, draft in enumerate(candidates(document, settings)[: settings.per_document])
        ]
        finished: dict[str, list[Draft]] = {document.doc_id: [] for document in documents}
        for step in STEPS:
            due = {
                at: draft
                for at, draft in enumerate(drafts)
                if draft.document.doc_id in finished
                and not draft.rejection
                and (draft.false or step != "false_answer")
            }
            asked = [(d, self._prompts[d.language].prompt(step, d)) for d in due.values()]
            for at, reply in zip(due, self._ask(asked), strict=True):
                if reply:
                    drafts[at] = self._advanced(drafts[at], step, reply)
                else:
                    finished.pop(drafts[at].document.doc_id, None)
        for draft in drafts:
            finished.get(draft.document.doc_id, []).append(draft)
        return {doc_id: own for doc_id, own in finished.items() if not _lost_to_failures(own)}

    def varied(self, wanted: Sequence[tuple[Kind, Draft]]) -> list[Draft]:
        """Each with its `answer`, or with the reason that it has none."""
        asked = [(d, self._prompts[d.language].variation(kind, d)) for kind, d in wanted]
        return [
            replace(draft, answer=first_line(reply.text), rejection=_fault(reply))
            if reply
            else replace(draft, rejection=UNANSWERED)
            for (draft, _), reply in zip(asked, self._ask(asked), strict=True)
        ]

    def _ask(self, asked: Sequence[tuple[Draft, Prompt]]) -> list[Reply | None]:
        keys = [(draft.document.doc_id, prompt) for draft, prompt in asked]
        replies = {key: self._cache.get(*key) for key in keys}
        askers: dict[Prompt, list[str]] = defaultdict(list)
        for (doc_id, prompt), reply in replies.items():
            if not reply and not self.stopped:
                askers[prompt].append(doc_id)
        prompts = list(askers)
        try:
            for index, reply in self._model.replies(prompts, self._settings.max_reply_tokens):
                for doc_id in askers[prompts[index]]:
                    replies[doc_id, prompts[index]] = reply
                    # A refusal costs nothing, and may end when the server's settings change.
                    if reply.is_answer:
                        self._cache.put(doc_id, prompts[index], reply)
        except UnavailableError as error:
            self.stopped = str(error)
        return [replies[key] for key in keys]

    def _advanced(self, draft: Draft, step: Step, reply: Reply) -> Draft:
        text = self._prompts[draft.language].cleaned(step, reply.text)
        reason = _fault(reply) or (getattr(self._checks, step)(draft, text) if text else "empty")
        if reason:
            return replace(draft, rejection=f"{step}_{reason}")
        field = "answer" if step == "false_answer" else step
        return replace(draft, **{field: text})  # type: ignore[arg-type]


def _fault(reply: Reply) -> str:
    """A model that runs on past its line has still finished that line."""
    ran_on = reply.fault == "cut_short" and "\n" in reply.text.strip()
    return "" if ran_on else reply.fault or ""


def _lost_to_failures(drafts: Sequence[Draft]) -> bool:
    rejections = [draft.rejection for draft in drafts]
    return all(rejections) and any(reason.endswith("_failed") for reason in rejections)
