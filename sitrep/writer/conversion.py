"""Converts a trained T5 to the CTranslate2 int8 model that is served."""

from pathlib import Path

import torch
from ctranslate2.converters import Converter
from ctranslate2.converters.transformers import T5Loader
from ctranslate2.specs import ModelSpec
from transformers import T5ForConditionalGeneration

from sitrep.writer.vocabulary import EOS, PAD, UNK


class _InMemory(Converter):
    """The served model's tokens are our ids, as strings."""

    def __init__(self, t5: T5ForConditionalGeneration) -> None:
        self._t5 = t5

    def _load(self) -> ModelSpec:
        loader = T5Loader()
        spec = loader.get_model_spec(self._t5)
        loader.set_vocabulary(spec, [str(index) for index in range(self._t5.config.vocab_size)])
        spec.config.bos_token = spec.config.decoder_start_token = str(PAD)
        spec.config.eos_token, spec.config.unk_token = str(EOS), str(UNK)
        return spec


@torch.no_grad()
def convert(t5: T5ForConditionalGeneration, folder: Path) -> None:
    _InMemory(t5.cpu()).convert(str(folder), quantization="int8", force=True)
