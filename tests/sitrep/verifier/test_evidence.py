import numpy as np
import pytest

from sitrep.data.documents import Claim, Document
from sitrep.data.table import Table
from sitrep.search.index import Index, build_index
from sitrep.text.tfidf import TfIdf
from sitrep.verifier.calibration import Calibration
from sitrep.verifier.documents import is_same_event
from sitrep.verifier.evidence import Finder, best
from sitrep.verifier.examples import of_claim
from sitrep.verifier.problem import FactVerification
from sitrep.verifier.settings import PRESETS, EvidenceSettings, VerifierSettings
from sitrep.verifier.statement import Answer, Statement

SENTENCES = ["Ants dig.", "Bees hum.", "Cats nap.", "Dogs bark.", "Eels swim.", "Foxes hide."]


@pytest.fixture(scope="module")
def find(tmp_path_factory):
    folder = tmp_path_factory.mktemp("index")
    build_index([Document("a", " ".join(SENTENCES)), Document("b", "Rain fell.")], folder)

    def find(statement, count=1, **settings):
        finder = Finder(Index.load(folder), TfIdf.learn(SENTENCES), EvidenceSettings(**settings))
        pieces = finder.pieces(statement, *finder.retrieve([statement]))
        return [piece.text for piece in best(pieces, count)]

    return find


def test_ver1_surrounds_the_best_sentence_and_ver2_ranks_runs_of_three(find):
    claim = Statement("Dogs bark and foxes sleep.")
    assert find(claim) == ["Dogs bark."]
    assert find(claim, unit="ver1") == ["Cats nap. Dogs bark. Eels swim."]
    assert find(claim, unit="ver2") == ["Dogs bark. Eels swim. Foxes hide."]


def test_given_evidence_is_kept_however_unlike_the_claim(find):
    claim = Statement("Dogs bark.", doc_id="a", evidence=("Ants dig.",))
    assert find(claim) == ["Ants dig."]
    assert find(claim, 2) == ["Dogs bark.", "Ants dig."]
    assert find(claim, unit="ver1") == ["Ants dig. Bees hum."]


def test_a_claim_that_shares_no_term_has_no_evidence(find):
    assert find(Statement("호위함이 출항했다.")) == []


def test_slices_keep_authors_and_kinds_of_evidence_apart():
    made = of_claim(Claim("x", label="refuted", evidence=("y",), generator="rules"))
    assert {one.slice: one.input.evidence for one in made} == {
        "generated/retrieved": (),
        "generated/given": ("y",),
    }
    assert len({FactVerification().describe(one.input) for one in made}) == 2
    assert [one.slice for one in of_claim(Claim("x", label="refuted"))] == ["people/retrieved"]
    assert of_claim(Claim("x")) == []


def scores(claims, answers):
    problem = FactVerification()
    counts = problem.count([of_claim(c)[0] for c in claims], [one.dumps() for one in answers])
    return {m.name: round(m.formula(counts[m.name].sum(0))) for m in problem.metrics}


def test_fever_wants_the_label_and_all_the_evidence():
    claims = [Claim("x", label="supported", evidence=("Ants dig.", "Bees hum."))] * 2
    said = [("Ants dig. Bees  hum.",), ("Ants dig.", "Cats nap.", "Dogs bark.")]
    got = scores(claims, [Answer("supported", evidence, claim_only="refuted") for evidence in said])
    assert (got["accuracy"], got["claim-only-accuracy"], got["fever"]) == (100, 0, 50)
    assert (got["evidence-precision"], got["evidence-recall"], got["evidence-f1"]) == (50, 75, 60)


def test_a_metric_with_nothing_to_count_is_not_perfect():
    got = scores([Claim("x", label="supported")], [Answer("supported", ("Ants dig.",))])
    assert got["evidence-precision"] == got["evidence-f1"] == got["refuted-recall"] == 0


def test_calibration_undoes_overconfidence():
    random = np.random.default_rng(0)
    honest = random.normal(size=(3000, 3))
    labels = (honest + random.gumbel(size=honest.shape)).argmax(1)
    boastful = 4 * honest + [2, 0, 0]
    calibrated = Calibration.learn(boastful, labels)(boastful)
    assert np.abs(calibrated - Calibration()(honest)).mean() < 0.02


def test_naming_a_pretrained_encoder_lowers_the_rates():
    scratch = VerifierSettings(**PRESETS["cpu"], pairs={"steps": 5})
    tuned = VerifierSettings(encoder={"pretrained": "some/model"}, pairs={"steps": 5})
    assert scratch.encoder.pretrained is None and scratch.pairs.optimizer == "muon"
    assert (tuned.pairs.optimizer, tuned.pairs.learning_rate, tuned.pairs.steps) == (
        "adamw",
        1e-4,
        5,
    )
    assert VerifierSettings(**tuned.model_dump()) == tuned


@pytest.mark.parametrize(
    ("document", "same"),
    [
        ("1대대는 07시 30분에 고개에서 전차 9대를 관측함.", True),
        ("1대대는 0915에 고개에서 전차 7대를 관측함.", False),
        ("1대대는 고개에서 전차 9대를 관측함.", False),
        ("11대대는 0730에 고개에서 전차 7대를 관측함.", False),
    ],
)
def test_another_time_or_unit_is_another_event(document, same):
    cells = {"부대": "1대대", "지역": "고개", "종류": "전차", "수량": "7"}
    table = Table.from_rows([cells | {"시각": "0730"}])
    assert is_same_event(document, table, list(cells.values())) == same
