"""A neural seq2seq, which is the writer: a document is a table of its text and its values.

In the text, each number or identifier gives way to a mark such as ⓐ, which names the field that
holds it. So the model refers to values instead of spelling them, and the checker judges it.
"""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from sitrep.data.example import Example
from sitrep.data.table import Table
from sitrep.facts.forms import CODE
from sitrep.interface.errors import InputError
from sitrep.summarizer.card import network_in
from sitrep.summarizer.corpus import SentencePool, scaled
from sitrep.summarizer.methods import features
from sitrep.summarizer.methods.context import Context, Draft
from sitrep.summarizer.selection import Budget, select
from sitrep.summarizer.settings import SummarizerSettings
from sitrep.summarizer.wording import analyse
from sitrep.text.sentences import split_sentences
from sitrep.training.job import Job, Outcome
from sitrep.training.systems import entry

_MARKS = "".join(map(chr, range(ord("ⓐ"), ord("ⓩ") + 1)))
_HARMLESS = ("omission", "unusual_table")  # a summary leaves values out, and documents differ


def write(corpus: SentencePool, context: Context) -> list[Draft]:
    writer, card = context.resources.writer, context.resources.card
    words = card.source_words
    table = as_table(shown := _condensed(corpus, words))
    while shown and not writer.can_read(table):
        words = words * 3 // 4
        table = as_table(shown := _condensed(corpus, words))
    if not shown:
        return []
    if len(shown) < len(corpus):
        context.notes.append(f"The model read the main {len(shown)} of {len(corpus)} sentences.")
    (report,) = writer.write([table])
    faults = [flag.message for flag in report.flags if flag.kind not in _HARMLESS]
    strange = [mark for mark in _MARKS if mark in report.text] + _new_terms(report.text, shown)
    faults += [f"{term} is not in the input." for term in strange if term not in card.own_terms]
    if faults:
        context.notes.append(f"The checker refused the model's summary. {faults[0]}")
        return []
    texts = split_sentences(report.text)
    closest = (corpus.vectors_of(analyse(texts)) @ corpus.vectors.T).toarray().argmax(axis=1)
    return [
        Draft(text, 1 - at / (2 * len(texts)), int(closest[at])) for at, text in enumerate(texts)
    ]


def train(
    examples: Sequence[Example[SentencePool]],
    dev: Sequence[Example[SentencePool]],
    folder: Path,
    settings: SummarizerSettings,
    job: Job,
    notes: list[str],
) -> Outcome:
    def tables(part: Sequence[Example[SentencePool]]) -> list[Example[Table]]:
        shown = ((_condensed(one.input, settings.source_words), one.references) for one in part)
        return [Example(as_table(corpus), references) for corpus, references in shown if corpus]

    job = job.going_on_from(network_in(job.parent))
    folder.mkdir(parents=True, exist_ok=True)
    network_only = settings.neural.model_copy(update={"templates": False})
    try:
        outcome = (
            entry("writer").system(network_only).fit(tables(examples), tables(dev), {}, folder, job)
        )
    except InputError as error:
        if set(settings.methods) == {"neural"}:
            raise
        # A missing checkpoint must not cost the night its other methods.
        notes.append(f"neural was not trained: {error}")
        return Outcome(0, 0, "steps", None)
    notes += [f"neural: {note}" for note in outcome.notes]
    return outcome


def own_terms(examples: Sequence[Example[SentencePool]]) -> tuple[str, ...]:
    """The summary writers' own words, which the model may use too."""
    seen = Counter(term for e in examples for term in _new_terms(" ".join(e.references), e.input))
    return tuple(term for term, count in seen.items() if count > 1 and term[0].isalpha())


def _new_terms(text: str, corpus: SentencePool) -> list[str]:
    """The checker knows only names that fill a cell, and here they stand in running text."""
    source = " ".join((corpus.passages[0].title, *(passage.text for passage in corpus.passages)))
    source = source.lower().replace(" ", "")
    terms = dict.fromkeys(term for own in analyse(split_sentences(text)) for term in own.terms)
    # Kiwi cuts an unknown name differently from one sentence to the next.
    new = (term for term in terms if term not in corpus.vocabulary)
    return [term for term in new if not re.search(rf"(?<!\d){re.escape(term)}", source)]


def as_table(corpus: SentencePool) -> Table:
    """Values past the 26th stay in the text."""
    marks: dict[str, str] = {}

    def marked(value: re.Match[str]) -> str:
        if value[0] not in marks and len(marks) < len(_MARKS):
            marks[value[0]] = _MARKS[len(marks)]
        return marks.get(value[0], value[0])

    title = CODE.sub(marked, corpus.passages[0].title if corpus else "")
    text = CODE.sub(marked, " ".join(word for p in corpus.passages for word in p.text.split()))
    row = {"title": title, "text": text} | {mark: value for value, mark in marks.items()}
    return Table.from_rows([row], "summary")


def _condensed(corpus: SentencePool, words: int) -> SentencePool:
    if corpus.words.sum() <= words:
        return corpus
    scores = scaled(features.score(corpus, Context()))
    return corpus.where(sorted(select(corpus, scores, Budget(words=words))))
