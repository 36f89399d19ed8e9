import csv
from types import SimpleNamespace

import pytest

from sitrep.data.documents import PEOPLE, Document
from sitrep.data.example import Example
from sitrep.retriever.settings import RetrieverSettings
from sitrep.search.index import build_index
from sitrep.simulator.documents import simulate_documents
from sitrep.training.job import Job
from sitrep.training.systems import entry
from tests.sharing import once


@pytest.fixture(scope="package")
def data(tmp_path_factory):
    """Synthetic documents, their BM25 index, and questions split by document."""
    folder = tmp_path_factory.mktemp("documents")
    paths = simulate_documents(folder, 40)[:2]
    rows, queries = (list(csv.DictReader(p.read_text("utf-8").splitlines())) for p in paths)
    documents = [Document(**row) for row in rows]
    examples = [Example(row["question"], (row["doc_id"],), slice=PEOPLE) for row in queries]
    build_index(documents, folder / "index")

    def fit(model, job=None, train=examples[:112], dev=examples[112:128], steps=2, **changes):
        schedule = {"steps": steps, "learning_rate": 0.03, "warmup_steps": 2, "checks": 1}
        settings = RetrieverSettings(
            encoder={"layers": 1, "width": 32}, schedule=schedule, **changes
        )
        upstream = {"index": folder / "index"}
        return entry("retriever").system(settings).fit(train, dev, upstream, model, job or Job())

    return SimpleNamespace(documents=documents, examples=examples, fit=fit)


@pytest.fixture(scope="package")
def model(data):
    """A tiny real retriever, with its index."""

    def fill(folder):
        data.fit(folder, steps=30, dense_weight=0.3)
        build_index(data.documents, folder / "index", folder)

    return once("검색 [1]", fill)
