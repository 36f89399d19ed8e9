"""A night with a dozen reports, of which one is false: templates are learned, and no network."""

import shutil

import pytest

from tests import sharing
from tests.workspaces import HEADER, Home, json_lines
from warehouse.history.erasure import retract

FALSE = "청룡대대는 전차 777대를 놓쳤음."


def row(number, report):
    return ["E", f"R{number}", "관측", ("청룡대대", "백호대대")[number % 2], number + 10, report]


@pytest.fixture
def few(tmp_path):
    def fill(folder):
        home = Home.new(folder, "[training]\nmin_examples = 5")
        true = [row(n, "{3}는 전차 {4}대를 관측함.".format(*row(n, ""))) for n in range(1, 20)]
        home.put("logs/true.csv", true)
        false = ["E", "R0", "관측", "청룡대대", 10, FALSE, "train"]
        home.put("logs/false.csv", [false], [*HEADER, "split"])
        home.put("logs/new.csv", [row(40, "")])
        home.command("run")

    return Home(shutil.copytree(sharing.once("few reports", fill), tmp_path / "few"))


def written(cli, home):
    code, out, err = cli(
        "write", "few/inbox/logs/new.csv", "--home", home.path, "--format", "jsonl"
    )
    assert code == 0, err
    (record,) = json_lines(out)
    return record["report"], record["written_by"], record["flags"]


def own_templates(home, text):
    (home.path / "templates").mkdir(exist_ok=True)
    (home.path / "templates/ours.txt").write_text(text, encoding="utf-8")


def test_templates_write_and_have_no_attention_to_show(few, cli):
    assert "no network" in few.last_steps()["train"][1]
    assert written(cli, few) == ("청룡대대는 전차 50대를 관측함.", "template", [])
    code, _, err = cli("explain", "few/inbox/logs/new.csv", "--home", few.path)
    assert (code, "sitrep templates" in err) == (0, True)
    assert "50</mark>" in (few.path / "out/explain.html").read_text(encoding="utf-8")


def test_a_report_that_its_table_contradicts_is_listed_and_not_learned(few, cli):
    steps = few.last_steps()
    assert "not learned (R0)" in steps["train"][1]
    assert "contradict 1 (R0)" in steps["check"][1]
    templates = cli("templates", "--home", few.path)[1]
    assert "관측함" in templates
    assert "놓쳤음" not in templates


def test_the_statements_view_holds_the_verdicts_on_peoples_reports_and_on_drafts(few):
    query = "SELECT report_id, author, text, verdict, expected FROM statements"
    assert few.sql(f"{query} WHERE verdict = 'contradicted'") == [
        ("R0", "analyst", "777", "contradicted", "10")
    ]
    assert ("R40", "template", "50", "proved") in [one[:4] for one in few.sql(query)]
    assert few.sql("SELECT count(DISTINCT report_id) FROM statements") == [(21,)]


def test_retracting_a_log_erases_its_checks(few):
    assert FALSE in str(few.records.read("checks"))
    retract(few.workspace, "false.csv")
    assert FALSE not in str(few.records.read("checks"))
    assert few.sql("SELECT count(DISTINCT report_id) FROM statements") == [(20,)]


def test_printed_templates_can_be_edited_and_then_come_first(few, cli):
    printed = cli("templates", "--type", "관측", "--home", few.path)[1]
    own_templates(few, printed.replace("관측함", "식별함"))
    assert written(cli, few) == ("청룡대대는 전차 50대를 식별함.", "template", [])
    assert "Choose from: 관측" in cli("templates", "--type", "날씨", "--home", few.path)[2]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("{수량 | poetry}대", "no form named poetry"),
        ("{수량대", "not matched"),
        ("{수랑}대", "수랑"),
    ],
)
def test_a_mistake_in_an_own_template_is_refused_with_its_line(few, cli, line, cause):
    own_templates(few, f"[관측]\n# ours\n{line}\n")
    for command in (["templates"], ["write", "few/inbox/logs/new.csv"]):
        code, out, err = cli(*command, "--home", few.path)
        assert (code, out) == (1, "")
        assert "templates/ours.txt, line 3" in err
        assert cause in err


@pytest.mark.real_data
def test_of_the_staffs_corrections_only_the_false_one_is_held(home, shared):
    for name in ("engagements", "supply", "contacts"):
        for prefix in ("", "new-"):
            shutil.copy(shared / f"staff/{prefix}{name}.csv", home.path / "inbox/logs")
    home.configure(systems=("writer", "checker")).command("run")
    assert home.sql("FROM statements WHERE verdict = 'contradicted'") == []
    shutil.copy(shared / "staff/corrections.csv", home.path / "inbox/reports")
    home.ingest()
    assert home.sql("SELECT count(*) FROM corrections") == [(7,)]
    ((name, reason),) = home.sql("SELECT report_id, reason FROM corrections WHERE status = 'held'")
    assert name == "NN03"
    assert "아홉" in reason
