import csv
import re
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sitrep.claims.generate import generate_claims
from sitrep.claims.korean import Korean
from sitrep.claims.settings import ClaimSettings
from sitrep.claims.topics import near_numbers
from sitrep.data.documents import Document
from sitrep.language_model import LanguageModelSettings
from sitrep.simulator.documents import simulate_documents
from sitrep.text.analyser import KiwiAnalyser


def generated(documents, **changes):
    settings, unused = ClaimSettings(**changes), Path("no cache")
    return generate_claims(documents, settings, LanguageModelSettings(), unused, KiwiAnalyser())


def claims_of(text, **changes):
    return generated([Document("d", text)], **changes).claims


@pytest.fixture(scope="module")
def documents(tmp_path_factory):
    path = simulate_documents(tmp_path_factory.mktemp("inbox"), 150)[0]
    return [Document(**row) for row in csv.DictReader(path.read_text("utf-8").splitlines())]


@pytest.mark.parametrize(
    ("sentence", "question"),
    [
        ("정찰조는 적 전차 12대를 발견했다.", "정찰조는 적 전차 몇 대를 발견했는가?"),
        ("차량의 최고 속도는 65km이다.", "차량의 최고 속도는 몇 km인가?"),
        ("훈련은 모두 14일 걸립니다.", "훈련은 모두 며칠 걸립니까?"),
        ("아군 장갑차 4대가 파손됨.", "아군 장갑차 몇 대가 파손되는가?"),
        ("부대는 새벽에 출발했고, 적 보병 30명을 만났다.", "적 보병 몇 명을 만났는가?"),
        ("The patrol (Team B) saw 12 tanks.", "The patrol saw how many tanks?"),
        ("The bridge opened in 1987.", "The bridge opened in what year?"),
    ],
)
def test_the_question_asks_for_the_one_value_that_a_false_answer_changes(sentence, question):
    (true,), (false,) = (claims_of(sentence, false_share=share) for share in (0, 1))
    assert (true.label, false.label) == ("supported", "refuted")
    assert true.question == false.question == question
    assert true.evidence == false.evidence == (sentence,)
    assert re.sub(r"\d", "0", true.text) == re.sub(r"\d", "0", false.text)
    assert re.search(r"\d+", true.text)[0] in sentence
    assert re.search(r"\d+", false.text)[0] not in sentence


@pytest.mark.parametrize(
    ("statement", "question"),
    [
        ("길이 높다.", "길이 높은가?"),
        ("배를 만든다.", "배를 만드는가?"),
        ("평가를 받는다.", "평가를 받는가?"),
        ("무기는 전차다.", "무기는 전차인가?"),
        ("적이 도착했음.", "적이 도착했는가?"),
        ("도하가 가능하다.", "도하가 가능한가?"),
    ],
)
def test_korean_statements_become_questions(statement, question):
    assert Korean(KiwiAnalyser()).question(statement, polar=True) == question


def test_a_name_is_swapped_for_another_of_its_kind_with_the_right_particle():
    text = "첫날에는 K-21이 선두에 섰다. 이튿날 후미는 T-72가 맡았다."
    answers = " ".join(claim.text for claim in claims_of(text, false_share=1))
    assert "첫날에는 T-72가 선두에" in answers
    assert "후미는 K-21이 맡았" in answers


@pytest.mark.parametrize(
    "sentence",
    [
        "적 병력은 100명 이상으로 보인다.",
        "적 병력은 약 120명으로 보인다.",
        "전차 3대는 발견되지 않았다.",
        "사거리는 대개 3~5km에 이른다.",
        "More than 120 soldiers took part.",
        "The unit did not lose 12 trucks.",
    ],
)
def test_a_value_that_another_would_not_contradict_is_left_alone(sentence):
    made = generated([Document("d", sentence)])
    assert (made.claims, made.rejections) == ((), {"d": {"no_topic": 1}})


def test_a_false_answer_is_not_true_of_another_sentence():
    text = "소대는 표적 3개를 맞혔다. 소대는 표적 4개를 맞혔다."
    for seed in range(20):
        for claim in claims_of(text, false_share=1, seed=seed):
            assert not re.search("[34]개", claim.text)


def test_yes_and_no_stand_before_true_and_false_answers_alike():
    made = [claims_of("적은 고지의 북쪽에서 왔다.", seed=seed)[0] for seed in range(30)]
    assert len({(claim.text.split(".")[0], claim.label) for claim in made}) == 4
    assert all(("북쪽" in claim.text) == (claim.label == "supported") for claim in made)


def test_claims_stay_the_same_when_other_documents_arrive(documents):
    alone, among = generated(documents[5:6]).claims, generated(documents[9::-1]).claims
    assert alone
    assert alone == tuple(claim for claim in among if claim.doc_id == documents[5].doc_id)
    assert len({claim.claim_id for claim in among}) == len(among)


def test_the_set_share_is_false_and_the_claim_alone_does_not_tell(documents):
    from sklearn.feature_extraction.text import CountVectorizer
    from sklearn.linear_model import LogisticRegression

    quarter = generated(documents[:40], false_share=0.25).claims
    assert Counter(c.label for c in quarter)["refuted"] / len(quarter) == pytest.approx(
        0.25, abs=0.04
    )
    claims = generated(documents).claims
    texts = CountVectorizer().fit_transform(f"{c.question} {c.text}" for c in claims)
    labels, half = [claim.label for claim in claims], len(claims) // 2
    model = LogisticRegression().fit(texts[:half], labels[:half])
    assert model.score(texts[half:], labels[half:]) < 0.6


@given(st.integers(0, 10**7), st.sampled_from(["{}", "{:,}", "{}.5", "0.0{}"]))
def test_a_wrong_number_differs_and_looks_like_the_right_one(value, form):
    text = form.format(value)
    for other in near_numbers(text):
        assert other != text
        assert re.sub(r"\d", "0", other) == re.sub(r"\d", "0", text)
        assert len(other.rstrip("0,")) == len(text.rstrip("0,"))


@given(
    st.lists(
        st.sampled_from([*"다함음이고며.,()? \n\0", " 3", "1,200 ", " 북쪽", " in Rome ", "년"]),
        max_size=40,
    )
)
def test_any_text_gives_claims_or_counted_rejections(pieces):
    made = generated([Document("d", "".join(pieces), "제목")])
    assert made.claims or made.rejections["d"]
    assert all(claim.evidence[0] in "".join(pieces) for claim in made.claims)
