"""Prepares a T5 for int8, without changing what it computes (SmoothQuant, Xiao et al., 2023).

A few channels of a pretrained T5 are far larger than the rest, and leave those no resolution. Each
such channel is scaled down where it is made, and up again in the weights that read it.
"""

from collections.abc import Callable, Iterator

import torch
from torch import Tensor, nn
from transformers import T5ForConditionalGeneration


@torch.no_grad()
def smooth(t5: T5ForConditionalGeneration, run: Callable[[], object]) -> None:
    """`run` passes some typical input through `t5`, which is changed in place."""
    # The head gets weights of its own. What all its rows share does not affect the softmax.
    t5.lm_head.weight = nn.Parameter(t5.lm_head.weight - t5.lm_head.weight.mean(0))
    links = list(_links(t5))
    peaks: dict[nn.Module, Tensor] = {}

    def note(module: nn.Module, inputs: tuple[Tensor, ...]) -> None:
        peaks[module] = inputs[0].abs().flatten(0, -2).amax(0)

    hooks = [readers[0].register_forward_pre_hook(note) for _, readers in links]
    run()
    for hook in hooks:
        hook.remove()
    for maker, readers in links:
        read = torch.cat([reader.weight for reader in readers]).abs().amax(0)
        # The floors keep a channel that the sample left idle from being blown up.
        made, read = (x.clamp(min=0.3 * x.median() + 1e-8) for x in (peaks[readers[0]], read))
        scale = (made / read).sqrt()
        scale /= scale.median()
        maker.weight /= scale if maker.weight.ndim == 1 else scale[:, None]
        for reader in readers:
            reader.weight *= scale


def _links(t5: T5ForConditionalGeneration) -> Iterator[tuple[nn.Linear, list[nn.Linear]]]:
    """Each layer whose output can be rescaled by channel, with all the layers that read it."""
    across = [block.layer[1].EncDecAttention for block in t5.decoder.block]
    yield t5.encoder.final_layer_norm, [linear for one in across for linear in (one.k, one.v)]
    yield t5.decoder.final_layer_norm, [t5.lm_head]
    for block, attention in zip(t5.decoder.block, across, strict=True):
        yield block.layer[1].layer_norm, [attention.q]
        yield attention.v, [attention.o]
    for block in (*t5.encoder.block, *t5.decoder.block):
        attention, dense = block.layer[0].SelfAttention, block.layer[-1].DenseReluDense
        yield block.layer[0].layer_norm, [attention.q, attention.k, attention.v]
        yield attention.v, [attention.o]
        inputs = [dense.wi_0, dense.wi_1] if t5.config.is_gated_act else [dense.wi]
        yield block.layer[-1].layer_norm, inputs
        if t5.config.is_gated_act or t5.config.dense_act_fn == "relu":
            yield inputs[-1], [dense.wo]
