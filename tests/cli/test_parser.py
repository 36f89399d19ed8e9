import pytest

from benchmarks.parser_data import examples
from sitrep.parser.fit import fit
from sitrep.parser.settings import PRESETS, ParserSettings
from sitrep.text.conllu import Sentence, Token, read_sentences
from sitrep.training.job import Job

SENTENCE = Sentence(
    (
        Token("적", ("적",), ("NNG",), "NOUN", 2, "compound"),
        Token("전차가", ("전차", "가"), ("NNG", "JKS"), "NOUN", 4, "nsubj"),
        Token("철원에", ("철원", "에"), ("NNP", "JKB"), "PROPN", 4, "obl"),
        Token("왔다", ("오", "았", "다"), ("VV", "EP", "EF"), "VERB", 0, "root", False),
        Token(".", (".",), ("SF",), "PUNCT", 4, "punct"),
    )
)


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("parser")
    settings = ParserSettings(**PRESETS["tiny"] | {"schedule": {"steps": 60, "warmup_steps": 0}})
    fit(examples([SENTENCE] * 4), [], {}, folder, settings, Job())
    return folder


@pytest.fixture
def text(tmp_path):
    (tmp_path / "in.txt").write_bytes(f"\r\n{SENTENCE.text}\r\n".encode("cp949"))
    return tmp_path / "in.txt"


def test_parse_prints_conllu_numbered_by_line(cli, model, text):
    assert cli("parse", text, "--model", model)[:2] == (0, f"# sent_id = 2\n{SENTENCE.conllu()}\n")


def test_pretokenized_words_and_names_are_kept(cli, model, text, tmp_path):
    (tmp_path / "names.txt").write_text("전차가\n", "utf-8")
    output = cli("parse", text, "--model", model, "--pretokenized", "--names", "names.txt")[1]
    tokens = read_sentences(output)[0].tokens
    assert [token.form for token in tokens] == SENTENCE.text.split()
    assert (tokens[1].morphemes, tokens[1].tags) == (("전차가",), ("NNP",))


def test_the_tree_is_drawn(cli, model, text):
    assert cli("parse", text, "--model", model, "--tree")[1].splitlines() == [
        "   ┌─ 1 적  compound  적/NNG",
        "┌─ 2 전차가  nsubj  전차/NNG + 가/JKS",
        "├─ 3 철원에  obl  철원/NNP + 에/JKB",
        "4 왔다  root  오/VV + 았/EP + 다/EF",
        "└─ 5 .  punct  ./SF",
        "",
    ]


def test_with_no_release_parse_says_what_to_do(cli, text):
    code, output, errors = cli("parse", text)
    assert (code, output) == (1, "")
    assert "sitrep ingest --kind treebank" in errors


def test_a_treebank_is_not_taken_for_text(cli, model, text):
    text.write_text(SENTENCE.conllu(), "utf-8")
    code, _, errors = cli("parse", text, "--model", model)
    assert code == 1
    assert "CoNLL-U already" in errors
