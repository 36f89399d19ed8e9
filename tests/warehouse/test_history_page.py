import json
from datetime import timedelta

import duckdb
import pytest
import time_machine

from benchmarks.history import FIRST_NIGHT, Fabricator, Scribe
from sitrep.text.conllu import Sentence, Token
from tests.browser import browser, visit  # noqa: F401
from warehouse.history.page import write_history

# ruff: noqa: F811
MARKUP = '"></title></svg><img src="stray.png"><script>document.title="ran"</script>'


def score(value=80.0, **columns):
    return {
        "system": "writer", "model_id": "m", "role": "champion", "split": "test", "slice": "all",
        "metric": "bleu", "value": value, "low": value - 2, "high": value + 2, "n": 50,
        "eval_set_id": "set", "signature": "sig", "synthetic": False, **columns,
    }  # fmt: skip


def answer(**columns):
    return {
        "system": "writer", "model_id": "m", "split": "dev", "slice": "관측", "group_id": "g",
        "example_id": "R1", "input": "표", "prediction": "전차 3척을 관측함.",
        "reference": "전차 3대를 관측함.", "score": 50.0, **columns,
    }  # fmt: skip


def release(decision="promote", **columns):
    row = {"system": "writer", "model_id": "m", "champion_id": "m", "pinned": False}
    return {**row, "decision": decision, "reason": "Better.", **columns}


@pytest.fixture
def scribe(tmp_path):
    return Scribe(tmp_path)


def test_a_workspace_without_runs_says_how_to_start(scribe, visit):
    path = write_history(scribe.workspace)
    assert path == scribe.workspace.out / "history.html"
    assert "sitrep run" in visit(path).page.inner_text("main")


def test_markup_in_the_data_is_shown_as_text(scribe, visit):
    kind = f"type  {MARKUP}"
    scribe.start(0, "run")
    file = {"kind": "logs", "status": "ingested", "file_id": "f", "rows": 9, "quarantined": 1}
    scribe.add("files", [{**file, "name": f"file {MARKUP}"}])
    scribe.add("quarantine", [{"file_id": "f", "line": 2, "reason": f"fault {MARKUP}"}])
    scribe.add("drift", [{"kind": "new_type", "subject": kind, "message": f"drift {MARKUP}"}])
    scribe.add("metrics", [score(), score(33.0, slice=kind)])
    cells = {name: f"{name} {MARKUP}" for name in ("input", "prediction", "reference")}
    scribe.add("predictions", [answer(slice=kind, **cells)])
    scribe.add("releases", [release(reason=f"reason {MARKUP}")])
    scribe.end("failed", f"message {MARKUP}")
    seen = visit(write_history(scribe.workspace))
    text = seen.page.inner_text("body")
    for place in ("type", "file", "fault", "drift", "reason", "message", *cells):
        assert f"{place} {MARKUP}" in text
    assert seen.page.locator("img").count() == 0
    assert seen.page.locator("script").count() == 1
    seen.page.select_option("[name=slice]", index=1)
    assert "33.00" in seen.page.inner_text(".readout:visible")
    assert (seen.requests, seen.errors) == ([], [])


def test_a_fabricated_history_loads_nothing_and_its_policy_forbids_it(tmp_path, visit):
    seen = visit(write_history(Fabricator(tmp_path).add_nights(3)))
    assert "synthetic data" in seen.page.inner_text("header")
    assert (seen.requests, seen.errors) == ([], [])
    blocked = """() => new Promise((resolve) => {
        document.addEventListener("securitypolicyviolation", (e) => resolve(e.effectiveDirective));
        setTimeout(resolve, 5000);
        new Image().src = "stray.png";
    })"""
    assert seen.page.evaluate(blocked) == "img-src"


def test_the_controls_choose_system_metric_type_and_period(scribe, visit):
    for night in range(130):
        scribe.run_id = f"run {night}"
        scribe.add(
            "metrics",
            [
                score(10.0), score(20.0, metric="chrf"), score(30.0, metric="chrf", slice="관측"),
                score(40.0, system="editor", metric="sari"),
            ],
        )  # fmt: skip
    page = visit(write_history(scribe.workspace)).page

    def choose(name, value):
        page.select_option(f"[name={name}]:visible", value)
        return page.locator(".readout:visible b").all_inner_texts()

    def dots():
        return page.locator(".plot:visible .dots").get_attribute("d").count("M")

    assert page.locator(".readout:visible b").all_inner_texts() == ["10.00"]
    assert choose("system", "editor") == ["40.00"]
    assert choose("system", "writer") == ["10.00"]
    assert choose("slice", "관측") == []
    assert page.locator(".unscored:visible").count() == 1
    assert choose("metric", "chrf") == ["30.00"]
    assert choose("slice", "all") == ["20.00"]
    assert f"{dots()} of 130 runs are drawn" in page.inner_text("#scores")
    assert choose("period", "Last 30 runs") == ["20.00"]
    assert dots() == 30


def test_only_comparable_scores_are_joined_and_releases_are_marked(scribe, visit):
    grown = {"eval_set_id": "grown"}
    for night, change in enumerate([{"synthetic": True}, {}, grown, grown | {"signature": "new"}]):
        scribe.start(night, f"run {night}")
        scribe.add("metrics", [score(**change)])
        scribe.add("releases", [release(("promote", "reject", "promote", "rollback")[night])])
    page = visit(write_history(scribe.workspace)).page
    assert page.get_attribute(".line", "d").count("M") == 1
    assert page.get_attribute(".gaps", "d").count("M") == 2
    assert page.get_attribute(".intervals", "d").count("M") == 4
    marks = {"rect.set": 2, "path.signature": 1, "rect.synthetic": 1, "g.promote": 2}
    assert {mark: page.locator(mark).count() for mark in marks} == marks
    assert page.locator("g.rollback").count() == 1


def test_dev_scores_stand_in_while_there_is_no_test_example(scribe, visit):
    scribe.start(0, "run")
    scribe.add("metrics", [score(61.0, split="dev", low=None, high=None)])
    scribe.add("releases", [release()])
    page = visit(write_history(scribe.workspace)).page
    assert "50 dev examples, the set set" in page.inner_text("header")
    assert "61.00" in page.inner_text(".readout")


def test_worst_examples_are_the_champions_latest_and_never_from_audit(scribe, visit):
    scribe.start(0, "run")
    scribe.add("predictions", [answer(score=1.0)])
    latest = [answer(), answer(split="gate", score=40.0), answer(split="audit", score=2.0)]
    latest += [answer(score=100.0), answer(prediction="같음", reference="같음")]
    scribe.add("predictions", latest)
    scribe.add("predictions", [answer(model_id="rejected", score=3.0)])
    scribe.add("releases", [release()])
    page = visit(write_history(scribe.workspace)).page
    assert page.locator("article b").all_inner_texts() == ["40.0", "50.0"]
    assert page.locator("article").first.locator("mark").all_inner_texts() == ["3척을", "3대를"]


def test_a_renamed_file_counts_once_in_the_data_volume(scribe, visit):
    scribe.start(0, "run")
    file = {"kind": "logs", "status": "ingested", "file_id": "f", "rows": 1200}
    for name in ("old.csv", "new.csv"):
        scribe.add("files", [{**file, "name": name}])
    page = visit(write_history(scribe.workspace)).page
    assert page.locator("#activity figure").first.locator("title").text_content().endswith("1,200")


def test_each_system_s_wrong_answers_are_shown_as_a_person_reads_them(scribe, visit):
    def parse(head):
        words = [("전차", head, "obj"), ("봄", 0, "root"), (".", 2, "punct")]
        return Sentence(tuple(Token(w, (w,), ("X",), "X", *arc) for w, *arc in words)).conllu()

    table = "관측: <c> 종류 </c> <v> 전차 </v> <c> 수량 </c> <v> 3 </v>"
    ranks, label = json.dumps({"fused": ["a", "b"], "bm25": []}), '{{"label": "{}"}}'.format
    checked = {"input": "전차 4대\n종류 | 수량\n전차 | 3", "reference": "[3, 4]"}
    answers = {
        "writer": [
            answer(input=table, prediction="전차 3대 봄.", score=10.0),
            answer(input=table, prediction="전차 4대를 관측함.", score=90.0),
        ],
        "retriever": [answer(prediction=ranks, reference="b")],
        "parser": [answer(prediction=parse(3), reference=parse(2))],
        "verifier": [answer(prediction=label("refuted"), reference=label("supported"))],
        "checker": [answer(prediction='[[3, 4, "proved", "4"]]', **checked)],
    }
    scribe.start(0, "run")
    for system, own in answers.items():
        scribe.add("predictions", [one | {"system": system} for one in own])
        scribe.add("releases", [release(system=system)])
    page = visit(write_history(scribe.workspace)).page

    def shown(system, part):
        found = page.locator(f"[data-examples={system}] {part}").all_text_contents()
        return [" ".join(text.split()) for text in found]

    assert shown("writer", "article b") == ["90.0", "10.0"]  # the false one leads
    assert "contradicted 4 (the table gives 3)" in shown("writer", ".verdicts")[0]
    assert shown("writer", "td")[:2] == shown("checker", "td") == ["전차", "3"]
    assert "fused: rank 2 · bm25: not in the first 10" in shown("retriever", "div.reference")[0]
    assert shown("parser", ".differs") == ["obj", "obj"]
    assert shown("verifier", "mark") == ["refuted", "supported"]
    assert "The number 4 was changed" in shown("checker", ".reference")[0]


def test_each_point_and_each_score_names_its_model(scribe, visit):
    for night in range(3):
        scribe.start(night, f"run {night}")
        models = {"champion": f"m{night}", "challenger": f"m{night + 1}"}
        scribe.add(
            "metrics", [score(50.0 + 9 * int(m[1]), role=r, model_id=m) for r, m in models.items()]
        )
    scribe.add("releases", [release(model_id="m3", champion_id="m3")])
    page = visit(write_history(scribe.workspace)).page
    readout = page.inner_text(".readout")
    assert "m2, then the champion 68.00" in readout
    assert "m3, then the challenger (serves now) 77.00" in readout
    page.locator("figure[data-runs] svg").scroll_into_view_if_needed()
    middle = page.locator(".trace.champion .dots").evaluate("""(dots) => {
        const [, x, y] = [...dots.getAttribute("d").matchAll(/M(\\d+) (\\d+)/g)][1];
        const at = new DOMPoint(+x, +y).matrixTransform(dots.getScreenCTM());
        return new Promise((resolve) => requestAnimationFrame(() => resolve([at.x, at.y])));
    }""")
    page.mouse.move(*middle)
    day = f"{(FIRST_NIGHT + timedelta(1, 60)).astimezone():%Y-%m-%d}"
    for said in ("bleu 59.00", day, "m1, then the champion", "test set set"):
        assert said in page.inner_text(".tip")


def test_an_old_copy_says_so_and_a_plain_duckdb_client_sees_the_stopped_schedule(scribe, visit):
    scribe.start(0, "run")
    scribe.end()
    with time_machine.travel(FIRST_NIGHT + timedelta(hours=1)):
        path = write_history(scribe.workspace)
    assert '<h2 id="verdict">Nothing needs a person' in path.read_text(encoding="utf-8")
    page = visit(path).page
    assert page.is_visible("#old") and "days old" in page.inner_text("#old")
    assert page.inner_text("#verdict") == "Then: nothing needed a person"
    assert page.locator("#nights .unknown").count() > 30
    with duckdb.connect(scribe.workspace.database, read_only=True) as client:
        assert client.sql("SELECT kind FROM health WHERE level = 'problem'").fetchall() == [
            ("stopped",)
        ]


def test_repeated_drift_is_folded_and_a_cut_list_says_where_the_rest_is(scribe, visit):
    for night in range(3):
        scribe.start(night, f"run {night}")
        scribe.add("drift", [{"kind": "no_fresh_data", "message": f"Quiet {night}."}])
    scribe.add("releases", [release()] * 101)
    page = visit(write_history(scribe.workspace)).page
    (row,) = page.locator("#drift tbody tr").all_inner_texts()
    assert all(said in row for said in ("Quiet 2.", "Seen 3 times", "inbox/logs"))
    assert 'sitrep sql "FROM releases"' in page.inner_text("#decisions")
