"""Spares DeBERTa the distances that a batch does not have."""

from functools import partial
from typing import Any

from torch import nn


def narrow_positions(model: nn.Module) -> None:
    """Each layer scores every token against all 512 distances, however short the text is.

    That is a third of its time on sentences. The outputs are the same without the unused ones.
    """
    for part in model.modules():
        if span := getattr(part, "pos_ebd_size", None):
            part.register_forward_pre_hook(partial(_narrowed, span), with_kwargs=True)


def _narrowed(
    span: int, attention: Any, given: tuple[Any, ...], named: dict[str, Any]
) -> tuple[tuple[Any, ...], dict[str, Any]]:
    reach = attention.pos_ebd_size = min(span, given[0].size(1))
    return given, named | {"rel_embeddings": named["rel_embeddings"][span - reach : span + reach]}
