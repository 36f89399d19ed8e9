import json
import shutil
from random import Random

import pytest

from sitrep.documents import Claim, Document
from sitrep.errors import DamagedError, InputError
from sitrep.manifest import seal
from sitrep.options import overlaid
from sitrep.retriever.index import build_index
from sitrep.table import Table
from sitrep.training.job import Job
from sitrep.verifier.examples import of_claim, of_report
from sitrep.verifier.experiment import METHODS
from sitrep.verifier.problem import FactVerification
from sitrep.verifier.settings import PRESETS, VerifierSettings
from sitrep.verifier.system import VerifierSystem
from sitrep.verifier.verdict import Evidence, Fact
from sitrep.verifier.verifier import Verifier

UNITS = [a + b + "부대" for a in "솔달별늘샛은갈눈" for b in "내빛뫼울루람리슬"]
KINDS = ("전차", "트럭", "헬기", "자주포")
BRIEF = {"steps": 2, "checks": 1}
UNTRAINED = {"pairs": BRIEF, "graphs": BRIEF, "selector": {"schedule": BRIEF}}


def report(unit, place, kind, count):
    return f"{unit}는 {place}에서 대항군 {kind} {count}대를 관측함."


def world():
    """For each unit: a document, and the examples from claims about it and from its reports."""
    random = Random(0)
    for unit in UNITS:
        place, claims, reports, lines = random.choice(["강변", "고지", "숲속"]), [], [], []
        for kind in KINDS:
            count, other = random.sample(range(10, 99), 2)
            lines.append(report(unit, place, kind, count))
            for label, said in (("supported", count), ("refuted", other)):
                claim = report(unit, place, kind, said)
                claims += of_claim(Claim(claim, "", claim, label, unit, (lines[-1],)))
            table = table_of(unit, place, kind, count)
            reports += of_report(table, [lines[-1]], [])
        yield Document(unit, " ".join(lines)), claims, reports


def table_of(*cells):
    return Table.from_rows(
        [dict(zip(("부대", "지역", "종류", "수량"), cells, strict=True))], "관측"
    )


DOCUMENTS, CLAIMS, REPORTS = zip(*world(), strict=True)
TRUE, FALSE = (CLAIMS[-1][at].input.text for at in (0, 2))


def flat(*parts):
    return [example for part in parts for own in part for example in own]


def trained(folder, train, dev=(), job=None, documents=DOCUMENTS, **changes):
    system = VerifierSystem(VerifierSettings(**overlaid(PRESETS["tiny"], changes)))
    build_index(documents, folder / "index")
    return system, system.fit(train, dev, {"index": folder / "index"}, folder, job or Job())


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("verifier")
    trained(
        folder,
        flat(CLAIMS[:48], REPORTS[:48]),
        flat(CLAIMS[48:56], REPORTS[48:56]),
        pairs={"steps": 150},
        graphs={"steps": 30},
        selector={"schedule": {"steps": 40}, "most_claims": 40},
        reports={"schedule": {"steps": 100}},
    )
    return folder


@pytest.fixture(scope="module")
def verifier(folder):
    return Verifier.load(folder)


def test_it_beats_both_baselines_on_unseen_documents(folder):
    problem, test = FactVerification(), flat(CLAIMS[56:])
    inputs = [one.input for one in test]
    model = VerifierSystem(VerifierSettings()).load(folder)
    counts, trivial = (problem.count(test, f(inputs)) for f in (model.predict, problem.baseline))
    assert trivial["accuracy"][:, 0].mean() == 0.5
    assert counts["claim-only-accuracy"][:, 0].mean() < 0.65
    assert counts["accuracy"][:, 0].mean() > 0.85


def test_a_verdict_names_its_evidence_and_document(verifier):
    true, false = verifier.verify([TRUE, FALSE])
    assert (true.label, false.label) == ("supported", "refuted")
    assert true.evidence[0] == false.evidence[0] == Evidence(UNITS[-1], TRUE)
    assert 0.5 < true.confidence <= 1


def test_dev_picks_the_method_that_serves(verifier):
    tuning = verifier.card.claims.tuning
    assert set(tuning.accuracies) == {"xh", "dqn", "xh-dqn"}
    assert tuning.accuracies[tuning.method] == max(tuning.accuracies.values())


@pytest.mark.parametrize("claim", ["The moon is cheese.", "", "?!", "\ud800"])
def test_nothing_relevant_is_not_enough_info(verifier, claim):
    (verdict,) = verifier.verify([claim])
    assert (verdict.label, verdict.evidence) == ("not_enough_info", ())


def test_an_overlong_claim_is_not_judged_in_part(verifier):
    (verdict,) = verifier.verify([f"{TRUE} " * 50])
    assert (verdict.label, verdict.confidence) == ("not_enough_info", 0)
    assert "longer than" in verdict.note


def test_given_evidence_replaces_the_documents(verifier):
    claim = Claim(FALSE, evidence=(FALSE,))
    assert verifier.verify([claim])[0].label == "refuted"
    assert verifier.verify([claim], given=True)[0].label == "supported"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("7대", "8대"),
        ("대항군", "아군"),
        ("관측함", "관측하지 못함"),
        ("대를", "척을"),
        ("전차", "고개"),
    ],
)
def test_a_wrong_sentence_is_refuted_with_its_place_and_cells(verifier, old, new):
    cells = "새봄여단대", "고개", "전차", "7"
    true = report(*cells)
    text = f"{true} {true.replace(old, new)}"
    ((first, second),) = verifier.check_reports([table_of(*cells)], [text])
    assert (first.label, second.label) == ("supported", "refuted")
    assert text[first.start : first.end] == true and second.end == len(text)
    assert second.start <= second.doubted[0] < second.doubted[1] <= second.end
    assert Fact("수량", 0, "7") in first.facts and Fact("수량", 0, "7") in second.facts


def test_a_document_refutes_only_a_report_of_the_same_event(verifier):
    unit, place, kind, count = REPORTS[-1][0].input.table.rows[0]
    other = FALSE.split()[-2].removesuffix("대를")
    rows = [(unit, place, kind, count), (unit, place, kind, other), (unit, "고개", kind, other)]
    checks = verifier.check_reports([table_of(*r) for r in rows], [report(*r) for r in rows])
    assert [(own[0].label, [one.text for one in own[0].evidence][:1]) for own in checks] == [
        ("supported", [TRUE]),
        ("refuted", [TRUE]),
        ("supported", []),
    ]


def test_an_unlearned_type_is_not_guessed_at(verifier):
    table = Table.from_rows([{"a": "1"}], "기상")
    (check,), empty = verifier.check_reports([table, table], ["맑음.", " "])
    assert (check.label, check.confidence, empty) == ("not_enough_info", 0, [])
    assert "기상" in check.note


def test_with_only_logs_it_says_that_it_knows_no_claims(tmp_path, cli):
    trained(tmp_path, flat(REPORTS[:8]), documents=[], reports={"schedule": BRIEF})
    verifier = Verifier.load(tmp_path)
    assert verifier.report_types == ("관측",)
    assert "no claims" in verifier.verify([TRUE])[0].note
    (tmp_path / "claims.csv").write_text(f"claim_id,claim\n1,{TRUE}\n", "utf-8")
    code, _, errors = cli("verify", "claims.csv", "--model", tmp_path)
    assert code and "no claims" in errors


@pytest.mark.parametrize("method", ["dqn", "xh-dqn", "xh-1", "xh-ver2", "claim-only"])
def test_each_method_trains_on_claims_alone_with_no_dev(tmp_path, method):
    changes = overlaid(UNTRAINED, METHODS[method].changes)
    system, _ = trained(tmp_path, flat(CLAIMS[:2]), **changes)
    answers = system.load(tmp_path).predict([CLAIMS[0][0].input, REPORTS[0][0].input])
    claim, sentence = map(json.loads, answers)
    assert 0 < claim["confidence"] < 1 and ("evidence" in claim) == (method != "claim-only")
    assert (sentence["confidence"] == 0) == (method != "claim-only")


def test_training_goes_on_from_the_parent_and_keeps_to_its_time(tmp_path, folder):
    job = Job(minutes=0.002, parent=folder, checkpoint=tmp_path / "at.safetensors")
    _, outcome = trained(tmp_path, flat(CLAIMS[:4]), job=job, method="xh")
    assert outcome.ended_by == "time" and outcome.steps < 30
    assert [v.label for v in Verifier.load(tmp_path).verify([TRUE, FALSE])] == [
        "supported",
        "refuted",
    ]


def test_claims_with_no_evidence_anywhere_are_refused(tmp_path):
    with pytest.raises(InputError, match="had no evidence"):
        trained(tmp_path, of_claim(Claim("비가 온다.", label="supported")), documents=[])


def test_a_foreign_or_damaged_folder_is_refused(tmp_path, folder):
    with pytest.raises(InputError, match="holds no verifier"):
        Verifier.load(tmp_path)
    copy = shutil.copytree(folder, tmp_path / "copy")
    seal(copy, {})
    (copy / "dqn.safetensors").write_bytes(b"")
    with pytest.raises(DamagedError, match=r"dqn\.safetensors"):
        Verifier.load(copy)


def test_verify_prints_a_record_for_each_claim_and_names_bad_rows(cli, folder, tmp_path):
    rows = ["claim_id,claim,question,answer", f"a,{TRUE},,", "b,,무엇인가?,", f"c,,몇 대?,{FALSE}"]
    (tmp_path / "claims.csv").write_text("\n".join(rows), "cp949")
    code, output, errors = cli("verify", "claims.csv", "--model", folder, "--format", "jsonl")
    first, second = map(json.loads, output.splitlines())
    assert not code and "line 3" in errors
    assert (first["claim_id"], first["label"], second["claim_id"]) == ("a", "supported", "c")
    assert first["evidence"][0] == {"doc_id": UNITS[-1], "text": TRUE}
    assert f"{UNITS[-1]}: {TRUE}" in cli("verify", "claims.csv", "--model", folder)[1]


def test_verify_without_a_model_says_how_to_get_one(cli, tmp_path):
    (tmp_path / "claims.csv").write_text("claim_id,claim\n1,Rain fell.\n", "utf-8")
    code, output, errors = cli("verify", "claims.csv")
    assert code and not output and "No verifier has been released" in errors
