import json
import re
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from threading import Thread

import pytest

from sitrep import score
from sitrep.summarizer.card import Card

LINES = ["Lunch was late", "Engineers repaired the bridge", "The bridge’s span held. It was new"]


@pytest.fixture
def summary(cli):
    Path("notes.txt").write_bytes("\r\n".join(LINES).encode("cp1252"))

    def run(*arguments):
        code, output, errors = cli("summarize", *arguments, "--format", "jsonl")
        assert code == 0, errors
        return json.loads(output)

    return run


def test_lines_are_summarized_with_no_workspace(summary):
    found = summary("notes.txt", "--lines", "--method", "TextRank", "--sentences", 2)
    assert found["summary"] == " ".join(LINES[1:])
    assert [(s["index"], s["text"], s["source"], s["score"]) for s in found["sentences"]] == [
        (1, LINES[1], "notes", 1),
        (2, LINES[2], "notes", 1),
    ]


def test_pages_mail_tables_and_folders_make_one_summary(summary):
    Path("in").mkdir()
    Path("in/a.html").write_text("<nav>Menu.</nav><p>Tanks moved.</p>")
    Path("in/a.eml").write_text("Subject: x\n\nShips left.\n> Quoted.\n")
    Path("in/b.csv").write_text("doc_id,text\nD1,Rain fell.\n")
    found = summary("in", "--ratio", 1)
    assert [(s["source"], s["text"]) for s in found["sentences"]] == [
        ("in/a.eml:a", "Ships left."),
        ("in/a.html:a", "Tanks moved."),
        ("D1", "Rain fell."),
    ]


def test_each_option_reaches_the_summarizer(summary):
    Path("me.toml").write_text('likes = ["lunch"]')
    Path("old.txt").write_text("\n".join(LINES[1:]), encoding="utf-8")
    Path("model").mkdir()
    Card(method="lead", sentences=1).save(Path("model"))
    lunch = (
        ("--query", "lunch"),
        ("--already-read", "old.txt"),
        ("--profile", "me.toml", "--sentences", 1),
        ("--words", 3),
        ("--model", "model"),
        ("--method", "signatures", "--background", "old.txt", "--sentences", 1),
    )
    for options in lunch:
        assert summary("notes.txt", "--lines", *options)["summary"] == LINES[0], options
    assert summary("notes.txt", "--lines", "--sentences", 1)["summary"] != LINES[0]
    assert summary("notes.txt", "--sentiment", "positive")["sentences"] == []
    assert "about bridge" in summary("notes.txt", "--indicative")["summary"]


def test_the_workspaces_language_model_translates(cli, summary):
    class Translator(BaseHTTPRequestHandler):
        def do_POST(self):
            asked = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            count = re.search(r"\d+", asked["messages"][-1]["content"])[0]
            self.send_response(200)
            self.end_headers()
            reply = {"choices": [{"message": {"content": f"전차 {count}대가 움직였다."}}]}
            self.wfile.write(json.dumps(reply).encode())

    Path("tanks.txt").write_text("12 tanks moved.")
    assert cli("--home", ".", "init", "--preset", "tiny")[0] == 0
    with HTTPServer(("127.0.0.1", 0), Translator) as server:
        Thread(target=server.handle_request, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/v1"
        Path("sitrep.toml").write_text(f'[language_model]\nmodel = "m"\nurl = "{url}"\n')
        (found,) = summary("tanks.txt", "--language", "ko")["sentences"]
    assert (found["text"], found["original"]) == ("전차 12대가 움직였다.", "12 tanks moved.")


def test_an_empty_file_gives_an_empty_summary(summary):
    Path("empty.txt").touch()
    assert summary("empty.txt")["summary"] == ""


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["missing.txt"], "no such file"),
        (["notes.txt", "--encoding", "utf-8"], "line 3 has bytes"),
        (["notes.txt", "--method", "predicates"], "needs a parser"),
        (["notes.txt", "--language", "ko"], "No language model"),
        (["notes.txt", "--model", "."], "holds no summarizer"),
        (["notes.txt", "--profile", "me.toml"], "me.toml: like is not a setting"),
        (["log.csv"], "doc_id"),
    ],
)
def test_a_mistake_names_its_cause(cli, summary, arguments, cause):
    Path("me.toml").write_text('like = ["x"]')
    Path("log.csv").write_text("a,b\n1,2\n")
    code, output, errors = cli("summarize", *arguments)
    assert (code, output) == (1, "") and cause in errors


def test_score_can_stem_and_cut_a_line_into_sentences(cli):
    Path("hyp").write_text("Ships left. Tanks moving.\n")
    Path("ref").write_text("Tank moved. Ships left.\n")

    def value(*options):
        arguments = ("--metric", "rouge-l", "--tokenizer", "13a", "--format", "jsonl", *options)
        return json.loads(cli("score", "hyp", "ref", *arguments)[1])["value"]

    assert value("--split") < value("--split", "--stem")
    assert value("--stem") == 50 < value("--split", "--stem")


@pytest.mark.real_data
def test_stemmed_rouge_is_the_original_scripts_but_for_irregular_words(shared):
    cases = (shared / "data/rouge/expected.jsonl").read_text(encoding="utf-8").splitlines()
    gaps = []
    for case in map(json.loads, cases):
        text, *references = (
            " ".join(re.findall("[a-z0-9]+", " ".join(own).lower()))
            for own in (case["candidate"], *case["references"])
        )
        found = score("rouge-1", [text], [references], tokenizer="whitespace", stem=True)
        gaps.append(abs(found.value - 100 * case["average_stemmed"]["ROUGE-1"]["F"]))
    assert sum(gap < 0.005 for gap in gaps) >= 101
