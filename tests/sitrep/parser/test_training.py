from dataclasses import replace
from shutil import rmtree

import pytest
import torch
from safetensors.torch import load_file

from benchmarks.parser_data import examples, scores
from sitrep.interface.errors import InputError
from sitrep.interface.options import overlaid
from sitrep.parser import engine
from sitrep.parser.card import Card
from sitrep.parser.experiment import METHODS
from sitrep.parser.fit import fit
from sitrep.parser.parser import Parser
from sitrep.parser.settings import PRESETS, ParserSettings
from sitrep.simulator.treebank import simulate_treebank
from sitrep.text.conllu import Sentence, Token, read_sentence
from sitrep.text.int8 import Int8Linear
from sitrep.training.device import best_device, uses_int8
from sitrep.training.job import Job

BRIEF = {"schedule": {"steps": 4, "batch_size": 4, "checks": 2, "checkpoint_seconds": 0}}


def chosen(*changes):
    merged = overlaid(PRESETS["tiny"], BRIEF)
    for change in changes:
        merged = overlaid(merged, change)
    return ParserSettings(**merged)


def without_tree(sentence):
    return Sentence(tuple(replace(token, head=None, relation="_") for token in sentence.tokens))


@pytest.fixture
def few(sentences):
    return sorted(sentences, key=lambda sentence: len(sentence.text))[:12]


@pytest.mark.parametrize(
    "changes",
    [
        METHODS["pipeline"].changes,
        {"head_weight": 0, "pretraining": False, "shape": {"syntax_reads": "syllables"}},
    ],
)
def test_the_pipeline_and_the_papers_own_encoder_learn(few, tmp_path, changes):
    longer = {"dropout": 0, "schedule": {"steps": 50, "batch_size": 12, "checkpoint_seconds": 99}}
    fit(examples(few), examples(few), {}, tmp_path, chosen(changes, longer), Job())
    parser, texts = Parser.load(tmp_path), [sentence.text for sentence in few]
    found = parser.parse(texts)
    assert min(scores(few, found).values()) > 85
    assert found == [parser.parse([text])[0] for text in texts]


@pytest.mark.parametrize("pretraining", [True, False])
def test_only_pretraining_hands_the_taggers_encoder_on(few, tmp_path, pretraining):
    still = {"learning_rate": 1e-3, "steps": 1, "warmup_steps": 0}
    settings = chosen({"architecture": "pipeline", "pretraining": pretraining, "schedule": still})
    # Only the tagger learns from the sentence without a tree, and so only it knows this syllable.
    odd = Sentence((Token("뷁뷁", ("뷁뷁",), ("NNG",)),))
    fit(examples([*few[:3], odd]), [], {}, tmp_path, settings, Job())
    row = Card.load(tmp_path).grams.index(ord("뷁")) + 1
    assert (
        load_file(tmp_path / "syntax.safetensors")["encoder.grams.weight"][row].any() == pretraining
    )


def test_a_resumed_training_ends_as_an_uninterrupted_one(few, tmp_path):
    def stop(progress):
        if progress.step == 2:
            raise KeyboardInterrupt

    data, job = (examples(few), examples(few[:2])), Job(checkpoint=tmp_path / "at.safetensors")
    fit(*data, {}, tmp_path / "whole", chosen(), Job())
    with pytest.raises(KeyboardInterrupt):
        fit(*data, {}, tmp_path / "resumed", chosen(), replace(job, on_progress=stop))
    assert fit(*data, {}, tmp_path / "resumed", chosen(), job).resumed_at == 2
    whole, resumed = (load_file(tmp_path / n / "joint.safetensors") for n in ("whole", "resumed"))
    assert all(torch.equal(whole[name], resumed[name]) for name in whole)


def test_the_time_budget_covers_both_stages(few, tmp_path):
    endless = chosen({"schedule": {"steps": 10**6}})
    outcome = fit(examples(few), [], {}, tmp_path, endless, Job(minutes=0.005))
    assert outcome.ended_by == "time"
    assert outcome.steps < 300


def test_a_child_keeps_its_parents_weights_and_gains_new_tags(few, tmp_path):
    fit(examples(few), [], {}, tmp_path / "old", chosen(), Job())
    new = Sentence((Token("뷁뷁", ("뷁뷁",), ("NEW",), "X", 0, "top"),))
    still = chosen({"schedule": {"learning_rate": 1e-9}})
    fit(
        examples([*few, new]), [], {}, tmp_path / "new", still, Job(seed=1, parent=tmp_path / "old")
    )
    old, grown = (load_file(tmp_path / name / "joint.safetensors") for name in ("old", "new"))
    assert all(torch.allclose(grown[name][: len(w)], w, atol=1e-6) for name, w in old.items())
    assert ("Split", "NEW") in Card.load(tmp_path / "new").actions


def test_sentences_without_heads_or_too_long_are_counted(few, tmp_path):
    long = Sentence((Token("가" * 401, ("가",), ("NNG",), "X", 0, "root"),))
    unseen = Sentence((Token("적", ("적",), ("NEW",), "X", 0, "top"),))
    train = examples([*few, without_tree(few[0]), long])
    assert fit(train, examples([unseen]), {}, tmp_path, chosen(), Job()).notes == (
        "1 sentences have over 400 syllables and are left out",
        "1 sentences have no heads, and teach morphology alone",
    )
    with pytest.raises(InputError, match="HEAD and DEPREL"):
        fit(examples([without_tree(few[0])]), [], {}, tmp_path, chosen(), Job())


@pytest.fixture
def source(few, tmp_path):
    from transformers import BertConfig, BertModel, BertTokenizer

    source = tmp_path / "bert"
    known = sorted(set("".join(sentence.text for sentence in few)))
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *known, *(f"##{c}" for c in known)]
    size = {"hidden_size": 32, "intermediate_size": 32, "num_attention_heads": 1}
    config = BertConfig(
        vocab_size=len(pieces), num_hidden_layers=1, max_position_embeddings=16, **size
    )
    BertModel(config).save_pretrained(source)
    vocabulary = {piece: number for number, piece in enumerate(pieces)}
    BertTokenizer(vocabulary, do_lower_case=False).save_pretrained(source)
    return source


@pytest.mark.skipif(not uses_int8("auto", best_device()), reason="int8 is for x86 without bf16")
@pytest.mark.parametrize(("precision", "is_rounded"), [("auto", True), ("fp32", False)])
def test_the_pulled_encoder_is_served_in_int8_unless_the_settings_forbid_it(
    few, source, tmp_path, monkeypatch, precision, is_rounded
):
    monkeypatch.setattr(engine, "ENTAILMENT", str(source))
    own = {"encoder": {"pretrained": str(source), "frozen_layers": 1}}
    settings = chosen(own, {"schedule": {"precision": precision}})
    fit(examples(few), [], {}, tmp_path / "parser", settings, Job())
    parser, texts = Parser.load(tmp_path / "parser"), [one.text for one in few[:4]]
    (network,) = parser._engine._networks
    assert any(isinstance(part, Int8Linear) for part in network.modules()) == is_rounded
    assert parser.parse(texts) == [parser.parse([text])[0] for text in texts]


@pytest.mark.parametrize("frozen", [0, 1])
def test_a_pretrained_encoder_is_trained_and_saved_with_the_parser(few, source, tmp_path, frozen):
    settings = chosen(
        {"encoder": {"pretrained": str(source), "frozen_layers": frozen}},
        {"shape": {"syntax_reads_transformer": bool(frozen)}},
    )
    fit(examples(few), [], {}, tmp_path / "parser", settings, Job())
    rmtree(source)
    parser, texts = Parser.load(tmp_path / "parser"), ["적", few[-1].text * 3, "\0 ㈜\ud800"]
    found = parser.parse(texts)
    assert [read_sentence(one.conllu()).text for one in found] == texts
    assert found == [parser.parse([text])[0] for text in texts]


@pytest.mark.parametrize("preset", PRESETS)
def test_only_the_gpu_preset_names_a_pretrained_model(preset):
    assert bool(ParserSettings(**PRESETS[preset]).encoder.pretrained) == (preset == "gpu")


def test_the_synthetic_treebank_says_what_it_is_and_repeats(tmp_path):
    first, second = (simulate_treebank(tmp_path / name, 5, 3)[0] for name in "ab")
    assert first.name == "synthetic-3-model-labelled.conllu"
    assert first.read_bytes() == second.read_bytes()
    assert first.read_text("utf-8").count("synthetic, model-labelled") == 5
