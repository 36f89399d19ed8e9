"""A transformers model on this machine: a chat model, a plain decoder or an encoder-decoder."""

from collections.abc import Iterator, Sequence
from contextvars import copy_context
from functools import cached_property
from typing import Any

from sitrep.artifacts.pretrained import locate
from sitrep.interface.errors import InputError, SitrepError
from sitrep.language_model.model import LanguageModel, Prompt, Reply
from sitrep.language_model.settings import LanguageModelSettings

_ADVICE = 'Set `language_model.model` to a folder that holds it, or to "" to do without.'


class LocalModel(LanguageModel):
    def __init__(self, settings: LanguageModelSettings) -> None:
        super().__init__(settings)
        self._where_opened = copy_context()  # it loads later, from where models were found then

    def replies(self, prompts: Sequence[Prompt], max_tokens: int) -> Iterator[tuple[int, Reply]]:
        waiting = list(range(len(prompts)))
        while waiting:
            size = self._spend(min(len(waiting), self.settings.concurrency))
            batch, waiting = {i: self._ids(prompts[i]) for i in waiting[:size]}, waiting[size:]
            config = self._network.config
            room = getattr(config, "max_position_embeddings", None) or 4096
            room -= 0 if config.is_encoder_decoder else max_tokens
            for index in [index for index, ids in batch.items() if len(ids) > room]:
                cause = f"It has {len(batch.pop(index))} tokens, and there is room for {room}."
                yield index, Reply(cause, "refused")
            if batch:
                yield from zip(batch, self._generate(list(batch.values()), max_tokens), strict=True)

    @cached_property
    def _tokenizer(self) -> Any:
        from transformers import AutoTokenizer

        side = "right" if self._network.config.is_encoder_decoder else "left"
        tokenizer = AutoTokenizer.from_pretrained(self._network.name_or_path, padding_side=side)
        tokenizer.pad_token = tokenizer.pad_token or tokenizer.eos_token
        return tokenizer

    @cached_property
    def _network(self) -> Any:
        import torch
        from transformers import AutoConfig, AutoModelForCausalLM, AutoModelForSeq2SeqLM
        from transformers.utils.logging import disable_progress_bar

        from sitrep.training.device import best_device, has_fast_bf16

        disable_progress_bar()
        folder = self._where_opened.run(locate, self.settings.model, _ADVICE)
        device = best_device()
        dtype = torch.bfloat16 if has_fast_bf16(device) else torch.float32
        try:
            config = AutoConfig.from_pretrained(folder, trust_remote_code=False)
            kind = AutoModelForSeq2SeqLM if config.is_encoder_decoder else AutoModelForCausalLM
            network = kind.from_pretrained(folder, dtype=dtype, trust_remote_code=False)
            return network.to(device).eval()
        except (ValueError, OSError, torch.OutOfMemoryError) as error:
            cause = str(error).partition("\n")[0]
            raise InputError(f"{self.settings.model} cannot be loaded: {cause}") from error

    def _ids(self, prompt: Prompt) -> list[int]:
        tokenizer = self._tokenizer
        if not tokenizer.chat_template:
            return tokenizer(prompt.as_text(), verbose=False).input_ids
        text = tokenizer.apply_chat_template(
            prompt.as_chat(), tokenize=False, add_generation_prompt=True, enable_thinking=False
        )
        return tokenizer(text, add_special_tokens=False, verbose=False).input_ids

    def _generate(self, batch: list[list[int]], max_tokens: int) -> list[Reply]:
        import torch

        network, tokenizer = self._network, self._tokenizer
        inputs = tokenizer.pad({"input_ids": batch}, return_tensors="pt").to(network.device)
        own = network.generation_config.eos_token_id
        ends = {tokenizer.eos_token_id, *(own if isinstance(own, list) else [own])} - {None}
        try:
            written = network.generate(
                **inputs,
                max_new_tokens=max_tokens,
                do_sample=False,
                eos_token_id=sorted(ends),
                pad_token_id=tokenizer.pad_token_id,
            )
        except torch.OutOfMemoryError as error:
            raise SitrepError("Out of memory. Lower `language_model.concurrency`.") from error
        start = 1 if network.config.is_encoder_decoder else inputs.input_ids.size(1)
        return [
            self._reply(tokenizer.decode(ids, skip_special_tokens=True), ends.isdisjoint(ids))
            for ids in written[:, start:].tolist()
        ]
