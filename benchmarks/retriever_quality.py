"""The retriever on KorQuAD or SciFact, beside plain BM25, and the cost of 1% more documents."""

import time
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import bm25s
import numpy as np
from command_line import options
from retriever_data import Data, korquad, scifact
from Stemmer import Stemmer

from sitrep.interface.options import overlaid
from sitrep.metrics.settings import MetricSettings
from sitrep.metrics.uncertainty import margin
from sitrep.retriever.fit import fit
from sitrep.retriever.problem import Retrieval, ndcg
from sitrep.retriever.settings import PRESETS, RetrieverSettings
from sitrep.search.index import build_index
from sitrep.training.job import Job
from sitrep.training.systems import entry


def bigrams(texts: list[str]) -> list[list[str]]:
    return [
        [t[at : at + 2] for at in range(len(t) - 1)] for t in map("".join, map(str.split, texts))
    ]


def stems(texts: list[str]) -> list[list[str]]:
    return bm25s.tokenize(texts, stemmer=Stemmer("english"), return_ids=False, show_progress=False)


def peer(data: Data, tokenize) -> np.ndarray:
    """Each test question's nDCG@10 under bm25s with its own defaults, on whole documents."""
    index = bm25s.BM25()
    index.index(tokenize([f"{d.title} {d.text}" for d in data.documents]), show_progress=False)
    found, _ = index.retrieve(tokenize([e.input for e in data.test]), k=10, show_progress=False)
    rankings = ([data.documents[number].doc_id for number in own] for own in found)
    return np.array([ndcg(r, e.references) for r, e in zip(rankings, data.test, strict=True)])


def measure(name: str, data: Data, settings: RetrieverSettings, work: Path, small: bool) -> None:
    """A model or a first index that `work` already holds is used again."""
    model, most = work / "model", work / "most"
    if not model.exists():
        build_index(data.documents, words := work / "words")
        started = time.process_time()
        outcome = fit(data.train, data.tuning, {"index": words}, model, settings, Job(minutes=45))
        print(f"{outcome}\ntraining: {time.process_time() - started:.0f} CPU s", flush=True)
    if small:
        named = {doc_id for example in data.test for doc_id in example.references}
        data = replace(data, documents=[one for one in data.documents if one.doc_id in named])
    for folder, documents, earlier in (
        (most, data.documents[: len(data.documents) * 100 // 101], None),
        (model / "index", data.documents, most),
    ):
        if not folder.exists():
            started = time.process_time()
            report = build_index(documents, folder, model, earlier)
            print(f"{report}: {time.process_time() - started:.0f} CPU s", flush=True)
    problem = Retrieval(MetricSettings())
    predictions = (
        entry("retriever").system(settings).load(model).predict([e.input for e in data.test])
    )
    counts = problem.count(data.test, predictions)
    for metric in problem.metrics:
        print(f"{metric.name}: {metric.formula(counts[metric.name].sum(0)):.2f}")
    theirs = peer(data, bigrams if name == "korquad" else stems)
    gains = counts["ndcg@10"] - np.outer(theirs, [1, 0])
    spread = margin(problem.gate_metric.formula, gains, [e.group for e in data.test], 0.025)
    print(f"peer BM25 ndcg@10: {100 * theirs.mean():.2f} on {len(theirs)} questions")
    print(f"gain of the fusion: {100 * gains[:, 0].mean():.2f} ± {spread:.2f}")


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("data", choices=("korquad", "scifact"))
    parser.add_argument("--pretrained", help="default: from scratch, as the cpu preset is")
    parser.add_argument("--layers", type=int)
    parser.add_argument("--steps", type=int)
    parser.add_argument("--untrained", action="store_true", help="with the usual fusion weight")
    parser.add_argument("--small", action="store_true", help="search only the test's documents")
    parser.add_argument("--work", type=Path, help="keep the model and the indexes here")
    given = parser.parse_args()
    changes = {
        "fine_tune": not given.untrained,
        "dense_weight": 0.3 if given.untrained else None,
        "encoder": {"pretrained": given.pretrained, "layers": given.layers},
        "schedule": {"steps": given.steps, "checks": 2},
    }
    settings = RetrieverSettings(**overlaid(PRESETS["cpu"], changes))
    data = {"korquad": korquad, "scifact": scifact}[given.data](given.shared)
    with TemporaryDirectory() as scratch:
        measure(given.data, data, settings, given.work or Path(scratch), given.small)


if __name__ == "__main__":
    main()
