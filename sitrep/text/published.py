"""A published encoder, run by transformers' own class for it, with access to each layer."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import save_file
from torch import Tensor, nn

from sitrep.interface.errors import InputError
from sitrep.text.bert import Hook
from sitrep.text.deberta import narrow_positions
from sitrep.text.subwords import Subwords

# Where each family keeps its layers.
_LAYERS = {
    "bert": "encoder.layer",
    "roberta": "encoder.layer",
    "xlm-roberta": "encoder.layer",
    "distilbert": "transformer.layer",
    "deberta": "encoder.layer",
    "deberta-v2": "encoder.layer",
    "electra": "encoder.layer",
    "modernbert": "layers",
}
_DROPOUTS = ("hidden_dropout_prob", "dropout", "embedding_dropout", "mlp_dropout")
_ATTENTION_DROPOUTS = ("attention_probs_dropout_prob", "attention_dropout")


@contextmanager
def reading(folder: Path) -> Iterator[None]:
    """Around each call that has transformers open a folder."""
    from transformers import logging

    logging.set_verbosity_error()  # it would list the pretraining heads that go unused
    logging.disable_progress_bar()
    try:
        yield
    except (OSError, ValueError) as error:
        raise InputError(f"The model in {folder} cannot be read: {error}") from error


def subwords_of(folder: Path) -> Subwords:
    from transformers import AutoTokenizer

    with reading(folder):
        tokenizer = AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
    return Subwords(tokenizer.backend_tokenizer)


def longest_input(config: Any) -> int:
    """RoBERTa numbers its positions from after the padding id."""
    first = config.pad_token_id + 1 if "roberta" in config.model_type else 0
    return int(config.max_position_embeddings - first)


def inputs_for(config: Any, ids: Tensor, mask: Tensor, types: Tensor | None) -> dict[str, Tensor]:
    """As transformers names them. A model with fewer than two types is given none."""
    inputs = {"input_ids": ids.masked_fill(~mask, config.pad_token_id or 0)}
    if types is not None and getattr(config, "type_vocab_size", 0) > 1:
        inputs["token_type_ids"] = types
    return inputs | {"attention_mask": mask.long()}


class Published(nn.Module):
    def __init__(self, folder: Path, layers: int | None, dropout: float) -> None:
        """It has the first `layers` layers of the checkpoint."""
        from transformers import AutoConfig, AutoModel

        super().__init__()
        with reading(folder):
            config = AutoConfig.from_pretrained(folder, trust_remote_code=False)
            if config.model_type not in _LAYERS:
                raise InputError(
                    f"{folder} has the type {config.model_type}. An encoder is one of "
                    f"{', '.join(_LAYERS)}."
                )
            _adapt(config, layers, dropout)
            self.model = AutoModel.from_pretrained(
                folder, config=config, dtype=torch.float32, trust_remote_code=False
            )
        if getattr(self.model, "pooler", None):
            self.model.pooler = None
        narrow_positions(self.model)
        self.width, self.heads = config.hidden_size, config.num_attention_heads
        self.max_tokens = longest_input(config)
        self.words.register_forward_hook(_in_full_precision)

    @property
    def words(self) -> nn.Module:
        return self.model.get_input_embeddings()

    @property
    def embed(self) -> nn.Module:
        """All that the layers read or share, such as DeBERTa's relative positions."""
        shared = ("embeddings", "embeddings_project", "encoder.rel_embeddings", "encoder.LayerNorm")
        return nn.ModuleList(part for name, part in self.model.named_modules() if name in shared)

    @property
    def layers(self) -> nn.ModuleList:
        return self.model.get_submodule(_LAYERS[self.model.config.model_type])

    def forward(
        self,
        ids: Tensor,
        mask: Tensor,
        types: Tensor | None,
        before: Hook | None,
        after: Hook | None,
        wanted: int | None,
    ) -> Tensor:
        with ExitStack() as hooks:
            for number, layer in enumerate(self.layers):
                if before:
                    entering = partial(_entering, before, number)
                    hooks.enter_context(layer.register_forward_pre_hook(entering))
                if after:
                    leaving = partial(_leaving, after, number)
                    hooks.enter_context(layer.register_forward_hook(leaving))
            output = self.model(**inputs_for(self.model.config, ids, mask, types))
        return output.last_hidden_state[:, :wanted]

    def save(self, folder: Path) -> None:
        """`save_pretrained` fails on a model that is wholly frozen, since it has no parameter."""
        self.model.config.save_pretrained(folder)
        weights = {name: own.cpu().contiguous() for name, own in self.model.state_dict().items()}
        save_file(weights, folder / "model.safetensors", {"format": "pt"})


def _adapt(config: Any, layers: int | None, dropout: float) -> None:
    config.num_hidden_layers = min(layers or config.num_hidden_layers, config.num_hidden_layers)
    if kinds := getattr(config, "layer_types", None):
        config.layer_types = kinds[: config.num_hidden_layers]
    rates = dict.fromkeys(_DROPOUTS, dropout) | dict.fromkeys(_ATTENTION_DROPOUTS, 0.0)
    config.update({name: rate for name, rate in rates.items() if hasattr(config, name)})


def _in_full_precision(module: nn.Module, given: Any, rows: Tensor) -> Tensor:
    """A frozen table of words is kept in half precision."""
    return rows.float()


def _entering(hook: Hook, number: int, layer: nn.Module, given: tuple[Any, ...]) -> tuple[Any, ...]:
    return (hook(number, given[0]), *given[1:])


def _leaving(hook: Hook, number: int, layer: nn.Module, given: Any, output: Any) -> Any:
    if isinstance(output, Tensor):
        return hook(number, output)
    return (hook(number, output[0]), *output[1:])
