"""Synthetic examples and random checkpoints, for measurements and tests that need no download."""

import shutil
import tempfile
from collections import defaultdict
from csv import DictReader
from pathlib import Path

from sitrep import Table
from sitrep.data.example import Example
from sitrep.simulator.logs import simulate

KE_T5_BASE = {"d_model": 768, "d_ff": 2048, "d_kv": 64, "num_heads": 12, "num_layers": 12}
_SMALL = {"d_model": 32, "d_ff": 64, "d_kv": 16, "num_heads": 2, "num_layers": 1}


def simulated_examples(count: int, seed: int = 0) -> list[Example[Table]]:
    tables = defaultdict(list)
    with tempfile.TemporaryDirectory() as folder:
        for path in simulate(Path(folder), count, seed, unreported=0):
            with path.open(encoding="utf-8-sig", newline="") as file:
                for row in DictReader(file):
                    tables[tuple(map(row.pop, ("report_type", "report_id", "exercise_id")))].append(
                        row
                    )
    examples = []
    for (kind, name, exercise), rows in tables.items():
        report, *_ = [row.pop("report") for row in rows]
        examples.append(
            Example(Table.from_rows(rows, kind, name, exercise), (report,), name, exercise, kind)
        )
    return examples


def random_checkpoint(folder: Path, vocabulary: Path, **size: int) -> None:
    """A checkpoint laid out as KE-T5's: T5 1.1, an untied head, and 64,128 embedding rows."""
    import torch
    from transformers import T5Config, T5ForConditionalGeneration

    config = T5Config(
        vocab_size=64128,
        feed_forward_proj="gated-gelu",
        tie_word_embeddings=False,
        decoder_start_token_id=0,
        **_SMALL | size,
    )
    model = T5ForConditionalGeneration(config)
    model.lm_head.weight = torch.nn.Parameter(
        torch.randn_like(model.shared.weight) / config.d_model**0.5
    )
    model.save_pretrained(folder)
    shutil.copyfile(vocabulary, folder / "spiece.model")
