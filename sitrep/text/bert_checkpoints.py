"""Reads a published BERT-family checkpoint into the names that `bert.py` uses."""

from typing import Any

import torch
from torch import Tensor

from sitrep.artifacts.pretrained import locate
from sitrep.interface.errors import InputError
from sitrep.text.bert import Shape
from sitrep.text.subwords import Subwords

_BERT = {
    "query_key_value": ["attention.self.query", "attention.self.key", "attention.self.value"],
    "mix": ["attention.output.dense"],
    "mix_norm": ["attention.output.LayerNorm"],
    "expand": ["intermediate.dense"],
    "contract": ["output.dense"],
    "norm": ["output.LayerNorm"],
}
_DISTILBERT = {
    "query_key_value": ["attention.q_lin", "attention.k_lin", "attention.v_lin"],
    "mix": ["attention.out_lin"],
    "mix_norm": ["sa_layer_norm"],
    "expand": ["ffn.lin1"],
    "contract": ["ffn.lin2"],
    "norm": ["output_layer_norm"],
}
_FAMILIES = {
    "bert": ("encoder", _BERT),
    "roberta": ("encoder", _BERT),
    "xlm-roberta": ("encoder", _BERT),
    "distilbert": ("transformer", _DISTILBERT),
}


def read_checkpoint(name: str, layers: int | None) -> tuple[Shape, dict[str, Tensor], Subwords]:
    """The embeddings and the first `layers` layers, with the tokenizer."""
    config, theirs, subwords = _open(name)
    layers = min(layers or config.num_hidden_layers, config.num_hidden_layers)
    stack, names = _FAMILIES[config.model_type]
    # RoBERTa numbers its positions from after the padding id.
    first = config.pad_token_id + 1 if "roberta" in config.model_type else 0
    words = theirs["embeddings.word_embeddings.weight"]
    positions = theirs["embeddings.position_embeddings.weight"][first:]
    types = theirs.get("embeddings.token_type_embeddings.weight", torch.zeros(1, words.size(1)))
    weights = {
        "embed.words.weight": words,
        "embed.positions.weight": positions,
        "embed.types.weight": types,
    }
    for kind in ("weight", "bias"):
        weights[f"embed.norm.{kind}"] = theirs[f"embeddings.LayerNorm.{kind}"]
        for layer in range(layers):
            for ours, parts in names.items():
                tensors = [theirs[f"{stack}.layer.{layer}.{part}.{kind}"] for part in parts]
                weights[f"layers.{layer}.{ours}.{kind}"] = torch.cat(tensors)
    shape = Shape(
        pieces=len(words),
        width=words.size(1),
        layers=layers,
        heads=config.num_attention_heads,
        inner=len(weights["layers.0.expand.bias"]),
        positions=len(positions),
        types=len(types),
        epsilon=getattr(config, "layer_norm_eps", 1e-12),
    )
    return shape, weights, subwords


def _open(name: str) -> tuple[Any, dict[str, Tensor], Subwords]:
    folder = locate(name)
    from transformers import AutoConfig, AutoModel, AutoTokenizer, logging

    logging.set_verbosity_error()  # it would list the pretraining heads that go unused
    logging.disable_progress_bar()
    try:
        config = AutoConfig.from_pretrained(folder, trust_remote_code=False)
        activation = getattr(config, "hidden_act", None) or getattr(config, "activation", None)
        placing = getattr(config, "position_embedding_type", "absolute")
        if config.model_type not in _FAMILIES or (activation, placing) != ("gelu", "absolute"):
            raise InputError(
                f"{name} has the type {config.model_type}. An encoder is one of "
                f"{', '.join(_FAMILIES)}, with GELU and absolute positions."
            )
        model = AutoModel.from_pretrained(folder, dtype=torch.float32, trust_remote_code=False)
        tokenizer = AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
    except (OSError, ValueError) as error:
        raise InputError(f"The model {name} cannot be read: {error}") from error
    return config, model.state_dict(), Subwords(tokenizer.backend_tokenizer)
