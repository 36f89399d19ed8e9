import shutil
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sitrep.data.documents import Document
from sitrep.interface.errors import DamagedError, InputError
from sitrep.search.card import checksums
from sitrep.search.index import Index, IndexReport, build_index
from sitrep.search.passages import PASSAGE_BYTES, passage_spans
from sitrep.search.towers import Tower
from sitrep.search.vectors import VectorIndex

FEW = [
    Document("tank", "적이 전차 1,200대를 철원에 배치했다.", "기갑 동향"),
    Document("3", "제3대대는 K-21을 운용한다."),
    Document("4", "제4대대는 K-9 21문과 소총 3정을 운용한다."),
    Document("ship", "Two frigates were patrolling the strait."),
    Document("blank", "", "빈 보고서"),
]


def index_of(documents, folder, *more):
    build_index(documents, folder, *more)
    return Index.load(folder)


@given(
    st.lists(
        st.sampled_from(["했다. ", "It ran. ", "\n", " ", "가" * 90, "word " * 30]), max_size=60
    )
)
def test_passages_hold_all_the_text_in_order_and_none_is_too_long(pieces):
    text = "".join(pieces)
    passages = [text[start:end] for start, end in passage_spans(text)]
    assert "".join("".join(passages).split()) == "".join(text.split())
    assert max(len(passage.encode()) for passage in passages) <= PASSAGE_BYTES


@pytest.mark.parametrize(
    ("query", "doc_id"),
    [
        ("철원의 전차는", "tank"),
        ("적은", "tank"),
        ("1200", "tank"),
        ("기갑동향", "tank"),
        ("3대대", "3"),
        ("ｋ21", "3"),
        ("FRIGATE patrols", "ship"),
        ("보고서", "blank"),
    ],
)
def test_bm25_sees_past_particles_spacing_and_spelling(query, doc_id, tmp_path):
    assert index_of(FEW, tmp_path).search([query], 1)[0][0].doc_id == doc_id


def test_a_hit_is_a_document_with_its_best_passage(tmp_path):
    long = Document(
        "long", "날씨는 맑았다. " * 200 + "교량은 새벽에 무너졌다. " + "비가 왔다. " * 200
    )
    index = index_of([*FEW, long], tmp_path)
    (hit,) = index.search(["교량 새벽"], 5)[0]
    assert "교량은 새벽에 무너졌다." in hit.passage
    assert hit.passage == index.document("long").text[hit.start : hit.end] != long.text


def test_relevance_tells_when_nothing_bears_on_the_query(data, model):
    queries = [data.examples[0].input, "된장찌개에는 두부를 얼마나 넣는가?", "", "?!"]
    found, unrelated, *nothing = Index.load(model).search(queries, 3)
    assert found[0].relevance > 0.4 > 0.2 > max(hit.relevance for hit in unrelated)
    assert [hit.score for hit in found] == sorted((hit.score for hit in found), reverse=True)
    assert nothing == [[], []]


@pytest.mark.parametrize("documents", [[], [Document("empty", "")]])
def test_an_empty_collection_finds_nothing(documents, model, tmp_path):
    assert index_of(documents, tmp_path / "bm25").search(["전차"]) == [[]]
    hits = index_of(documents, tmp_path / "fused", model, model / "index").search(["전차"])[0]
    assert not any(hit.relevance for hit in hits)


def test_only_new_and_changed_passages_are_encoded(data, model, tmp_path, monkeypatch):
    earlier = tmp_path / "earlier"
    build_index([*data.documents, *FEW[:3]], earlier, model)
    before, encoded, encode = checksums(earlier), [], Tower.encode
    now = [FEW[3], replace(FEW[0], text="적이 철수했다."), *data.documents, FEW[1]]
    with monkeypatch.context() as patch:
        patch.setattr(
            Tower, "encode", lambda self, texts: encoded.extend(texts) or encode(self, texts)
        )
        report = build_index(now, tmp_path / "updated", model, earlier)
    assert encoded == [FEW[3].text, "기갑 동향\n적이 철수했다."]
    assert report == IndexReport(len(now), report.passages, 2, report.passages - 2, 2)
    assert checksums(earlier) == before
    shutil.rmtree(earlier)
    queries = [example.input for example in data.examples[:20]] + [FEW[2].text]
    updated, fresh = (
        [{hit.doc_id: hit.score for hit in hits} for hits in index.search(queries, 99, "dense")]
        for index in (Index.load(tmp_path / "updated"), index_of(now, tmp_path / "fresh", model))
    )
    assert updated == [pytest.approx(scores, abs=0.02) for scores in fresh]


def test_vectors_never_meet_another_encoder(data, model, tmp_path):
    other = tmp_path / "other"
    data.fit(other, dense_weight=0.3)
    report = build_index(data.documents, other / "index", other, earlier=model / "index")
    assert (report.encoded, report.reused) == (report.passages, 0)
    swapped = shutil.copytree(model, tmp_path / "swapped")
    for folder in (swapped, swapped / "index/dense"):
        shutil.copytree(other / "question", folder / "question", dirs_exist_ok=True)
    with pytest.raises(DamagedError, match="another encoder"):
        Index.load(swapped)
    with pytest.raises(DamagedError, match="not the one that was trained"):
        build_index(FEW, tmp_path / "new", swapped)


def test_a_damaged_index_is_refused_and_not_reused(data, model, tmp_path):
    damaged = shutil.copytree(model / "index", tmp_path / "damaged")
    (damaged / "dense/vectors.faiss").write_bytes(b"")
    with pytest.raises(DamagedError, match=r"vectors\.faiss differs"):
        Index.load(damaged)
    assert build_index(data.documents, tmp_path / "new", model, damaged).reused == 0


def test_mistakes_are_named(tmp_path):
    with pytest.raises(InputError, match="holds no index"):
        Index.load(tmp_path)
    with pytest.raises(InputError, match="holds no retriever"):
        build_index(FEW, tmp_path, tmp_path)
    with pytest.raises(InputError, match="2 documents have the doc_id tank"):
        build_index([*FEW, FEW[0]], tmp_path)
    with pytest.raises(InputError, match="no encoder"):
        index_of(FEW, tmp_path).search(["전차"], method="dense")
    with pytest.raises(InputError, match="not empty"):
        build_index(FEW, tmp_path)


def test_a_large_index_turns_to_ivf_and_can_still_be_updated_and_regrown(tmp_path):
    random = np.random.default_rng(0)
    vectors = random.normal(size=(50, 16))[random.integers(50, size=9000)]
    vectors = (vectors + 0.5 * random.normal(size=vectors.shape)).astype(np.float32)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    keys, queries = random.permutation(9000) << 40, vectors[-50:]

    def recall(index, held):
        exact = keys[held][np.argsort(-queries @ vectors[held].T)[:, :10]]
        return np.mean([*map(np.isin, index.search(queries, 10)[1], exact)])

    index = VectorIndex.empty(16)
    index.add(keys[:3000], vectors[:3000])
    index.arrange(ivf_from=3001)
    assert index.is_flat
    index.arrange(ivf_from=3000)
    assert not index.is_flat
    assert recall(index, slice(3000)) >= 0.95
    for held, gone, new in (
        (slice(500, 8000), slice(500), slice(3000, 8000)),
        (slice(900, 9000), slice(900), slice(8000, 9000)),
    ):
        index.save(tmp_path / "벡터")
        index = VectorIndex.load(tmp_path / "벡터")
        index.remove(keys[gone])
        index.add(keys[new], vectors[new])
        index.arrange(ivf_from=3000)
        assert recall(index, held) >= 0.95
