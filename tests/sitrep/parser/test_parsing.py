import shutil
from unicodedata import normalize

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.parser_data import examples, scores, tokenized
from sitrep.artifacts.manifest import seal
from sitrep.interface.errors import DamagedError, InputError
from sitrep.interface.options import overlaid
from sitrep.metrics.settings import MetricSettings
from sitrep.parser import engine
from sitrep.parser.parser import Parser
from sitrep.parser.problem import Parsing
from sitrep.parser.settings import PRESETS, ParserSettings
from sitrep.parser.syllables import LONGEST
from sitrep.text.conllu import read_sentence
from sitrep.training.job import Job
from sitrep.training.systems import entry
from sitrep.training.upstream import load_analyser

TEXTS = st.text(st.sampled_from("적이 왔다전차를함.,(+_1A \t\n") | st.characters(), max_size=25)


@pytest.fixture(scope="module")
def folder(tmp_path_factory, sentences):
    folder = tmp_path_factory.mktemp("parser")
    chosen = ParserSettings(**overlaid(PRESETS["tiny"], {"schedule": {"steps": 130}}))
    entry("parser").system(chosen).fit(examples(sentences[:200]), [], {}, folder, Job())
    return folder


@pytest.fixture(scope="module")
def parser(folder):
    return Parser.load(folder)


def test_a_tiny_parser_learns_raw_text_and_beats_the_baseline(parser, sentences):
    gold = sentences[200:]
    texts = [sentence.text for sentence in gold]
    learned = scores(gold, parser.parse(texts))
    baseline = scores(gold, list(map(read_sentence, Parsing(MetricSettings()).baseline(texts))))
    assert learned["las"] > max(80, baseline["las"])
    assert learned["morpheme-f1"] > 80
    assert learned["word-f1"] > 98


@settings(max_examples=25)
@given(st.lists(TEXTS, max_size=6), st.booleans())
def test_any_string_gives_a_valid_tree_over_all_of_its_characters(parser, texts, pretokenized):
    for text, sentence in zip(texts, parser.parse(texts, pretokenized), strict=True):
        assert sentence.text == " ".join(normalize("NFC", text).split())
        if text.strip():
            again = read_sentence(sentence.conllu())
            assert [t.head for t in again.tokens] == [t.head for t in sentence.tokens]
        if pretokenized:
            assert [token.form for token in sentence.tokens] == sentence.text.split()


@settings(max_examples=10)
@given(st.lists(TEXTS, min_size=2, max_size=4), st.integers(0, 255))
def test_batched_decoding_equals_one_by_one(parser, sentences, texts, number):
    texts = [*texts, sentences[number].text]
    assert parser.parse(texts) == [parser.parse([text])[0] for text in texts]


def test_threads_and_the_size_of_batches_change_nothing(parser, sentences, monkeypatch):
    texts, threads = tokenized(sentences), torch.get_num_threads()
    whole = parser.parse(texts)
    monkeypatch.setattr(engine, "_BATCH_SYLLABLES", 3000)
    torch.set_num_threads(2)
    try:
        assert parser.parse(texts) == whole
        assert torch.get_num_threads() == 2
    finally:
        torch.set_num_threads(threads)


def test_a_very_long_line_is_parsed_in_parts_and_stays_one_tree(parser):
    text = "적이 왔다. " * (LONGEST // 4) + "가" * (LONGEST + 1)
    [sentence] = parser.parse([text])
    assert read_sentence(sentence.conllu()).text == text


@settings(max_examples=15)
@given(TEXTS)
def test_an_analysis_points_into_the_text_as_given(parser, text):
    [words] = parser.analyse([text + "\ud800"])
    assert "".join(word.text for word in words) == "".join(text.split()) + "\ud800"
    assert [word.head for word in words].count(-1) == 1
    for word in words:
        assert (text + "\ud800")[word.start : word.end] == word.text
        assert all(word.start <= one.start < one.end <= word.end for one in word.morphemes)


def test_it_serves_as_the_analyser(folder):
    analyser = load_analyser(folder)
    [words] = analyser.analyse(["  대항군 전차 3대를  관측함."])
    assert analyser.has_syntax
    assert [(word.head, word.relation) for word in words[2:4]] == [(3, "obj"), (-1, "root")]
    assert [(one.category, one.start, one.end) for one in words[3].morphemes] == [
        ("noun", 14, 16), ("affix", 16, 17), ("ending", 16, 17),
    ]  # fmt: skip


def test_names_stay_whole_before_a_particle_and_not_inside_a_longer_word(folder):
    parser = Parser.load(folder, ["전차를함", "K(9)-1\tSL", "동쪽 관측함", "관", ""])
    [sentence] = parser.parse(["전차를함은 K(9)-1을 동쪽 관측함에서 관측함."])
    starts = [(token.morphemes[0], token.tags[0]) for token in sentence.tokens]
    assert starts[:5] == [
        ("전차를함", "NNP"), ("K(9)-1", "SL"), ("동쪽", "NNP"), ("관측함", "NNP"), ("관측", "NNG"),
    ]  # fmt: skip


def test_mistakes_are_named(parser, folder, tmp_path):
    with pytest.raises(InputError, match="list of strings"):
        parser.parse("적이 왔다.")
    with pytest.raises(InputError, match="the tag nq, which the treebank lacks"):
        Parser.load(folder, ["철원\tnq"])
    with pytest.raises(InputError, match="holds no parser"):
        Parser.load(tmp_path)


@pytest.mark.parametrize("sealed", [False, True])
def test_damaged_weights_are_noticed(folder, tmp_path, sealed):
    copy = shutil.copytree(folder, tmp_path / "copy")
    if sealed:
        seal(copy, {})
    (copy / "joint.safetensors").write_bytes(b"cut short")
    with pytest.raises(DamagedError, match="damaged"):
        Parser.load(copy)


def test_unseen_characters_count_as_strange(folder):
    model = entry("parser").system(ParserSettings()).load(folder)
    assert model.strangeness(["전차 뷁漢"]) == {"unknown_tokens": 0.5}
    assert read_sentence(model.predict(["전차"])[0]).text == "전차"
