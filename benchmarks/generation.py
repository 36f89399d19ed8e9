"""Our generation against `transformers.generate` on one checkpoint: beam 3, batch 32, E2E test.

The model is t5-small as `e2e_recipes.py --recipes t5-small-references --keep DIR` leaves it.
Ours is timed from table to checked report. The peer is timed from token ids to token ids, with our
trimmed vocabulary and batches sorted by length, which both favour it.
"""

import time
from dataclasses import replace
from pathlib import Path

import e2e_data
import e2e_scores
import torch
from command_line import options
from torch.nn.utils.rnn import pad_sequence

from sitrep import Table, Writer
from sitrep.writer.slots import realize
from sitrep.writer.t5 import CHECKPOINT, load_t5


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("model", type=Path)
    arguments = parser.parse_args()
    test = e2e_data.load(arguments.shared, "test")
    writer = Writer.load(arguments.model)
    if not (card := writer.card):
        raise SystemExit(f"{arguments.model} holds no model")
    encoder = card.encoder

    def source_ids(table: Table) -> list[int]:
        source = encoder.encode(table)
        assert source, "every E2E table fits"
        return source.ids

    def realized(ids: list[int], table: Table) -> str:
        parts, counters = encoder.vocabulary.decode(ids), card.style.counters(table.report_type)
        return realize(parts, writer.checker.sheet(table), counters).text

    test.sort(key=lambda example: len(source_ids(example.input)))
    tables = [example.input for example in test]

    started = time.perf_counter()
    ours = [report.text for report in writer.write(tables)]
    our_seconds = time.perf_counter() - started

    writer.card = replace(card, greedy_first=False)
    started = time.perf_counter()
    searched = [report.text for report in writer.write(tables)]
    beam_seconds = time.perf_counter() - started

    t5 = load_t5(arguments.model / CHECKPOINT, attention="sdpa")
    sources = [torch.tensor(source_ids(table)) for table in tables]
    started, outputs = time.perf_counter(), []
    for start in range(0, len(sources), 32):
        ids = pad_sequence(sources[start : start + 32], batch_first=True)
        limit = card.max_report_tokens
        outputs += t5.generate(
            ids, attention_mask=ids != 0, num_beams=3, max_new_tokens=limit
        ).tolist()
    their_seconds = time.perf_counter() - started
    theirs = [realized(ids, table) for ids, table in zip(outputs, tables, strict=True)]

    for name, texts, seconds in (
        ("transformers.generate", theirs, their_seconds),
        ("sitrep, as shipped", ours, our_seconds),
        ("sitrep, greedy_first = false", searched, beam_seconds),
    ):
        bleu = e2e_scores.bleu(texts, test)
        print(f"{name}: {seconds:.1f} s, {their_seconds / seconds:.1f} times, BLEU {bleu:.2f}")


if __name__ == "__main__":
    main()
