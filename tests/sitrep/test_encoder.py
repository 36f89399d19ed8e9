import json

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from sitrep.interface.errors import InputError
from sitrep.text.encoder import Encoder, pad
from sitrep.text.encoder_settings import EncoderSettings
from sitrep.text.int8 import to_int8
from tests.checkpoints import published

TEXTS = ["적 전차 12대를 관측함.", "적 전차 12대가 북쪽으로 이동함.", "Two ships were seen."] * 2
DEBERTA_V3 = {
    "relative_attention": True,
    "position_buckets": 16,
    "norm_rel_ebd": "layer_norm",
    "position_biased_input": False,
    "pos_att_type": ["p2c", "c2p"],
}
FAMILIES = {
    "bert": {"type_vocab_size": 2},
    "roberta": {"type_vocab_size": 1},
    "xlm-roberta": {"type_vocab_size": 1},
    "distilbert": {},
    "deberta-v2": DEBERTA_V3,
    "electra": {"embedding_size": 16, "type_vocab_size": 2},
    "modernbert": {"bos_token_id": 0, "eos_token_id": 2, "cls_token_id": 0, "sep_token_id": 2},
}


@pytest.fixture(scope="module")
def small():
    return Encoder.create(EncoderSettings(width=32), TEXTS)


@pytest.mark.parametrize("family", FAMILIES)
def test_a_checkpoint_gives_the_states_that_transformers_gives(tmp_path, family):
    theirs = published(tmp_path, family, **FAMILIES[family])
    ours = Encoder.create(EncoderSettings(pretrained=str(tmp_path), frozen_words=False))
    batch = pad(ours.subwords.encode([("Two ships", "were seen?"), "ships"]))
    has_types = FAMILIES[family].get("type_vocab_size") == 2
    types = {"token_type_ids": batch["types"]} if has_types else {}
    expected = theirs(batch["ids"], attention_mask=batch["mask"].long(), **types).last_hidden_state
    assert batch["ids"][1, :4].tolist() == [0, 6, 7, 2]
    assert torch.allclose(ours(**batch)[batch["mask"]], expected[batch["mask"]], atol=1e-4)


@pytest.mark.parametrize("family", FAMILIES)
def test_states_can_be_changed_between_layers(tmp_path, family):
    published(tmp_path, family, **FAMILIES[family])
    encoder, calls = Encoder.create(EncoderSettings(pretrained=str(tmp_path))), []
    batch = pad(encoder.subwords.encode(["two ships", "were seen?"]))

    def swap(number, states):
        calls.append(number)
        return states.flip(0) if number == 1 else states

    plain = encoder(**batch)
    for side in ("before", "after"):
        assert torch.allclose(encoder(**batch, **{side: swap}).flip(0), plain, atol=1e-5)
    assert calls == [0, 1, 2] * 2
    assert torch.equal(encoder(**batch, wanted=1), plain[:, :1])


@pytest.mark.parametrize("family", FAMILIES)
def test_frozen_and_dropped_layers_are_no_parameters_even_after_loading(tmp_path, family):
    published(tmp_path / "hub", family, **FAMILIES[family])
    settings = EncoderSettings(pretrained=str(tmp_path / "hub"), layers=2, frozen_layers=1)
    created = Encoder.create(settings)
    created.save(tmp_path / "ours")
    loaded = Encoder.load(tmp_path / "ours")
    trained = [name for name, _ in loaded.named_parameters() if "final_norm" not in name]
    assert trained and all(".1." in name for name in trained)
    batch = pad(loaded.subwords.encode(["two ships"]))
    assert torch.equal(loaded(**batch), created(**batch))
    assert loaded.subwords.encode(["two [SEP] ships"])[0].ids.count(2) == 1
    assert loaded.subwords.encode_words([["\u200b", "ships"]])[0].words == [(1, 2), (2, 4)]


def test_a_pretrained_encoder_of_format_1_opens_without_its_checkpoint(small, tmp_path):
    small.save(tmp_path)
    config = json.loads((tmp_path / "encoder.json").read_text())
    config["settings"] |= {"pretrained": "gone/model", "frozen_words": False}
    (tmp_path / "encoder.json").write_text(json.dumps(config))
    batch = pad(small.subwords.encode(TEXTS))
    assert torch.equal(Encoder.load(tmp_path)(**batch), small(**batch))


def test_a_checkpoint_with_no_tokenizer_is_refused(tmp_path):
    published(tmp_path)
    (tmp_path / "tokenizer.json").unlink()
    with pytest.raises(InputError, match="holds no tokenizer files"):
        Encoder.create(EncoderSettings(pretrained=str(tmp_path)))


def test_a_model_of_another_family_is_refused(tmp_path):
    published(tmp_path, "albert")
    with pytest.raises(InputError, match="has the type albert"):
        Encoder.create(EncoderSettings(pretrained=str(tmp_path)))


def test_a_learned_tokenizer_spells_digits_singly_and_tells_unseen_characters_apart(small):
    text = "전차 12대"
    known, first, second = small.subwords.encode([text, "뷁", "쀍"])
    assert [text[a:b].strip() for a, b in known.offsets[1:-1]] == ["전차", "1", "2", "대"]
    assert first.ids != second.ids


@given(st.lists(st.text(max_size=4), max_size=6))
def test_every_word_gets_its_own_tokens(small, words):
    (tokens,) = small.subwords.encode_words([words])
    assert len(tokens.words) == len(words)
    assert [at for span in tokens.words for at in range(*span)] == list(range(1, len(tokens) - 1))


def test_long_text_is_cut_only_when_asked_and_says_so(small):
    long = "전차 " * 600
    assert [t.cut for t in small.subwords.encode([long, "전차"], 16)] == [True, False]
    with pytest.raises(InputError, match="reads 512"):
        small(**pad(small.subwords.encode([long])))


def test_padding_changes_nothing_and_a_saved_encoder_is_the_same(small, tmp_path):
    small.save(tmp_path)
    loaded = Encoder.load(tmp_path)
    alone = small(**pad(small.subwords.encode(["적 뷁"])))[0]
    padded = loaded(**pad(loaded.subwords.encode(["적 뷁", TEXTS[1]])))[0]
    assert torch.allclose(alone, padded[: len(alone)], atol=1e-5)


@pytest.mark.skipif(torch.backends.quantized.engine != "x86", reason="int8 is for x86")
def test_int8_is_close_and_the_same_in_any_batch():
    torch.manual_seed(0)
    model, states = torch.nn.Sequential(torch.nn.Linear(64, 32)), torch.randn(3, 5, 64)
    states[1] *= 1000
    states[2] = 0
    exact = model(states)
    to_int8(model)
    assert 0 < (model(states) - exact)[0].abs().max() < 0.05
    assert torch.equal(model(states)[0], model(states[0]))
    assert torch.allclose(model(states)[2], exact[2])
