"""One night with every system, after analysts have corrected the same word again and again."""

import re
import shutil

import pytest

from sitrep import Verifier
from sitrep.simulator.inbox import simulate_inbox
from sitrep.simulator.logs import simulate
from tasks.reports import write_reports
from tests.checkpoints import entailment_model
from tests.workspaces import Home, json_lines
from warehouse.outputs.drafts import current_drafts
from warehouse.store.runs import Run

# The writer stays as it is, so that only the editor can have learned the correction.
LEARNERS = ("checker", "parser", "retriever", "editor", "summarizer", "verifier")
# Whether so small an encoder matches its baseline would be a matter of chance.
AS_BM25 = "[retriever]\ndense_weight = 0\n"
SECRET = "먹구름솔 자주포의 승무원은 4명이다. 먹구름솔의 최고 속도는 시속 55km이다."


@pytest.fixture(scope="module")
def morning(first_night, tmp_path_factory):
    home = Home(shutil.copytree(first_night.path, tmp_path_factory.mktemp("all") / "home"))
    inbox = home.configure(AS_BM25, systems=LEARNERS).path / "inbox"
    simulate(inbox, 120, seed=1, exercises=2, unreported=1)
    home.ingest()
    write_reports.fn(Run(home.workspace, "yesterday"))
    corrections = [
        [draft["exercise_id"], draft["report_id"], draft["report"].replace("대항군", "적군")]
        for draft in current_drafts(home.workspace)
    ]
    home.put("reports/corrections.csv", corrections, ["exercise_id", "report_id", "report"])
    simulate(inbox, 30, seed=2, exercises=1, unreported=1)
    simulate_inbox(inbox, 1, kinds=("documents", "treebank"))
    home.put("documents/secret.csv", [["s", SECRET]], ["doc_id", "text"])
    home.command("run")
    return home


def test_each_system_is_released_and_recorded(morning):
    assert {name for (name,) in morning.sql("SELECT system FROM champions")} == {
        "writer",
        *LEARNERS,
    }
    scored = morning.sql("SELECT DISTINCT system FROM metric_history WHERE split = 'test'")
    assert len(scored) == 7


def test_a_repeated_correction_is_applied_to_new_reports_which_are_then_checked(morning):
    lines = json_lines((morning.path / "out/briefing.jsonl").read_text(encoding="utf-8"))
    new = [line for line in lines if line["author"] == "writer" and "적군" in line["report"]]
    left = [line for line in lines if line["author"] == "writer" and "대항군" in line["report"]]
    assert len(new) > 4 * len(left) and new
    for line in new:
        assert "대항군" in line["draft"]
        assert all(line["report"][v["start"] : v["end"]] == v["text"] for v in line["values"])
        assert all(line["report"][s["start"] : s["end"]] == s["text"] for s in line["statements"])
        assert "proved" in {one["verdict"] for one in line["statements"]}
    assert any(line["in_summary"] for line in lines)


def test_a_second_night_trains_nothing_and_gives_the_same_page(morning):
    page = (morning.path / "out/briefing.html").read_bytes()
    morning.command_apart("run")
    last = "SELECT arg_max(run_id, started_at) FROM runs"
    ran = morning.sql(f"SELECT step, system FROM steps WHERE run_id = ({last}) AND outcome = 'ran'")
    assert ran == [("drift", None)]
    assert (morning.path / "out/briefing.html").read_bytes() == page


def test_commands_use_the_champions_and_a_new_document_is_found_at_once(morning, cli, tmp_path):
    home = Home(shutil.copytree(morning.path, tmp_path / "copy"))
    sentence = "은하수 교량의 폭은 12m이다."
    home.put("documents/new.csv", [["bridge", sentence]], ["doc_id", "text"])
    home.ingest()
    (tmp_path / "lines.txt").write_text(sentence, encoding="utf-8")
    (tmp_path / "claims.csv").write_text(f"claim_id,claim\n1,{sentence}", encoding="utf-8")

    def one(*command):
        code, out, errors = cli("--home", home.path, *command, "--format", "jsonl")
        assert code == 0, errors
        return json_lines(out)[0]

    assert one("search", "lines.txt")["doc_ids"][0] == "bridge"
    assert one("verify", "claims.csv")["evidence"][0] == {"doc_id": "bridge", "text": sentence}
    assert one("edit", "lines.txt")["text"] == sentence
    assert f"# text = {sentence}" in cli("--home", home.path, "parse", "lines.txt")[1]
    cli("--home", home.path, "export", "verifier", "exported")
    shutil.rmtree(home.path)
    assert Verifier.load("exported").verify([sentence])[0].evidence[0].doc_id == "bridge"


def test_a_retracted_document_is_left_only_in_the_models_that_are_named(morning, tmp_path):
    home = Home(shutil.copytree(morning.path, tmp_path / "copy"))
    assert {name.split("/")[0] for name in home.files_with("먹구름솔")} >= {"records", "artifacts"}
    named = home.command("retract", "secret.csv")[0]
    for name in home.files_with("먹구름솔"):
        assert name.startswith("artifacts/models/") and name.split("/")[2] in named


def test_the_retrievers_baseline_is_bm25(morning):
    scores = "SELECT role, value FROM metric_history WHERE system = 'retriever' AND split = 'test'"
    scores += " AND slice = 'all' AND metric = "
    fused, bm25 = (dict(morning.sql(f"{scores} '{name}'")) for name in ("ndcg@10", "bm25-ndcg@10"))
    assert fused["baseline"] == bm25["challenger"] > 0


def test_an_entailment_model_replaces_a_verifier_that_only_generated_claims_speak_for(
    morning, tmp_path
):
    home = Home(shutil.copytree(morning.path, tmp_path / "copy"))
    (labelled,) = (home.path / "inbox/claims").iterdir()
    labelled.unlink()
    home.command("retract", labelled.name)
    model = entailment_model(tmp_path / "model")
    home.configure(f'{AS_BM25}[verifier.entailment]\npretrained = "{model}"', systems=LEARNERS)
    home.command("run", "--only", "verifier")
    last = "SELECT decision, reason FROM releases WHERE system = 'verifier' ORDER BY decided_at"
    _, (decision, reason) = home.sql(last)
    assert decision == "promote"
    assert re.search(r"accuracy (\S+) against the baseline's \1 ", reason)
