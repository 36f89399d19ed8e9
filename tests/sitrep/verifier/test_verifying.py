import json
import shutil
from dataclasses import replace
from random import Random

import pytest

from sitrep.artifacts.manifest import seal
from sitrep.checker.checker import Checker
from sitrep.data.documents import Claim, Document
from sitrep.data.table import Table
from sitrep.interface.errors import DamagedError, InputError
from sitrep.interface.options import overlaid
from sitrep.search.index import build_index
from sitrep.training.job import Job
from sitrep.training.systems import entry
from sitrep.verifier.claims import ClaimChecker
from sitrep.verifier.evidence import Finder
from sitrep.verifier.examples import of_claim
from sitrep.verifier.experiment import METHODS
from sitrep.verifier.problem import FactVerification
from sitrep.verifier.settings import PRESETS, VerifierSettings
from sitrep.verifier.verdict import Evidence, Verdict
from sitrep.verifier.verifier import Verifier

UNITS = [a + b + "부대" for a in "솔달별늘샛은갈눈" for b in "내빛뫼울루람리슬"]
KINDS = ("전차", "트럭", "헬기", "자주포")
BRIEF = {"steps": 2, "checks": 1}
UNTRAINED = {"pairs": BRIEF, "graphs": BRIEF, "selector": {"schedule": BRIEF}}


def report(unit, place, kind, count):
    return f"{unit}는 {place}에서 대항군 {kind} {count}대를 관측함."


def world():
    """For each unit: a document, and the examples from claims about it."""
    random = Random(0)
    for unit in UNITS:
        place, claims, lines = random.choice(["강변", "고지", "숲속"]), [], []
        for kind in KINDS:
            count, other = random.sample(range(10, 99), 2)
            lines.append(report(unit, place, kind, count))
            for label, said in (("supported", count), ("refuted", other)):
                claim = report(unit, place, kind, said)
                claims += of_claim(Claim(claim, "", claim, label, unit, (lines[-1],)))
        yield Document(unit, " ".join(lines)), claims


def table_of(*cells):
    return Table.from_rows(
        [dict(zip(("부대", "지역", "종류", "수량"), cells, strict=True))], "관측"
    )


DOCUMENTS, CLAIMS = zip(*world(), strict=True)
TRUE, FALSE = (CLAIMS[-1][at].input.text for at in (0, 2))


def flat(*parts):
    return [example for part in parts for own in part for example in own]


def trained(folder, train, dev=(), job=None, documents=DOCUMENTS, **changes):
    system = entry("verifier").system(VerifierSettings(**overlaid(PRESETS["tiny"], changes)))
    build_index(documents, folder / "index")
    return system, system.fit(train, dev, {"index": folder / "index"}, folder, job or Job())


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("verifier")
    trained(
        folder,
        flat(CLAIMS[:48]),
        flat(CLAIMS[48:56]),
        pairs={"steps": 150},
        graphs={"steps": 30},
        selector={"schedule": {"steps": 40}, "most_claims": 40},
    )
    return folder


@pytest.fixture(scope="module")
def verifier(folder):
    return Verifier.load(folder)


def test_it_beats_both_baselines_on_unseen_documents(folder):
    problem, test = FactVerification(), flat(CLAIMS[56:])
    inputs = [one.input for one in test]
    model = entry("verifier").system(VerifierSettings()).load(folder)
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


def cells_of(sentence):
    unit, place, _, kind, count, _ = sentence.split()
    return unit[:-1], place[:-2], kind, count[:-2]


SAME, OTHER = cells_of(TRUE), cells_of(FALSE)
ELSEWHERE = (OTHER[0], "고개", *OTHER[2:])


def test_a_document_refutes_only_a_report_of_the_same_event(verifier):
    rows = [SAME, OTHER, ELSEWHERE]
    checks = verifier.check_reports([table_of(*r) for r in rows], [report(*r) for r in rows])
    assert [(own[0].label, [one.text for one in own[0].evidence][:1]) for own in checks] == [
        ("not_enough_info", [TRUE]),
        ("refuted", [TRUE]),
        ("not_enough_info", []),
    ]


def weighed(verifier, *pairs):
    tables = [table for table, _ in pairs]
    return verifier.weigh(tables, [Checker().check(text, table) for table, text in pairs])


def test_documents_are_weighed_only_where_they_bear_on_an_open_sentence(verifier):
    opening = "날씨는 맑음. "
    (true,), (false,), elsewhere, doubted = weighed(
        verifier,
        (table_of(*SAME), opening + TRUE),
        (table_of(*OTHER), FALSE),
        (table_of(*ELSEWHERE), report(*ELSEWHERE)),
        (table_of(*OTHER), TRUE),
    )
    assert (true.label, false.label, elsewhere, doubted) == ("supported", "refuted", (), ())
    assert (opening + TRUE)[true.start : true.end] == TRUE
    assert true.evidence == false.evidence == (Evidence(UNITS[-1], TRUE),)


@pytest.mark.parametrize("label", ["supported", "refuted"])
def test_a_judge_that_is_not_sure_settles_nothing(verifier, monkeypatch, label):
    monkeypatch.setattr(ClaimChecker, "verdicts", lambda *_: [Verdict(label, 0.79)])
    ((check,),) = weighed(verifier, (table_of(*SAME), TRUE))
    assert (check.label, check.evidence) == ("not_enough_info", (Evidence(UNITS[-1], TRUE),))


def test_a_report_among_the_documents_does_not_vouch_for_itself(folder, tmp_path):
    build_index([Document("report/E1/R1", TRUE)], tmp_path / "index")
    verifier = Verifier.load(folder, tmp_path / "index")
    own, other = (replace(table_of(*SAME), report_id=name) for name in ("R1", "R2"))
    assert list(map(len, weighed(verifier, (own, TRUE), (other, TRUE)))) == [0, 1]


def test_weighing_loads_no_model_until_a_document_bears_on_a_sentence(
    folder, tmp_path, monkeypatch
):
    monkeypatch.delattr(ClaimChecker, "__init__")
    table, verifier = table_of(*SAME), Verifier.load(folder)
    assert weighed(verifier, (table_of(*ELSEWHERE), report(*ELSEWHERE))) == [()]
    monkeypatch.delattr(Finder, "retrieve")
    checked = Checker().check(TRUE, table)
    proved = tuple(one for one in checked.statements if one.verdict == "proved")
    assert verifier.weigh([table], [replace(checked, statements=proved)]) == [()]
    build_index([], tmp_path / "index")
    assert Verifier.load(folder, tmp_path / "index").weigh([table], [checked]) == [()]


@pytest.mark.parametrize("reports", [[], [TRUE]])
def test_weighing_needs_a_checked_report_for_each_table(verifier, reports):
    with pytest.raises(InputError, match="checked Report for each"):
        verifier.weigh([table_of(*SAME)], reports)


def test_with_no_claim_there_is_nothing_to_train_on(tmp_path):
    with pytest.raises(InputError, match="no labelled claim"):
        trained(tmp_path, [])


@pytest.mark.parametrize("method", ["dqn", "xh-dqn", "xh-1", "xh-ver2", "claim-only"])
def test_each_method_trains_on_claims_alone_with_no_dev(tmp_path, method):
    changes = overlaid(UNTRAINED, METHODS[method].changes)
    system, _ = trained(tmp_path, flat(CLAIMS[:2]), **changes)
    (claim,) = map(json.loads, system.load(tmp_path).predict([CLAIMS[0][0].input]))
    assert 0 < claim["confidence"] < 1 and ("evidence" in claim) == (method != "claim-only")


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
