import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from sitrep.interface.errors import InputError
from sitrep.text.encoder import Encoder, pad
from sitrep.text.encoder_settings import EncoderSettings

TEXTS = ["적 전차 12대를 관측함.", "적 전차 12대가 북쪽으로 이동함.", "Two ships were seen."] * 2
PIECES = ["[CLS]", "[PAD]", "[SEP]", "[UNK]", "[MASK]", "two", "ship", "##s", "were", "seen", "?"]


@pytest.fixture(scope="module")
def small():
    return Encoder.create(EncoderSettings(width=32), TEXTS)


def published(folder, family, **changes):
    """A random checkpoint in the hub's layout. Like KLUE-RoBERTa, it has a BERT tokenizer."""
    from transformers import AutoConfig, AutoModel, BertTokenizer

    sizes = {"hidden_size": 32, "num_hidden_layers": 3, "num_attention_heads": 2}
    config = AutoConfig.for_model(
        family, vocab_size=len(PIECES), pad_token_id=1, initializer_range=0.3, **sizes, **changes
    )
    model = AutoModel.from_config(config).eval()
    model.save_pretrained(folder)
    BertTokenizer({piece: index for index, piece in enumerate(PIECES)}).save_pretrained(folder)
    return model


@pytest.mark.parametrize(
    ("family", "types"), [("bert", 2), ("roberta", 1), ("xlm-roberta", 1), ("distilbert", 1)]
)
def test_a_checkpoint_gives_the_states_that_transformers_gives(tmp_path, family, types):
    theirs = published(tmp_path, family, type_vocab_size=types)
    ours = Encoder.create(EncoderSettings(pretrained=str(tmp_path), frozen_words=False))
    batch = pad(ours.subwords.encode([("Two ships", "were seen?"), "ships"]))
    given_types = {"token_type_ids": batch["types"]} if types > 1 else {}
    expected = theirs(batch["ids"], attention_mask=batch["mask"], **given_types).last_hidden_state
    assert batch["ids"][1, :4].tolist() == [0, 6, 7, 2]
    assert torch.allclose(ours(**batch)[batch["mask"]], expected[batch["mask"]], atol=1e-4)


def test_frozen_and_dropped_layers_are_no_parameters_even_after_loading(tmp_path):
    published(tmp_path / "hub", "bert")
    settings = EncoderSettings(pretrained=str(tmp_path / "hub"), layers=2, frozen_layers=1)
    created = Encoder.create(settings)
    created.save(tmp_path / "ours")
    loaded = Encoder.load(tmp_path / "ours")
    assert {name[:8] for name, _ in loaded.named_parameters()} == {"layers.1"}
    batch = pad(loaded.subwords.encode(["two ships"]))
    assert torch.equal(loaded(**batch), created(**batch))
    assert loaded.subwords.encode(["two [SEP] ships"])[0].ids.count(2) == 1
    assert loaded.subwords.encode_words([["\u200b", "ships"]])[0].words == [(1, 2), (2, 4)]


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
