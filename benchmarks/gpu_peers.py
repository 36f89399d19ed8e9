"""What `gpu_check.py` measures beside the systems: their peers, and two of CUDA's kernels."""

import json
import time
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any

import torch
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoTokenizer, T5ForConditionalGeneration, TrainerCallback

from benchmarks.gpu_cases import Case
from benchmarks.paper_trainer import paper_trainer
from sitrep import Writer, linearize
from sitrep.parser.encoders import LSTM
from sitrep.training import gpus
from sitrep.training.device import best_device
from sitrep.training.job import Job
from sitrep.writer.fit_network import prepare
from sitrep.writer.t5 import CHECKPOINT, load_t5

_WARM_UP = 3  # steps


def peak_gigabytes(reset: bool = True) -> float:
    """Torch's own, since the last reset. CTranslate2's memory is not in it."""
    if not torch.cuda.is_available():
        return 0
    peak = torch.cuda.max_memory_allocated() / 1e9
    if reset:
        torch.cuda.reset_peak_memory_stats()
    return peak


def agree(one: str, other: str) -> bool:
    """Answers in JSON are compared without their confidences."""
    with suppress(ValueError):
        one, other = (json.loads(text, parse_float=lambda _: 0) for text in (one, other))
    return one == other


def _now() -> float:
    torch.get_device_module(best_device()).synchronize()
    return time.perf_counter()


def writer_training(case: Case, steps: int) -> Iterator[str]:
    settings: Any = case.system.settings
    schedule = settings.schedule.model_copy(update={"steps": 10_000})
    loop = prepare(
        case.examples, [], settings.model_copy(update={"schedule": schedule}), Job()
    ).loop
    batch = schedule.batch_size
    ours = [_now() for _ in islice(loop, _WARM_UP + steps)]
    loop.accelerator.free_memory()
    del loop
    our_memory = peak_gigabytes()
    tokenizer, theirs = AutoTokenizer.from_pretrained(settings.pretrained), []
    model = T5ForConditionalGeneration.from_pretrained(settings.pretrained).to(best_device())
    sides = ((linearize(one.input), one.references[0]) for one in case.examples)
    rows = [{"input_ids": tokenizer.encode(a), "labels": tokenizer.encode(b)} for a, b in sides]

    class Timer(TrainerCallback):
        def on_step_end(self, args: Any, state: Any, control: Any, **_: Any) -> None:
            theirs.append(_now())
            control.should_training_stop = len(theirs) == len(ours)

    paper_trainer(model, tokenizer, rows, Timer(), torch.cuda.is_available(), batch).train()
    rate, peer = (batch * steps / (own[-1] - own[_WARM_UP - 1]) for own in (ours, theirs))
    yield (
        f"against Seq2SeqTrainer: {rate / peer:.2f} times; {rate:.0f} and {peer:.0f} reports a "
        f"second, {our_memory:.1f} and {peak_gigabytes():.1f} GB"
    )


def writer_generation(case: Case, folder: Path) -> Iterator[str]:
    """Both at beam 3, from token ids to token ids. So little training leaves no text sound."""
    writer = Writer.load(folder)
    card, decode = writer.card, writer._decoders["served"]
    sources = sorted((card.encoder.encode(one.input).ids for one in case.examples[:256]), key=len)
    t5 = load_t5(folder / CHECKPOINT).to(best_device())

    def generate(own: list[list[int]], beam: int) -> None:
        for start in range(0, len(own), 32):
            ids = pad_sequence(list(map(torch.tensor, own[start : start + 32])), True).to(t5.device)
            limit = card.max_report_tokens
            t5.generate(ids, attention_mask=ids != 0, num_beams=beam, max_new_tokens=limit)

    seconds = []
    for search in (decode, generate):
        search(sources[:2], 3)
        started = _now()
        search(sources, 3)
        seconds.append(_now() - started)
    yield f"against generate: {seconds[1] / seconds[0]:.2f} times, on {decode._translator.device}"
    if gpus.has_gpu() and decode._translator.device != "cuda":
        raise SystemExit("The writer served without the GPU.")


def kernels() -> Iterator[str]:
    device = best_device()
    states = torch.randn(4, 9, 64, device=device)
    with torch.autocast(device.type, torch.bfloat16):
        theirs, ours = torch.nn.LSTM(64, 64).to(device)(states)[0], LSTM(64, 64).to(device)(states)
    yield f"an LSTM under bf16 autocast: torch's gives {theirs.dtype}, and ours {ours.dtype}"
    for is_allowed in (True, False):
        torch.backends.cuda.enable_cudnn_sdp(is_allowed)
        started = time.perf_counter()
        for length in range(40, 80):
            query = torch.randn(8, 16, length, 64, device=device, dtype=torch.bfloat16)
            mask = torch.ones(length, length, device=device, dtype=torch.bool)
            torch.nn.functional.scaled_dot_product_attention(query, query, query, mask)
        how = "allowed" if is_allowed else "off, as shipped"
        yield f"attention on 40 new shapes, with cuDNN's {how}: {_now() - started:.2f} s"
