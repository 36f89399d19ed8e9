"""KE-T5's real vocabulary on random weights, and the real weights of t5-small and flan-t5-small."""

import pytest
import torch
from transformers import AutoTokenizer, MT5Config, MT5ForConditionalGeneration

from benchmarks import e2e_data
from benchmarks.stand_ins import random_checkpoint, simulated_examples
from sitrep import InputError, Writer
from sitrep.artifacts.pretrained import locate
from sitrep.training.job import Job
from sitrep.writer.fit_network import fit_network, prepare
from sitrep.writer.pieces import Segmenter
from sitrep.writer.settings import PRESETS, WriterSettings
from sitrep.writer.t5 import CHECKPOINT, load_t5, move_to_vocabulary, pretrained_pieces
from sitrep.writer.vocabulary import EOS, Vocabulary


@pytest.fixture(scope="module")
def ke_t5(shared, tmp_path_factory):
    folder = tmp_path_factory.mktemp("ke-t5")
    random_checkpoint(folder, shared / "data/ke-t5-vocab/spiece.model")
    return folder


def preset(name, folder, **schedule):
    chosen = PRESETS[name]
    return WriterSettings(
        **chosen | {"pretrained": str(folder), "schedule": chosen["schedule"] | schedule}
    )


def test_a_folder_without_a_model_is_refused_without_a_download(tmp_path):
    with pytest.raises(InputError, match=r"holds no config\.json"):
        locate(str(tmp_path))


def test_an_mt5_keeps_its_logits_when_it_is_loaded_and_saved_again(tmp_path):
    config = MT5Config(vocab_size=20, d_model=16, d_kv=8, d_ff=16, num_layers=1, num_heads=2)
    theirs, ids = MT5ForConditionalGeneration(config).eval(), torch.tensor([[5, 6, 1]])
    theirs.save_pretrained(tmp_path / "hub")
    load_t5(tmp_path / "hub").save_pretrained(tmp_path / "ours")
    for folder in ("hub", "ours"):
        logits = load_t5(tmp_path / folder)(ids, decoder_input_ids=ids).logits
        torch.testing.assert_close(logits, theirs(ids, decoder_input_ids=ids).logits)


@pytest.mark.real_data
def test_every_simulated_report_survives_ke_t5s_vocabulary_after_words_are_added(ke_t5):
    vocabulary = prepare(
        simulated_examples(1500), [], preset("paper", ke_t5), Job()
    ).card.encoder.vocabulary
    original, _ = pretrained_pieces(ke_t5)
    assert len(original) > 63_000
    assert len(vocabulary.pieces) < 10_000
    assert len(Segmenter(original)(" 대항군")) > 1
    assert len(vocabulary.encode([" 대항군"])) == 1
    reports = [one.references[0] for seed in (0, 1) for one in simulated_examples(1500, seed)]
    for text in (*reports, "적이 철원군에서 3㎞ 37°30′15″ 뷁"):
        assert "".join(vocabulary.decode(vocabulary.encode([text]))) == text


@pytest.mark.real_data
@pytest.mark.parametrize("name", ["gpu", "paper"])
def test_the_ke_t5_presets_train_and_keep_the_head_untied(ke_t5, tmp_path, name):
    examples = simulated_examples(60)
    fit_network(examples, examples[:9], tmp_path, preset(name, ke_t5, steps=2, batch_size=4), Job())
    saved = load_t5(tmp_path / CHECKPOINT)
    assert not torch.equal(saved.lm_head.weight, saved.shared.weight)
    assert not saved.config.scale_decoder_outputs
    assert len(Writer.load(tmp_path).write([examples[0].input])) == 1


@pytest.mark.real_data
def test_resizing_leaves_flan_t5s_answers_unchanged(tmp_path):
    folder = locate("google/flan-t5-small")
    tokenizer, t5 = AutoTokenizer.from_pretrained(folder), load_t5(folder)
    questions = ["translate English to German: How old are you?", "What is the capital of France?"]
    before = [
        tokenizer.decode(
            t5.generate(**tokenizer(q, return_tensors="pt"), max_new_tokens=12)[0],
            skip_special_tokens=True,
        )
        for q in questions
    ]
    scores, rows = pretrained_pieces(folder)
    vocabulary = Vocabulary(scores | {" 대항군": -10.0, " Sitrepville": -10.0})
    move_to_vocabulary(t5, scores, rows, vocabulary)
    t5.save_pretrained(tmp_path)
    t5 = load_t5(tmp_path)
    for question, answer in zip(questions, before, strict=True):
        ids = t5.generate(
            torch.tensor([[*vocabulary.encode([f" {question}"]), EOS]]), max_new_tokens=12
        )
        assert "".join(vocabulary.decode(ids[0].tolist())).strip() == answer
    assert before[0].startswith("Wie")


@pytest.mark.real_data
def test_t5_small_writes_english_after_a_few_steps(shared, tmp_path):
    examples = e2e_data.load(shared, "dev")
    schedule = {
        "steps": 12,
        "checks": 1,
        "batch_size": 8,
        "warmup_steps": 0,
        "optimizer": "adamw",
        "learning_rate": 0.001,
    }
    settings = WriterSettings(
        pretrained="google-t5/t5-small", templates=False, max_report_tokens=60, schedule=schedule
    )
    outcome = fit_network(examples[::3], examples[1::90], tmp_path, settings, Job())
    assert outcome.dev_loss < 3.5  # from scratch it would be above 6
    assert " is " in Writer.load(tmp_path).write([examples[1].input])[0].text
