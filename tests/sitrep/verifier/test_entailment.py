import shutil

import pytest
import torch

from sitrep.artifacts.downloads import ENTAILMENT
from sitrep.data.documents import Claim, Document
from sitrep.interface.errors import InputError
from sitrep.search.index import build_index
from sitrep.text.entailment import Entailment
from sitrep.training.job import Job
from sitrep.verifier.evidence import Piece
from sitrep.verifier.examples import of_claim
from sitrep.verifier.fit import fit
from sitrep.verifier.premises import hypothesis, premises
from sitrep.verifier.settings import EntailmentSettings, VerifierSettings
from sitrep.verifier.statement import Statement
from sitrep.verifier.verifier import Verifier
from tests.checkpoints import entailment_model, published

NAMES = [a + b for a in ("al", "bor", "cen", "dul", "eg", "fen") for b in ("ta", "vik", "mo", "ri")]
DOCUMENTS = [Document(name, f"The bridge {name} carries 46 tons. It is red.") for name in NAMES]


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    build_index(DOCUMENTS, folder := tmp_path_factory.mktemp("index"))
    return folder


@pytest.fixture(scope="module")
def agreeable(tmp_path_factory):
    return str(entailment_model(tmp_path_factory.mktemp("agreeable")))


def untuned(model, index):
    return Verifier.untuned(VerifierSettings(entailment={"pretrained": str(model)}), index)


def examples(names, label, generator="people"):
    claims = (
        Claim(f"The bridge {n} is {word}.", "", n + word, label, n, ("It is red.",), generator)
        for n in names
        for word in ("blue", "green")
    )
    return [example for claim in claims for example in of_claim(claim)]


def trained(folder, model, index, label, generator="people"):
    settings = VerifierSettings(
        entailment={"pretrained": model, "fewest_dev_claims": 10},
        unanswerable=0,
        graphs={"steps": 20, "learning_rate": 0.02, "warmup_steps": 1, "checks": 1},
        selector={"schedule": {"steps": 2, "checks": 1}},
    )
    parts = (examples(names, label, generator) for names in (NAMES[:14], NAMES[14:]))
    outcome = fit(*parts, {"index": index}, folder, settings, Job())
    return Verifier.load(folder, index), outcome


def test_a_value_is_supported_only_where_the_evidence_gives_it(agreeable, index):
    said = ("46 tons", "about 50 tons", "48 tons", "46 tons since 1990")
    verdicts = untuned(agreeable, index).verify([f"The bridge alta carries {one}." for one in said])
    assert [one.label for one in verdicts] == [*["supported"] * 2, "refuted", "not_enough_info"]
    assert verdicts[3].note == "The evidence does not give 1990."
    assert {one.doc_id for verdict in verdicts for one in verdict.evidence} == {"alta"}


def test_a_guess_is_not_enough_info(tmp_path, index):
    verifier = untuned(entailment_model(tmp_path, (0.75, 0.15, 0.1)), index)
    (verdict,) = verifier.verify(["The bridge alta is red."])
    assert (verdict.label, verdict.leaning) == ("not_enough_info", "supported")
    assert verdict.note == "It leans to supported, by only 50%."


@pytest.mark.parametrize(
    ("claim", "label"),
    [
        ("어선이 경비정을 항구로 예인했다.", "not_enough_info"),
        ("어선을 경비정이 항구로 예인했다.", "supported"),
        ("어선은 경비정에게 예인되었다.", "supported"),
    ],
)
def test_swapped_roles_are_not_supported_whatever_the_model_says(agreeable, claim, label):
    asked = Claim(claim, evidence=("경비정이 어선을 항구로 예인했다.",))
    assert untuned(agreeable, None).verify([asked], given=True)[0].label == label


@pytest.mark.parametrize(
    ("evidence", "false", "true", "why"),
    [
        (
            "교량이 파괴된 것으로 추정된다.",
            "교량이 파괴되었다.",
            "교량이 파괴된 듯하다.",
            "estimate",
        ),
        ("중대는 철수할 예정이다.", "중대는 철수했다.", "중대는 철수할 것이다.", "plan"),
        ("교량을 폭파했다고 주장했다.", "교량을 폭파했다.", "폭파했다는 주장이 있다.", "word"),
        (
            "안개가 심하면 비행은 취소된다.",
            "비행이 취소되었다.",
            "비행은 취소될 수 있다.",
            "condition",
        ),
        ("It is due, and is expected to sail.", "It sailed.", "It may sail.", "plan"),
        ("적 전차가 파괴되었다.", "아군 전차가 파괴되었다.", "적군 전차가 파괴되었다.", "아군"),
        (
            "백마부대는 전차가 있다.",
            "맹호부대는 전차가 있다.",
            "백마부대는 장비가 있다.",
            "맹호부대",
        ),
        ("3월 5일 도착했다.", "3월 5일 이전에 도착했다.", "3월 5일에 도착했다.", "not before"),
        (
            "본부는 지대에서 받았다.",
            "지대는 본부로부터 받았다.",
            "본부는 지대로부터 받았다.",
            "roles",
        ),
    ],
)
def test_what_the_evidence_stops_short_of_is_not_supported(agreeable, evidence, false, true, why):
    claims = [Claim(text, evidence=(evidence,)) for text in (false, true)]
    doubted, passed = untuned(agreeable, None).verify(claims, given=True)
    assert (doubted.label, passed.label) == ("not_enough_info", "supported")
    assert why in doubted.note


def test_a_reservation_about_something_else_does_not_count(agreeable):
    evidence = ("중대는 어제 가평에서 철수했고, 다음 주에 새 진지로 이동할 예정이다.",)
    asked = Claim("중대는 철수했다.", evidence=evidence)
    assert untuned(agreeable, None).verify([asked], given=True)[0].label == "supported"


def test_a_claim_that_would_be_cut_is_not_judged(agreeable, index):
    (verdict,) = untuned(agreeable, index).verify(["The bridge alta is red. " * 20])
    assert (verdict.label, verdict.confidence) == ("not_enough_info", 0)


def test_a_model_with_other_labels_is_refused(tmp_path):
    published(tmp_path, kind="AutoModelForSequenceClassification")
    with pytest.raises(InputError, match="is no entailment model"):
        Entailment(tmp_path, 64)


def test_a_pair_reads_the_same_in_any_batch(tmp_path):
    names = dict(enumerate(["CONTRADICTION", "NEUTRAL", "ENTAILMENT"]))
    theirs = published(tmp_path, kind="AutoModelForSequenceClassification", id2label=names)
    model = Entailment(tmp_path, 64)
    short, long = model.tokens([("two ships", "ships"), ("two ships were seen " * 3, "seen?")])
    logits = theirs(torch.tensor([short.ids]), token_type_ids=torch.tensor([short.types])).logits
    torch.testing.assert_close(model.odds([long, short])[1], logits.softmax(-1)[0, [2, 0, 1]])


def test_near_sentences_are_read_alone_and_the_nearest_documents_in_their_order():
    pieces = [
        Piece("a", "Bridge", "Third.", 0.8, place=2),
        Piece("b", "", "Near.", 0.7),
        Piece("a", "Bridge", "First.", 0.3, place=0),
        Piece("c", "", "Far.", 0.2),
        Piece("a", "Bridge", "Second.", 0.1, place=1),
    ]
    read = premises(pieces, EntailmentSettings(sentences=2))
    assert [one.text for one in read] == ["Bridge: Third.", "Near.", "Bridge: First. Third."]
    assert read[0].weight == read[2].weight > read[1].weight


@pytest.mark.parametrize(
    ("question", "text", "read"),
    [
        ("", "교량은 1999년에 열렸는가?", "교량은 1999년에 열렸다."),
        ("", "전차가 교량을 건너나요?", "전차가 교량을 건넌다."),
        ("", "교량에 난간이 있습니까?", "교량에 난간이 있다."),
        ("", "교량은 누가 지었는가?", "교량은 누가 지었는가?"),
        ("", "Is it red?", "Is it red?"),
        ("교량의 길이는?", "120m이다.", "교량의 길이는? 120m이다."),
        ("교량의 길이는 130m인가?", "아니요. 교량의 길이는 120m이다.", "교량의 길이는 120m이다."),
    ],
)
def test_the_model_reads_a_plain_statement(question, text, read):
    assert hypothesis(Statement(text, question)) == read


def test_generated_claims_train_nothing_on_top_and_the_release_stands_alone(tmp_path, index):
    model = entailment_model(tmp_path / "hub")
    verifier, outcome = trained(tmp_path / "release", str(model), index, "refuted", "rules")
    shutil.rmtree(model)
    assert outcome.steps == 0 and "as it comes" in outcome.notes[0]
    assert verifier.verify(["The bridge alta is blue."])[0].label == "supported"


@pytest.mark.parametrize("label", ["supported", "refuted"])
def test_what_is_trained_on_top_serves_only_if_it_beats_the_model(
    tmp_path, agreeable, index, label
):
    verifier, _ = trained(tmp_path, agreeable, index, label)
    tuning = verifier.card.claims.tuning
    assert set(tuning.accuracies) == {"entailment", "xh", "dqn", "xh-dqn"}
    assert (tuning.method == "entailment") == (label == "supported")
    assert verifier.verify(["The bridge alta is black."])[0].label == label


@pytest.mark.real_data
def test_the_presets_model_judges_korean_claims_with_no_training(tmp_path):
    text = "솔내교의 통과 하중은 46톤이다. 공병대는 솔내교의 보수를 끝냈다."
    build_index([Document("교량", text), Document("기상", "내일은 비가 온다.")], tmp_path)
    expected = {
        "솔내교는 46톤까지 견딘다.": "supported",
        "솔내교의 통과 하중은 48톤이다.": "refuted",
        "공병대는 솔내교의 보수를 끝내지 못했다.": "refuted",
        "솔내교 아래에는 잉어가 많이 산다.": "not_enough_info",
    }
    verdicts = untuned(ENTAILMENT, tmp_path).verify(list(expected))
    assert [one.label for one in verdicts] == list(expected.values())
