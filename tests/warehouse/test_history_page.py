import pytest

from benchmarks.history import Fabricator, Scribe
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
    assert "50 dev examples" in page.inner_text("header")
    assert "61.00" in page.inner_text(".readout")


def test_worst_examples_are_the_champions_latest_and_never_from_audit(scribe, visit):
    scribe.start(0, "run")
    scribe.add("predictions", [answer(score=1.0)])
    latest = [answer(), answer(split="gate", score=40.0), answer(split="audit", score=2.0)]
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
