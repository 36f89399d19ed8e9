"""Folders, settings and calls from when the verifier learned to check reports itself.

`verifier-with-reports.tar.xz` was stored by that version, with its verdicts. Never make it again.
"""

import json
import shutil
from pathlib import Path
from unicodedata import normalize

import pytest

from sitrep.checker.checker import Checker
from sitrep.data.table import Table
from sitrep.training.systems import entry
from sitrep.verifier.settings import VerifierSettings
from sitrep.verifier.statement import Statement
from sitrep.verifier.verdict import Fact
from sitrep.verifier.verifier import Verifier

ARCHIVE = Path(__file__).parents[2] / "stored" / "verifier-with-reports.tar.xz"
TABLE = Table.from_rows(
    [{"부대": "1대대", "손실": "1200"}, {"부대": "7대대", "손실": "25"}], "피해"
)
TRUE, FALSE = "1대대 손실은 1,200명임.", "7대대 손실은 3명임."


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    folder = tmp_path_factory.mktemp("stored")
    shutil.unpack_archive(ARCHIVE, folder)
    return folder


@pytest.fixture(scope="module", params=["both", "reports"])
def verifier(stored, request):
    return Verifier.load(stored / request.param)


def test_a_stored_verifier_judges_claims_as_it_did(stored):
    before = json.loads((stored / "verdicts.json").read_text("utf-8"))
    verifier = Verifier.load(stored / "both")
    assert verifier.judges_claims and verifier.report_types == ("관측",)
    for old, new in zip(before.values(), verifier.verify(list(before)), strict=True):
        assert (new.label, list(map(vars, new.evidence))) == (old["label"], old["evidence"])
        assert new.confidence == pytest.approx(old["confidence"], abs=0.02)


def test_one_that_learned_only_reports_says_that_it_knows_no_claims(stored, tmp_path, cli):
    model = entry("verifier").system(VerifierSettings()).load(stored / "reports")
    assert not model.verifier.judges_claims and model.verifier.report_types == ("관측",)
    assert "no claims" in model.verifier.verify([TRUE])[0].note
    assert json.loads(model.predict([Statement(TRUE)])[0])["label"] == "not_enough_info"
    assert model.verifier.weigh([TABLE], [Checker().check("맑음.", TABLE)]) == [()]
    (tmp_path / "claims.csv").write_text("claim_id,claim\n1,Rain fell.\n", "utf-8")
    code, _, errors = cli("verify", "claims.csv", "--model", stored / "reports")
    assert code and "no claims" in errors


def test_settings_for_reports_are_accepted_and_ignored():
    assert VerifierSettings(reports={"error_rate": 0.3}) == VerifierSettings()
    assert "reports" not in VerifierSettings().model_dump()
    with pytest.raises(ValueError, match="report"):
        VerifierSettings(report={})


@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_each_sentence_gets_the_checkers_verdict_with_its_place_and_cells(verifier, form):
    sentences = [normalize(form, one) for one in (TRUE, FALSE, "날씨는 맑음.")]
    text = " ".join(sentences)
    (true, false, untold), empty = verifier.check_reports([TABLE, TABLE], [text, " "])
    assert [text[one.start : one.end] for one in (true, false, untold)] == sentences
    assert (true.label, false.label, untold.label) == ("supported", "refuted", "not_enough_info")
    assert true.facts == (Fact("부대", 0, "1대대"), Fact("손실", 0, "1200"))
    assert text[slice(*false.doubted)] == "3" and "25" in false.note
    assert (untold.confidence, empty) == (0, [])


def test_a_sentence_is_not_supported_while_part_of_it_is_unchecked(verifier):
    texts = [TRUE, FALSE, "1대대는 안개 때문에 손실 1,200명이 발생함.", ""]
    checks = verifier.check_sentences([(TABLE, text) for text in texts])
    assert [one.label for one in checks] == ["supported", "refuted", *["not_enough_info"] * 2]
    assert [(one.start, one.end) for one in checks] == [(0, len(text)) for text in texts]
