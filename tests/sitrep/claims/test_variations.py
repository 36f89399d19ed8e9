from collections import Counter

import pytest
import torch

from sitrep.artifacts.downloads import ENTAILMENT
from sitrep.claims.generate import generate_claims, generator_id
from sitrep.claims.rewording import EnglishRewording, KoreanRewording
from sitrep.claims.settings import ClaimSettings
from sitrep.data.documents import Document
from sitrep.language_model import LanguageModelSettings
from sitrep.text.analyser import KiwiAnalyser
from tests.chat_server import chat_server
from tests.checkpoints import entailment_model

KOREAN, ENGLISH = KoreanRewording(KiwiAnalyser()), EnglishRewording()
REPORT = Document("보고", "수색대가 정찰조를 포위했다. 공병대는 교량을 보수했다.")
RULES = LanguageModelSettings()


@pytest.fixture(scope="module")
def agreeable(tmp_path_factory):
    return str(entailment_model(tmp_path_factory.mktemp("agreeable")))


def varied(documents, entailment, cache, model=RULES, **changes):
    made = generate_claims(
        documents, ClaimSettings(**changes), model, cache, KiwiAnalyser(), entailment
    )
    reasons = sum(map(Counter, made.rejections.values()), Counter())
    return [claim for claim in made.claims if not claim.question], reasons, made


@pytest.mark.parametrize(
    ("rewording", "clause", "wordings"),
    [
        (KOREAN, "적 수색대가 우리 초소를 공격했다.", ["우리 초소를 적 수색대가 공격했다."]),
        (KOREAN, "대대는 적이 버린 진지를 점령했다.", []),
        (KOREAN, "부대는 명령에 따라 철수했다.", []),
        (KOREAN, "물이 얼음이 되었다.", []),
        (ENGLISH, "In 1987, the bridge opened.", ["The bridge opened in 1987."]),
        (ENGLISH, "Norwick bought it on Monday.", ["On Monday, Norwick bought it."]),
        (ENGLISH, "It sank when the dam broke in 1958.", []),
    ],
)
def test_a_phrase_moves_only_among_those_of_its_own_verb(rewording, clause, wordings):
    assert rewording.reordered(clause) == wordings


def test_a_model_that_agrees_with_everything_lets_no_variation_through(agreeable, tmp_path):
    claims, reasons, _ = varied([REPORT], agreeable, tmp_path, variations=2)
    assert claims == []
    kinds = ("swapped_roles", "changed_noun", "changed_verb")
    assert all(reasons[f"{kind}_disputed"] for kind in kinds), reasons
    assert reasons["paraphrase_unpaired"] == 2


def test_only_so_many_documents_are_varied_in_a_run(agreeable, tmp_path):
    documents = [Document(str(n), REPORT.text) for n in range(5)]
    assert varied(documents, agreeable, tmp_path, varied_documents=2)[1]["paraphrase_unpaired"] == 2
    assert "paraphrase_unpaired" not in varied(documents, None, tmp_path)[1]
    assert generator_id(ClaimSettings(), RULES) != generator_id(ClaimSettings(), RULES, agreeable)


def test_a_language_model_proposes_variations_and_a_spent_budget_loses_none(
    agreeable, tmp_path, monkeypatch
):
    def model(prompt):
        return (
            "교량을 고친 것은 공병대이다." if next(turn) % 4 == 0 else "공병대는 교량을 폭파했다."
        )

    def odds(self, pairs):
        return torch.eye(3)[[0] + [1] * (len(pairs) - 1)]

    monkeypatch.setattr("sitrep.text.entailment.Entailment.odds", odds)
    turn, documents = iter(range(-1, 99)), [Document("d", "공병대는 교량을 보수했다.")]
    with chat_server(model) as server:
        poor = server.settings(max_requests=3, concurrency=1)
        assert varied(documents, agreeable, tmp_path, poor)[2].unfinished == ("d",)
        claims, _, _ = varied(documents, agreeable, tmp_path, server.settings(concurrency=1))
    assert [(claim.label, claim.text, claim.generator) for claim in claims] == [
        ("supported", "교량을 고친 것은 공병대이다.", "mock, varied"),
        ("refuted", "공병대는 교량을 폭파했다.", "mock, varied"),
    ]
    assert len(server.requests) == 5


@pytest.mark.real_data
def test_the_presets_model_keeps_a_true_and_a_false_claim_of_each_sentence(tmp_path):
    claims, _, _ = varied([REPORT], ENTAILMENT, tmp_path, variations=2)
    true = sorted(claim.text.partition("했")[0] for claim in claims if claim.label == "supported")
    assert true == ["교량을 공병대는 보수", "정찰조를 수색대가 포위"]
    assert Counter(claim.label for claim in claims) == {"supported": 2, "refuted": 2}
