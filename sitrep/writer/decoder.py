"""Searches for a report's tokens with the served model, on a GPU where there is one."""

import logging
import os
from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from sitrep.interface.errors import DamagedError
from sitrep.training import gpus
from sitrep.writer.card import Card
from sitrep.writer.vocabulary import EOS

log = logging.getLogger(__name__)

_BATCH_TOKENS = {"cpu": 4096, "cuda": 32768}  # of the sources, times the beams

# (sources, beam size, banned tokens) -> each source's beams, best first
Decode = Callable[[Sequence[list[int]], int, Sequence[int]], list[list[list[int]]]]


def open_decoder(folder: Path, card: Card) -> Decode:
    if card.architecture == "seq2seq":
        from sitrep.writer.seq2seq import Seq2SeqDecoder

        return Seq2SeqDecoder(folder, card)
    return Decoder(folder, card)


class Decoder:
    """The model is loaded when it first has work."""

    def __init__(self, folder: Path, card: Card) -> None:
        self._folder, self._card = folder, card

    @cached_property
    def _translator(self) -> Any:
        import ctranslate2

        if gpus.has_gpu():
            try:
                if fault := gpus.cublas_fault():
                    raise RuntimeError(fault)
                return ctranslate2.Translator(str(self._folder), "cuda")
            except (RuntimeError, ValueError) as error:
                log.warning("The writer serves on the CPU. %s", error)
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        try:
            # One thread a batch scales better than several threads on one batch.
            return ctranslate2.Translator(
                str(self._folder), inter_threads=min(cores or 1, 16), intra_threads=1
            )
        except (RuntimeError, ValueError) as error:
            raise DamagedError(f"The model in {self._folder} is damaged: {error}") from error

    def __call__(
        self, sources: Sequence[list[int]], beam: int, banned: Sequence[int] = ()
    ) -> list[list[list[int]]]:
        """Each source's beams, best first. One that ended properly ends with EOS."""
        # With less patience a narrow search stops early, and favours short reports.
        patience = 2 if 1 < beam == self._card.beam else 1
        results = self._translator.translate_batch(
            [list(map(str, source)) for source in sources],
            beam_size=beam,
            num_hypotheses=patience * beam,
            patience=patience,
            length_penalty=self._card.length_penalty,
            batch_type="tokens",
            max_batch_size=_BATCH_TOKENS[self._translator.device] // beam,
            max_input_length=0,  # the default would cut a long table without a word
            max_decoding_length=self._card.max_report_tokens,
            suppress_sequences=[[str(token)] for token in banned],
            end_token=str(EOS),
            return_end_token=True,
        )
        return [[list(map(int, beam)) for beam in result.hypotheses] for result in results]
