"""Where in its table the model looked while it wrote a report."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path

import torch
from transformers import T5ForConditionalGeneration

from sitrep.data.table import Table
from sitrep.facts.report import Report
from sitrep.interface.errors import InputError
from sitrep.writer.card import Card
from sitrep.writer.decoder import open_decoder
from sitrep.writer.linearize import Mark
from sitrep.writer.pieces import words
from sitrep.writer.search import Search
from sitrep.writer.slots import Part, realize
from sitrep.writer.stored_search import StoredSearch
from sitrep.writer.t5 import CHECKPOINT, load_t5
from sitrep.writer.vocabulary import PAD
from sitrep.writer.writer import Writer

NO_NETWORK = (
    "This writer is templates alone, so there is no attention to show. "
    "`sitrep templates` prints them."
)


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
    """Cross-attention, averaged over layers and heads, and summed over each field's tokens.

    The text is the network's own. Where `write` gives another, a note says so.
    """
    writer = Writer.load(folder)
    card = writer.card
    if not card or not card.served:
        raise InputError(NO_NETWORK)
    if card.architecture != "t5" or not card.encoder.structure:
        raise InputError("Attention by field needs a T5 writer with structure tokens.")
    t5 = load_t5(Path(folder, CHECKPOINT), attention="eager")
    return [_explain(t5, writer, card, Path(folder), table) for table in tables]


@torch.inference_mode()
def _explain(
    t5: T5ForConditionalGeneration, writer: Writer, card: Card, folder: Path, table: Table
) -> Explanation:
    vocabulary, kind = card.encoder.vocabulary, table.report_type
    fields = tuple(name for name in card.encoder.fields.get(kind, ()) if any(table.column(name)))
    (report,), source = writer.write([table]), card.encoder.encode(table)
    if not source or not fields or kind not in card.served:
        why = " ".join((*(flag.message for flag in report.flags), *report.notes))
        raise InputError(f"The model did not read the table {table.report_id}. {why}")
    sheet, counters = writer.checker.sheet(table), card.style.counters(kind)
    decode = open_decoder(folder / card.served[kind], card)
    search = (StoredSearch if card.guard else Search)(card, decode, writer.checker)
    (own,) = search([sheet], [source.ids])
    if not own.text:
        raise InputError(f"The model has no text that the table {table.report_id} bears out.")
    if own.text != report.text:
        way = "a template" if report.written_by == "template" else "a read-out"
        note = f"This is the network's text. `write` gives {way} instead: {report.text}"
        report = replace(own, notes=(note,), written_by="model")
    units = _by_word(vocabulary.decode(search.tokens[own.text]))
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
