import shutil

import pytest

from sitrep.artifacts.downloads import RERANKER
from sitrep.artifacts.pretrained import locate
from sitrep.data.documents import Document
from sitrep.interface.errors import InputError
from sitrep.search.index import Index, build_index
from sitrep.text.reranker import Reranker
from sitrep.text.tfidf import TfIdf
from sitrep.verifier.evidence import Finder
from sitrep.verifier.settings import EvidenceSettings
from sitrep.verifier.statement import Statement
from tests.checkpoints import published, reranker_model

QUERY = "two ships were seen"
ALIKE = [Document(name, f"Two ships were seen at {name}.") for name in ("mu", "ka", "ne", "lo")]
FAR = Document("far", "Ships need fuel, and a crew that has been trained for a long time.")


@pytest.fixture(scope="module")
def reranked(tmp_path_factory):
    """An index whose reranker's own folder is gone, and the doc_ids in that model's order."""
    source = reranker_model(tmp_path_factory.mktemp("model"))
    scores = Reranker(source).scores([(QUERY, one.text) for one in ALIKE])
    build_index([*ALIKE, FAR], folder := tmp_path_factory.mktemp("index"), reranker=source)
    shutil.rmtree(source)
    order = sorted(zip(scores, (one.doc_id for one in ALIKE), strict=True), reverse=True)
    return Index.load(folder), [doc_id for _, doc_id in order]


def test_the_reranker_orders_near_rivals_and_leaves_the_rest(reranked):
    index, order = reranked
    (hits,), (plain,) = index.search([QUERY]), index.search([QUERY], rerank=False)
    assert [hit.doc_id for hit in hits] == [*order, "far"] != [hit.doc_id for hit in plain]
    assert [hit.score for hit in hits] == [hit.score for hit in plain]
    assert index.search([QUERY], top=1) == [hits[:1]]


def test_bm25_is_scored_without_the_reranker(reranked):
    index, order = reranked
    (rankings,), (by_words,) = index.rankings([QUERY]), index.search([QUERY], method="bm25")
    assert rankings["fused"][:4] == order
    assert rankings["bm25"] == [hit.doc_id for hit in by_words] != rankings["fused"]


def test_the_verifier_takes_its_evidence_in_the_rerankers_order(reranked):
    index, order = reranked
    finder = Finder(index, TfIdf(0, {}), EvidenceSettings(reranked=10))
    found, nothing = finder.find([Statement(QUERY), Statement("xyz")])
    assert ([piece.doc_id for piece in found], nothing) == (order, [])


def test_a_classifier_with_several_outputs_is_no_reranker(tmp_path):
    published(tmp_path, kind="AutoModelForSequenceClassification")
    with pytest.raises(InputError, match="is no reranker"):
        Reranker(tmp_path)


@pytest.mark.real_data
def test_the_presets_reranker_finds_an_answer_that_shares_fewer_words(tmp_path):
    documents = [
        Document("answer", "솔내교는 무게가 46톤인 차량까지 견딜 수 있도록 지어진 다리이다."),
        Document("echo", "솔내교 식당은 고기를 무게로 판다."),
    ]
    build_index(documents, tmp_path, reranker=locate(RERANKER))
    index, asked = Index.load(tmp_path), ["솔내교가 버티는 무게는 얼마인가?"]
    assert index.search(asked, method="bm25")[0][0].doc_id == "echo"
    assert index.search(asked)[0][0].doc_id == "answer"
