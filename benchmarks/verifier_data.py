"""KLUE-NLI (Park et al.), KoBEST BoolQ (Jang et al.) and FM2 (Eisenschlos et al.) as claims."""

import csv
import gzip
import json
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from random import Random

from sitrep.artifacts.fingerprint import fingerprint
from sitrep.data.documents import Claim, Document

_NLI = {"entailment": "supported", "contradiction": "refuted", "neutral": "not_enough_info"}
_FM2 = {"SUPPORTS": "supported", "REFUTES": "refuted"}


def klue(shared: Path, split: str) -> tuple[list[Document], list[Claim]]:
    """A premise is a document, and a hypothesis a claim."""
    rows = json.loads(gzip.decompress((shared / "data/klue-nli" / f"{split}.json.gz").read_bytes()))
    documents = {
        row["premise"]: Document(fingerprint(row["premise"]), row["premise"]) for row in rows
    }
    return list(documents.values()), [
        Claim(
            row["hypothesis"],
            claim_id=row["guid"],
            label=_NLI[row["gold_label"]],
            doc_id=documents[row["premise"]].doc_id,
            evidence=(row["premise"],),
        )
        for row in rows
    ]


def boolq(shared: Path, split: str) -> tuple[list[Document], list[Claim]]:
    """A paragraph is a document. Which of its sentences decides a claim is not known."""
    path = shared / "data/kobest-boolq" / f"{split}.tsv.gz"
    with gzip.open(path, "rt", encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    documents = {row["Text"]: Document(fingerprint(row["Text"]), row["Text"]) for row in rows}
    return list(documents.values()), [
        Claim(
            row["Question"],
            claim_id=f"{split}-{row['ID']}",
            label="supported" if row["Answer"].strip().lower() == "true" else "refuted",
            doc_id=documents[row["Text"]].doc_id,
        )
        for row in rows
    ]


def fm2(shared: Path) -> tuple[list[Document], list[Claim]]:
    """A document is every sentence that the data has of one page, in alphabetical order."""
    with gzip.open(shared / "data/fm2/dev.jsonl.gz", "rt", encoding="utf-8") as file:
        rows = list(map(json.loads, file))
    pages = defaultdict(set)
    for row in rows:
        listed = row["gold_evidence"] + row["retrieved_evidence"]
        pages[row["wikipedia_page"]].update(sentence["text"] for sentence in listed)
    documents = [Document(page, "\n\n".join(sorted(texts)), page) for page, texts in pages.items()]
    return documents, [
        Claim(
            row["text"],
            claim_id=row["id"],
            label=_FM2[row["label"]],
            doc_id=row["wikipedia_page"],
            evidence=tuple(sentence["text"] for sentence in row["gold_evidence"]),
        )
        for row in rows
    ]


def cut(claims: Sequence[Claim], count: int) -> tuple[list[Claim], list[Claim]]:
    """The rest, and about `count` claims. A document's claims stay together."""
    by_document = defaultdict(list)
    for claim in claims:
        by_document[claim.doc_id].append(claim)
    rest, held = [], []
    for group in Random(0).sample(list(by_document.values()), len(by_document)):
        (held if len(held) < count else rest).extend(group)
    return rest, held
