import json
import shutil
from dataclasses import replace

import pytest

from sitrep.data.documents import Document
from sitrep.data.example import Example
from sitrep.interface.errors import InputError
from sitrep.metrics.settings import MetricSettings
from sitrep.retriever.items import Collator, Collection
from sitrep.retriever.problem import Retrieval
from sitrep.retriever.settings import PRESETS, RetrieverSettings
from sitrep.search.card import Card
from sitrep.search.index import build_index
from sitrep.search.towers import Tower
from sitrep.training.job import Job
from sitrep.training.systems import entry

SYSTEM, PROBLEM = entry("retriever").system(RetrieverSettings()), Retrieval(MetricSettings())


def scores(examples, predictions):
    counts = PROBLEM.count(examples, predictions)
    return {metric.name: metric.formula(counts[metric.name].sum(0)) for metric in PROBLEM.metrics}


def judged(folder, examples):
    return scores(examples, SYSTEM.load(folder).predict([example.input for example in examples]))


def test_metrics_match_a_worked_example():
    ranking = json.dumps({"fused": ["x", "a", "y", "b"], "dense": ["a", "b", "c"]})
    found = scores([Example("q", ("a", "b", "c"))], [ranking])
    assert found["ndcg@10"] == pytest.approx(100 * (0.6309 + 0.4307) / (1 + 0.6309 + 0.5), abs=0.01)
    assert (found["recall@1"], found["recall@5"]) == (0, pytest.approx(200 / 3))
    assert (found["dense-ndcg@10"], found["bm25-ndcg@10"]) == (100, 0)


def test_training_improves_the_encoder_and_the_fusion_beats_the_baseline(data, model, tmp_path):
    data.fit(tmp_path, fine_tune=False)
    build_index(data.documents, tmp_path / "index", tmp_path)
    test = data.examples[128:]
    trained, untrained = judged(model, test), judged(tmp_path, test)
    assert trained["dense-ndcg@10"] > untrained["dense-ndcg@10"] + 10
    assert trained["ndcg@10"] > 90 > scores(test, PROBLEM.baseline(test))["ndcg@10"]
    assert Card.load(tmp_path).dense_weight < 0.5


def test_documents_that_no_example_names_have_no_effect_on_the_model(data, tmp_path):
    from sitrep.retriever.fit import fit

    settings = RetrieverSettings(encoder={"layers": 1, "width": 32}, schedule={"steps": 2})
    train, dev = data.examples[:40], data.examples[40:48]
    for name, documents in (("all", data.documents), ("named", data.documents[:12])):
        build_index(documents, index := tmp_path / f"{name}-index")
        fit(train, dev, {"index": index}, tmp_path / name, settings, Job())
    assert Card.load(tmp_path / "all") == Card.load(tmp_path / "named")


def test_a_batch_has_hard_negatives_and_no_false_ones(model):
    texts = ["전차는 북쪽에 있다.", "전차는 모두 새것이다.", "전차는 남쪽에 있다.", "배가 떠났다."]
    collection = Collection.of([Document(str(n), text) for n, text in enumerate(texts)])
    items = collection.items([Example("전차는 북쪽?", ("0", "1"))], RetrieverSettings())
    assert [item.negatives for item in items] == [((2, texts[2]),)] * 2
    batch = Collator(Tower.load(model / "question"), 1)(items, None)
    assert batch["target"].tolist() == [0, 1]
    assert batch["neutral"].tolist() == [[False, True, False], [True, False, False]]


def test_the_papers_two_encoders_train_apart_and_serve(data, tmp_path):
    paper = {name: value for name, value in PRESETS["paper"].items() if not isinstance(value, dict)}
    data.fit(tmp_path, dev=[], **paper)
    question, passage = (
        Tower.load(tmp_path / name).encode(["전차"]) for name in ("question", "passage")
    )
    assert abs(question - passage).max() > 1e-3
    build_index(data.documents, tmp_path / "index", tmp_path)
    assert judged(tmp_path, data.examples[:8])["recall@10"] == 100


def test_training_goes_on_from_its_parent(data, model, tmp_path):
    afresh = data.fit(tmp_path / "afresh", dense_weight=0)
    assert data.fit(tmp_path / "on", Job(parent=model), dense_weight=0).dev_loss < afresh.dev_loss


def test_an_interrupted_training_resumes_to_the_same_model(data, tmp_path):
    from sitrep.retriever.fit import fit

    def crash(progress):
        if progress.step == 2:
            raise KeyboardInterrupt

    schedule = {"steps": 4, "checkpoint_seconds": 0}
    settings = RetrieverSettings(encoder={"layers": 1, "width": 32}, schedule=schedule)
    build_index(data.documents, index := tmp_path / "index")
    given, job = (data.examples[:40], [], {"index": index}), Job(checkpoint=tmp_path / "checkpoint")
    with pytest.raises(KeyboardInterrupt):
        fit(*given, tmp_path / "resumed", settings, replace(job, on_progress=crash))
    assert fit(*given, tmp_path / "resumed", settings, job).resumed_at > 0
    fit(*given, tmp_path / "whole", settings, Job())
    assert Card.load(tmp_path / "resumed") == Card.load(tmp_path / "whole")


def test_questions_about_missing_documents_are_counted(data, tmp_path):
    lost = Example("어디인가?", ("absent",))
    notes = data.fit(tmp_path, train=[*data.examples[:8], lost], dev=[lost]).notes
    assert "1 questions name no document that has been ingested." in notes
    with pytest.raises(InputError, match="No training question names a document"):
        data.fit(tmp_path, train=[lost])


def test_a_model_refuses_an_index_that_another_built(data, model, tmp_path):
    data.fit(tmp_path, dense_weight=0)
    shutil.copytree(model / "index", tmp_path / "index")
    with pytest.raises(InputError, match="not built with the retriever there"):
        SYSTEM.load(tmp_path)


@pytest.mark.real_data
def test_korean_terms_do_as_well_as_bigrams_on_korquad(shared, tmp_path):
    from benchmarks.retriever_data import korquad

    korean = korquad(shared)
    build_index(korean.documents, tmp_path / "index")
    assert judged(tmp_path, korean.train)["ndcg@10"] > 95.7
