"""Checks a language model's reply at each step. A check gives the reason to reject it, or ""."""

from collections.abc import Set
from dataclasses import dataclass

from sitrep.claims.drafts import Draft, language_of
from sitrep.claims.facts import Facts, facts_of
from sitrep.text.analyser import Analyser

_MOST_TOPIC_WORDS = 8
_FEWEST_WORDS = {"ko": 2, "en": 4}
_LONGEST = 500


@dataclass(frozen=True)
class Checks:
    analyser: Analyser

    def topic(self, draft: Draft, reply: str) -> str:
        words = self._facts(reply).words
        if not words or not words <= self._source(draft).words:
            return "not_in_evidence"
        whole = words >= self._facts(draft.evidence).words
        return "too_long" if whole or len(reply.split()) > _MOST_TOPIC_WORDS else ""

    def question(self, draft: Draft, reply: str) -> str:
        if not reply.endswith(("?", "？")):
            return "not_a_question"
        grounded = _share(self._facts(reply).words, self._source(draft).words) >= 0.4
        return _form(draft, reply) or ("" if grounded else "off_topic")

    def answer(self, draft: Draft, reply: str) -> str:
        if fault := statement_fault(draft, reply):
            return fault
        said, asked, source = self._facts(reply), self._facts(draft.question), self._source(draft)
        news = said.words - asked.words
        if not news and said.says is None:
            return "repeats_question"
        supported = (
            said.numbers <= source.numbers
            and _share(news, source.words) >= 2 / 3
            and _share(said.words, source.words) >= 0.5
            and (source.negated or not said.negated)
        )
        return "" if supported else "not_in_evidence"

    def false_answer(self, draft: Draft, reply: str) -> str:
        if fault := statement_fault(draft, reply):
            return fault
        true, false = self._facts(draft.answer), self._facts(reply)
        if _share(false.words, true.words | self._facts(draft.question).words) < 0.4:
            return "off_topic"
        if false.negated and not true.negated:  # a verifier would learn that "not" means false
            return "negated"
        return "" if self._contradicts(draft, true, false) else "same_fact"

    def _contradicts(self, draft: Draft, true: Facts, false: Facts) -> bool:
        """The part that answers the question has to change, and not just the words around it."""
        asked = self._facts(draft.question).words
        key = (self._facts(draft.topic).words - asked) & true.words or true.words - asked
        new = false.words - true.words - self._source(draft).words
        if true.negated != false.negated:  # "not lost" is "won", so the rest has to stay
            return _share(key, false.words) == 1 and not new
        if None not in (true.says, false.says) and true.says != false.says and new:
            return True
        if numbers := key & true.numbers:
            return bool(numbers - false.numbers and false.numbers - true.numbers)
        return bool(new) and _share(key, false.words) <= 0.5

    def _facts(self, text: str) -> Facts:
        return facts_of(text, self.analyser)

    def _source(self, draft: Draft) -> Facts:
        return self._facts(f"{draft.document.title} {draft.evidence}")


def _form(draft: Draft, reply: str) -> str:
    if language_of(reply) != draft.language:
        return "wrong_language"
    if len(reply) > _LONGEST:
        return "too_long"
    return "not_a_sentence" if len(reply.split()) < _FEWEST_WORDS[draft.language] else ""


def statement_fault(draft: Draft, reply: str) -> str:
    """A Korean sentence ends in a verb, and an English one in a full stop."""
    korean = draft.language == "ko"
    ends = (
        reply.rstrip(".!").endswith((*"다요함음임됨",)) if korean else reply.endswith((".", '."'))
    )
    return _form(draft, reply) or ("" if ends else "not_a_sentence")


def _share(words: Set[str], among: Set[str]) -> float:
    return len(words & among) / len(words) if words else 1.0
