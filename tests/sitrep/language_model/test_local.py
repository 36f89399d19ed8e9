import pytest

from sitrep.interface.errors import InputError
from sitrep.language_model import (
    LanguageModelSettings,
    Prompt,
    UnavailableError,
    open_language_model,
)
from sitrep.language_model.opening import model_id

PROMPTS = [Prompt("a"), Prompt("b c d a b", "c", (("a", "d"),)), Prompt("d d")]


@pytest.fixture(scope="module", params=["chat", "encoder-decoder"])
def folder(request, tmp_path_factory):
    """A real architecture with random weights."""
    import torch
    import transformers as hub
    from tokenizers import Tokenizer, models, pre_tokenizers

    words = Tokenizer(models.WordLevel({w: n for n, w in enumerate("_$?abcd")}, "?"))
    words.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    tokenizer = hub.PreTrainedTokenizerFast(tokenizer_object=words, eos_token="$")
    torch.manual_seed(0)
    shape = {"vocab_size": 7, "eos_token_id": 1, "hidden_size": 16, "num_hidden_layers": 1}
    if request.param == "chat":
        tokenizer.chat_template = "{% for turn in messages %}{{ turn.content }} {% endfor %}"
        shape |= {"num_attention_heads": 2, "intermediate_size": 16, "initializer_range": 1.0}
        network = hub.LlamaForCausalLM(hub.LlamaConfig(**shape))
    else:
        shape |= {"num_decoder_layers": 1, "decoder_start_token_id": 0}
        network = hub.T5ForConditionalGeneration(hub.T5Config(**shape))
    folder = tmp_path_factory.mktemp("language model")
    network.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder


def opened(folder, **changes):
    return open_language_model(LanguageModelSettings(model=str(folder), **changes))


def test_a_reply_does_not_depend_on_its_batch(folder):
    alone, together = (dict(opened(folder, concurrency=n).replies(PROMPTS, 5)) for n in (1, 3))
    assert alone == together
    assert any(reply.text for reply in alone.values())


def test_a_prompt_that_does_not_fit_is_refused_and_the_budget_holds(folder):
    replies = opened(folder, max_requests=2).replies([Prompt("a " * 5000), *PROMPTS], 5)
    assert next(replies)[1].fault == "refused"
    assert next(replies)[0] == 1
    with pytest.raises(UnavailableError):
        next(replies)


def test_a_missing_model_names_its_setting(tmp_path):
    with pytest.raises(InputError, match=r"language_model\.model"):
        opened(tmp_path / "absent").complete(["a"])


def test_new_weights_in_the_same_folder_are_another_model(tmp_path):
    settings = LanguageModelSettings(model=str(tmp_path))
    (tmp_path / "model.safetensors").write_text("old")
    before = model_id(settings)
    (tmp_path / "model.safetensors").write_text("newer")
    assert model_id(settings) != before
