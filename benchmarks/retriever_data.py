"""KorQuAD, KLUE-NLI and SciFact as documents, with questions for training, tuning and test."""

import gzip
import json
from dataclasses import dataclass
from pathlib import Path
from random import Random

from sitrep.data.documents import PEOPLE, Document
from sitrep.data.example import Example


@dataclass(frozen=True)
class Data:
    documents: list[Document]
    train: list[Example[str]]
    tuning: list[Example[str]]
    test: list[Example[str]]


def korquad(shared: Path) -> Data:
    """A paragraph is a document. Articles are split 7:1:2."""
    articles = json.loads(gzip.decompress((shared / "data/korquad/dev.json.gz").read_bytes()))
    articles = Random(0).sample(articles["data"], len(articles["data"]))
    data = Data([], [], [], [])
    for number, article in enumerate(articles):
        split = ([data.train] * 7 + [data.tuning] + [data.test] * 2)[number % 10]
        title = article["title"].replace("_", " ")
        for place, paragraph in enumerate(article["paragraphs"]):
            doc_id = f"{number}-{place}"
            data.documents.append(Document(doc_id, paragraph["context"], title))
            split += [
                Example(asked["question"], (doc_id,), asked["id"], title, PEOPLE)
                for asked in paragraph["qas"]
            ]
    return data


def klue(shared: Path) -> Data:
    """KLUE-NLI's premises. Half of dev's hypotheses, which are in other words, are the test."""
    documents, asked = {}, []
    for split in ("train", "dev"):
        path = shared / f"data/klue-nli/{split}.json.gz"
        for row in json.loads(gzip.decompress(path.read_bytes())):
            doc_id = documents.setdefault(row["premise"], str(len(documents)))
            if split == "dev":
                asked.append(Example(row["hypothesis"], (doc_id,), row["guid"], doc_id, PEOPLE))
    test = Random(0).sample(asked, len(asked) // 2)
    return Data([Document(doc_id, text) for text, doc_id in documents.items()], [], [], test)


def scifact(shared: Path) -> Data:
    """As in BEIR, a claim's cited abstracts are relevant, and the published dev is the test."""

    def rows(name: str) -> list[dict]:
        with gzip.open(shared / f"data/scifact/{name}.jsonl.gz") as file:
            return list(map(json.loads, file))

    def examples(name: str) -> list[Example[str]]:
        cited = ((row, tuple(map(str, row["cited_doc_ids"]))) for row in rows(name))
        return [Example(row["claim"], ids, str(row["id"]), ids[0], PEOPLE) for row, ids in cited]

    documents = [
        Document(str(row["doc_id"]), " ".join(map(str.strip, row["abstract"])), row["title"])
        for row in rows("corpus")
    ]
    given = examples("train")
    groups = sorted({example.group for example in given})
    held = set(Random(0).sample(groups, len(groups) // 4))
    train = [example for example in given if example.group not in held]
    return Data(documents, train, [e for e in given if e.group in held], examples("dev"))
