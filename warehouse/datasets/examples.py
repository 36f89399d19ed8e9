"""How the lake's rows become each problem's examples."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from sitrep.checker.problem import examples_of
from sitrep.data.documents import PEOPLE, VARIED, Claim
from sitrep.data.edit_requests import EditRequest
from sitrep.data.example import Example
from sitrep.reading.claims import claim_of
from sitrep.text.conllu import read_sentence
from warehouse.datasets.claims import generated_claims
from warehouse.datasets.corpus import live_documents
from warehouse.datasets.corrections import standing_corrections
from warehouse.datasets.labelled_tables import Reported, reported_tables
from warehouse.datasets.text_splits import parts_of
from warehouse.intake.texts import Text, live_texts
from warehouse.store.catalogue import Catalogue
from warehouse.store.records import Records

_MOST_ALTERNATIVES = 2
_ALL = "all"  # the slice of a problem that has only one


@dataclass(frozen=True)
class Held:
    example: Example[Any]
    part: str
    files: list[str]


@dataclass(frozen=True)
class Place:
    example_id: str
    group: str
    part: str
    files: list[str]

    def __call__(self, example: Example[Any]) -> Held:
        named = replace(example, example_id=self.example_id, group=self.group)
        return Held(named, self.part, self.files)


@dataclass(frozen=True)
class Lake:
    """`notes` gathers what the user should know of rows that became no example."""

    records: Records
    catalogue: Catalogue
    notes: list[str] = field(default_factory=list)

    @cached_property
    def documents(self) -> dict[str, Any]:
        return live_documents(self.records.workspace, self.catalogue)

    def texts(self, kind: str) -> Iterator[tuple[Text, Place]]:
        parts = parts_of(self.records, kind)
        for text in live_texts(self.records.workspace, self.catalogue, kind):
            yield text, Place(text.example_id, *parts[text.key], [text.file_id])

    def reported(self) -> Iterator[tuple[Reported, Place]]:
        for one in reported_tables(self.records.workspace, self.catalogue, self.notes):
            yield one, Place(one.table.report_id, one.group, one.part, one.files)

    def generated(self) -> Iterator[tuple[Claim, Place]]:
        """Claims inherit their document's split. Those that a model chose may not judge one."""
        parts = dict(parts_of(self.records, "documents").values())
        for claim, files in generated_claims(self.records, self.catalogue):
            if parts[claim.doc_id] == "train" or not claim.generator.endswith(VARIED):
                yield claim, Place(claim.claim_id, claim.doc_id, parts[claim.doc_id], files)

    def about_documents(self, kind: str) -> Iterator[tuple[Text, Place]]:
        texts = list(self.texts(kind))
        found = [one for one in texts if any(map(self.documents.get, one[0].column("doc_id")))]
        if lost := len(texts) - len(found):
            self.notes.append(f"{lost} {kind} name a document that has not been ingested")
        return iter(found)


def _tables(lake: Lake) -> Iterator[Held]:
    for one, place in lake.reported():
        yield place(Example(one.table, one.reports, slice=one.table.report_type))


def _written(lake: Lake) -> Iterator[Held]:
    for one, place in lake.reported():
        yield from map(
            place, examples_of(one.table, one.reports[:_MOST_ALTERNATIVES], one.part != "train")
        )


def _trees(lake: Lake) -> Iterator[Held]:
    for text, place in lake.texts("treebank"):
        sentence = read_sentence(block := text.rows[0]["sentence"])
        yield place(Example(sentence.text, (block,), slice=_ALL))


def _edits(lake: Lake) -> Iterator[Held]:
    for text, place in lake.texts("edits"):
        task = text.rows[0]["task"] or "correction"
        yield place(
            Example(EditRequest(text.rows[0]["source"], task), text.column("target"), slice=task)
        )
    # A read-out is not what the editor will be given, so only a model's drafts teach it.
    drafts = {
        (row["source"], row["exercise_id"], row["report_id"], row["correction"]): row["draft"]
        for row in standing_corrections(lake.records).values()
        if row["model_id"]
    }
    for one, place in lake.reported() if drafts else ():
        for report in one.reports:
            if draft := drafts.get((*one.key, report)):
                request = EditRequest(draft, "correction")
                yield place(Example(request, (report,), slice=request.task))


def _summaries(lake: Lake) -> Iterator[Held]:
    for text, place in lake.about_documents("summaries"):
        document, files = lake.documents[text.example_id]
        yield replace(place, files=place.files + files)(
            Example(document, text.column("summary"), slice=_ALL)
        )


def _questions(lake: Lake) -> Iterator[Held]:
    for text, place in lake.about_documents("queries"):
        relevant = tuple(filter(lake.documents.__contains__, text.column("doc_id")))
        yield place(Example(text.rows[0]["question"], relevant, slice=PEOPLE))
    asked = {(claim.question, claim.doc_id): place for claim, place in lake.generated()}
    for (question, doc_id), place in asked.items():
        if question:
            yield place(Example(question, (doc_id,), slice="generated"))


def _claims(lake: Lake) -> Iterator[Held]:
    from sitrep.verifier.examples import of_claim

    given = [(claim_of(text.rows[-1]), place) for text, place in lake.texts("claims")]
    if unlabelled := sum(not claim.label for claim, _ in given):
        lake.notes.append(f"{unlabelled} claims have no label")
    for claim, place in (*given, *lake.generated()):
        yield from map(place, of_claim(claim) if claim.label else ())


@dataclass(frozen=True)
class Loader:
    """`kinds` are the inputs that its examples are made from."""

    kinds: tuple[str, ...]
    load: Callable[[Lake], Iterable[Held]]


LOADERS = {
    "logs": Loader(("logs", "reports"), _tables),
    "reports": Loader(("logs", "reports"), _written),
    "treebank": Loader(("treebank",), _trees),
    "edits": Loader(("edits", "logs", "reports"), _edits),
    "summaries": Loader(("summaries", "documents"), _summaries),
    "queries": Loader(("queries", "claims", "documents"), _questions),
    "claims": Loader(("claims", "documents"), _claims),
}
