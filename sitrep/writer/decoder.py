"""Beam search with the served model, on the CPU."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path

from sitrep.interface.errors import DamagedError
from sitrep.writer.card import Card
from sitrep.writer.vocabulary import EOS

_BATCH = 32

# (sources, beam size, banned tokens) -> each source's beams, best first
Decode = Callable[[Sequence[list[int]], int, Sequence[int]], list[list[list[int]]]]


def open_decoder(folder: Path, card: Card) -> Decode:
    if card.architecture == "seq2seq":
        from sitrep.writer.seq2seq import Seq2SeqDecoder

        return Seq2SeqDecoder(folder, card)
    return Decoder(folder, card)


class Decoder:
    def __init__(self, folder: Path, card: Card) -> None:
        import ctranslate2

        self._card = card
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        try:
            # One thread a batch scales better than several threads on one batch.
            self._translator = ctranslate2.Translator(
                str(folder), inter_threads=min(cores or 1, 16), intra_threads=1
            )
        except (RuntimeError, ValueError) as error:
            raise DamagedError(f"The model in {folder} is damaged: {error}") from error

    def __call__(
        self, sources: Sequence[list[int]], beam: int, banned: Sequence[int] = ()
    ) -> list[list[list[int]]]:
        """Each source's beams, best first. One that ended properly ends with EOS."""
        # With less patience a narrow search stops early, and favours short reports.
        patience = 2 if beam == self._card.beam else 1
        results = self._translator.translate_batch(
            [list(map(str, source)) for source in sources],
            beam_size=beam,
            num_hypotheses=patience * beam,
            patience=patience,
            length_penalty=self._card.length_penalty,
            max_batch_size=_BATCH,
            max_input_length=0,  # the default would cut a long table without a word
            max_decoding_length=self._card.max_report_tokens,
            suppress_sequences=[[str(token)] for token in banned],
            end_token=str(EOS),
            return_end_token=True,
        )
        return [[list(map(int, beam)) for beam in result.hypotheses] for result in results]
