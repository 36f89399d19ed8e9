"""Where in its table the model looked while it wrote a report."""

from collections.abc import Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

import torch
from transformers import T5ForConditionalGeneration

from sitrep.errors import InputError
from sitrep.example import Example
from sitrep.facts.report import Report
from sitrep.facts.sheet import Sheet
from sitrep.table import Table
from sitrep.writer.card import Card
from sitrep.writer.corpus import with_slots
from sitrep.writer.linearize import Mark
from sitrep.writer.pieces import words
from sitrep.writer.slots import Part, realize
from sitrep.writer.style import aligned
from sitrep.writer.t5 import CHECKPOINT, load_t5
from sitrep.writer.vocabulary import PAD
from sitrep.writer.writer import Writer


@dataclass(frozen=True)
class Explanation:
    """`weights[word][field]` sums to 1 over the fields; `shares` is the whole report's."""

    table: Table
    report: Report
    fields: tuple[str, ...]
    words: tuple[str, ...]
    weights: list[list[float]]
    shares: list[float]


def explain(folder: str | PathLike[str], tables: Sequence[Table]) -> list[Explanation]:
    """Cross-attention, averaged over layers and heads, and summed over each field's tokens."""
    writer = Writer.load(folder)
    card = writer.card
    if not card or not card.served or card.architecture != "t5" or not card.encoder.structure:
        raise InputError(
            "Attention by field needs a T5 writer with structure tokens, not templates alone."
        )
    t5 = load_t5(Path(folder, CHECKPOINT), attention="eager")
    return [_explain(t5, card, *pair) for pair in zip(tables, writer.write(tables), strict=True)]


@torch.inference_mode()
def _explain(
    t5: T5ForConditionalGeneration, card: Card, table: Table, report: Report
) -> Explanation:
    vocabulary = card.encoder.vocabulary
    fields = tuple(
        name for name in card.encoder.fields.get(table.report_type, ()) if any(table.column(name))
    )
    source = card.encoder.encode(table)
    if not source or not fields or not report.text:
        why = " ".join((*(flag.message for flag in report.flags), *report.notes))
        raise InputError(f"The model did not read the table {table.report_id}. {why}")
    sheet, counters = Sheet(table), card.style.counters(table.report_type)
    usable = {slot.reference for slot in vocabulary.slots}.__contains__
    (template,) = with_slots(aligned([Example(table, (report.text,))], card.style), usable)[
        0
    ].templates
    units = _by_word(template)
    encoded = [vocabulary.encode(unit) for unit in units]
    previous = [PAD, *(token for ids in encoded for token in ids)][:-1]
    ids = torch.tensor([source.ids])
    layers = t5(input_ids=ids, decoder_input_ids=torch.tensor([previous]), output_attentions=True)
    attention = torch.cat(layers.cross_attentions).mean((0, 1))  # (report tokens, table tokens)
    # 0 is the type's prefix, and the last token is the end mark: neither belongs to a field.
    field_of = (ids[0, :-1] == vocabulary.ids[Mark.FIELD]).cumsum(0)
    by_field = attention.new_zeros(len(previous), len(fields) + 1).index_add(
        1, field_of, attention[:, :-1]
    )
    by_field = torch.nn.functional.normalize(by_field[:, 1:], p=1)
    weights = [rows.mean(0).tolist() for rows in by_field.split(list(map(len, encoded)))]
    texts = tuple(realize(unit, sheet, counters).text for unit in units)
    return Explanation(table, report, fields, texts, weights, by_field.mean(0).tolist())


def _by_word(template: Sequence[Part]) -> list[list[Part]]:
    units: list[list[Part]] = []
    for part in template:
        for piece in words(part) if isinstance(part, str) else [part]:
            opens = (
                piece.startswith(" ") if isinstance(piece, str) else getattr(piece, "spaced", False)
            )
            if opens or not units:
                units.append([])
            units[-1].append(piece)
    return units
