"""The offline generator: the four steps by rule.

Nothing about a claim depends on its label except the one value. Only a topic that could be made
false is asked about, and a wrong value has the form of the right one or comes from the same
document. No answer is turned false by a negation, which would give it away.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from random import Random

from sitrep.claims.drafts import Draft, candidates, is_false
from sitrep.claims.english import English
from sitrep.claims.korean import Korean
from sitrep.claims.settings import ClaimSettings
from sitrep.claims.topics import Topic
from sitrep.data.documents import Document
from sitrep.facts.negation import is_negated
from sitrep.text.analyser import Analyser

_ASIDE = re.compile(r" ?(?:\([^()]*\)|\[[^\[\]]*\])|^(?:[-*•·○]|\d\d?[.)]) ")
_LONGEST_TITLE, _CLAUSE_BYTES = 60, 300
_SENTENCES_FOR_A_CLAIM = 10  # the rest of a long document is not analysed

Place = tuple[str, Topic]  # a clause, and a topic in it


class Rules:
    def __init__(self, settings: ClaimSettings, analyser: Analyser) -> None:
        self._settings = settings
        self._grammars = grammars(analyser)

    def drafts(self, document: Document) -> Iterator[Draft]:
        settings = self._settings
        drafts = analysed(document, settings, settings.per_document)
        places = list(map(self._places, drafts))
        alike = defaultdict(set)
        for _, topic in chain(*places):
            alike[topic.kind].add(topic.text)
        made = 0
        for draft, own in zip(drafts, places, strict=True):
            if made == settings.per_document:
                return
            random = random_for(draft, settings)
            for place in random.sample(own, len(own)):
                if wrong := self._wrong_value(draft, place, sorted(alike[place[1].kind]), random):
                    draft = replace(draft, false=is_false(document, made, settings))
                    yield self._written(draft, place, wrong, random)
                    made += 1
                    break
            else:
                yield replace(draft, rejection="no_topic")

    def _places(self, draft: Draft) -> list[Place]:
        """A title's words would be a hint."""
        grammar = self._grammars[draft.language]
        clauses = plain_clauses(draft.evidence, grammar)
        title = set(re.findall(r"\d+|[^\W\d]+", draft.document.title)) | {draft.document.title}
        return [
            (clause, topic)
            for clause, topics in zip(clauses, grammar.topics(clauses), strict=True)
            for topic in topics
            if topic.text not in title and _count(topic.text, clause) == 1
        ]

    def _wrong_value(
        self, draft: Draft, place: Place, alike: Sequence[str], random: Random
    ) -> str | None:
        (clause, topic), grammar = place, self._grammars[draft.language]
        # Two names in one sentence are often both right, and one name may be short for another.
        is_number = topic.text[-1].isdigit() and bool(topic.rivals)
        own = [
            text
            for text in alike
            if text != topic.text
            and (is_number or (text not in draft.evidence and topic.text not in text))
        ]
        pools = [pool for pool in (own, topic.rivals) if pool]
        if not pools:
            return None
        wrong = random.choice(random.choice(pools))
        stated = grammar.replaced(clause, topic, wrong).rstrip(".다") in draft.document.text
        return None if stated else wrong

    def _written(self, draft: Draft, place: Place, wrong: str, random: Random) -> Draft:
        (clause, topic), grammar = place, self._grammars[draft.language]
        said = wrong if draft.false else topic.text
        answer = grammar.answer(grammar.replaced(clause, topic, said), random)
        asked = topic.asked or random.choice((topic.text, wrong))
        if not topic.asked:
            answer = f"{grammar.yes if asked == said else grammar.no}. {answer}"
        question = grammar.question(grammar.replaced(clause, topic, asked), polar=not topic.asked)
        title = " ".join(draft.document.title.split())
        if len(title) <= _LONGEST_TITLE and title.partition(" ")[0] not in clause:
            question = f"{title}: {question}"  # it is also a query, and has to say what it is about
        return replace(draft, topic=topic.text, question=question, answer=answer)


def grammars(analyser: Analyser) -> dict[str, Korean | English]:
    return {"ko": Korean(analyser), "en": English()}


def analysed(document: Document, settings: ClaimSettings, claims: int) -> list[Draft]:
    """The sentences that rules read, to make this many claims."""
    return candidates(document, settings)[: claims * _SENTENCES_FOR_A_CLAIM]


def random_for(draft: Draft, settings: ClaimSettings) -> Random:
    return Random(f"{settings.seed}/{draft.document.doc_id}/{draft.evidence}")


def plain_clauses(sentence: str, grammar: Korean | English) -> list[str]:
    """None is negated, since such a clause stays true of most other values."""
    clauses = grammar.clauses(_ASIDE.sub("", " ".join(sentence.split())))
    clauses = [c for c in clauses if len(c.split()) > 2 and len(c.encode()) <= _CLAUSE_BYTES]
    return [clause for clause in clauses if not is_negated(clause)]


def _count(text: str, clause: str) -> int:
    return len(re.findall(rf"(?<!\d){re.escape(text)}(?!\d)", clause))
