"""Writes reports with a trained model, and reads tables out where there is none."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from sitrep.table import Table
from sitrep.writer.guard import Guard
from sitrep.writer.readout import read_out
from sitrep.writer.report import Flag, Report
from sitrep.writer.template import realize
from sitrep.writer.vocabulary import EOS

if TYPE_CHECKING:
    from sitrep.writer.card import Card
    from sitrep.writer.decoder import Decode
    from sitrep.writer.encoding import Source

NO_MODEL = "No model has been released yet, so the table is read out field by field."
_WIDER = 3  # when every beam is flagged, one more search is this many times as wide


class Writer:
    """`Writer.load(folder)` opens a release. `Writer()` has no model and reads tables out."""

    def __init__(self) -> None:
        self.card: Card | None = None
        self._decoders: dict[str, Decode] = {}

    @classmethod
    def load(cls, folder: str | PathLike[str]) -> Writer:
        from sitrep.manifest import verify_if_sealed
        from sitrep.writer.card import Card
        from sitrep.writer.decoder import open_decoder

        verify_if_sealed(Path(folder))
        writer = cls()
        writer.card = card = Card.load(Path(folder))
        writer._decoders = {
            n: open_decoder(Path(folder, n), card) for n in set(card.served.values())
        }
        return writer

    def write(self, tables: Sequence[Table]) -> list[Report]:
        """A report for each table, in order."""
        if self.card is None:
            return [replace(read_out(table), notes=(NO_MODEL,)) for table in tables]
        reports: dict[int, Report] = {}
        pending: dict[str, dict[int, Source]] = defaultdict(dict)
        for index, table in enumerate(tables):
            if table.report_type not in self.card.served:
                why = f"The model has learned no report of type {table.report_type}"
                reports[index] = _fallback(table, "unknown_type", why)
            elif (source := self.card.encoder.encode(table)) is None:
                why = f"The table is longer than the model's {self.card.encoder.max_tokens} tokens"
                reports[index] = _fallback(table, "too_long", why)
            else:
                pending[self.card.served[table.report_type]][index] = source
        for name, sources in pending.items():
            search = _Search(self.card, self._decoders[name])
            written = search([tables[index] for index in sources], list(sources.values()))
            reports.update(zip(sources, written, strict=True))
        return [reports[index] for index in range(len(tables))]

    def check(self, text: str, table: Table) -> Report:
        """Run the value guard on any text, such as an analyst's own."""
        return (self.card.guard if self.card else Guard()).check(Report(text), table)


def _fallback(table: Table, kind: str, why: str) -> Report:
    return read_out(table).flagged(Flag(kind, f"{why}, so the table is read out."))


class _Search:
    """Takes the best beam that the guard has nothing against."""

    def __init__(self, card: Card, decode: Decode) -> None:
        self._card, self._decode = card, decode

    def __call__(self, tables: Sequence[Table], sources: Sequence[Source]) -> list[Report]:
        beams = self._decode([source.ids for source in sources], self._card.beam, ())
        reports = [self._best(found, table) for found, table in zip(beams, tables, strict=True)]
        again = defaultdict(list)
        for index, report in enumerate(reports):
            if report.flags:
                again[self._empty_slots(tables[index])].append(index)
        for banned, indices in again.items():
            wider = self._decode(
                [sources[i].ids for i in indices], _WIDER * self._card.beam, banned
            )
            for index, found in zip(indices, wider, strict=True):
                reports[index] = min(reports[index], self._best(found, tables[index]), key=_harm)
        return list(map(self._with_caveats, reports, tables, sources))

    def _best(self, beams: Sequence[list[int]], table: Table) -> Report:
        checked = []
        for ids in beams:
            report = realize(self._card.encoder.vocabulary.decode(ids), table)
            if ids[-1:] != [EOS] or not report.text:
                flag = Flag("unfinished", "The model did not bring the report to an end.")
                report = report.flagged(flag)
            checked.append(self._card.guard.check(report, table))
            if not checked[-1].flags:
                break
        return min(checked, key=_harm)

    def _with_caveats(self, report: Report, table: Table, source: Source) -> Report:
        if source.hidden_rows:
            message = (
                f"The table is too long: the model did not read {source.hidden_rows} middle rows."
            )
            report = report.flagged(Flag("too_long", message))
        if lacking := self._card.guard.coverage.lacking(table):
            message = f"The model has seen no table of this type without {', '.join(lacking)}."
            report = report.flagged(Flag("unusual_table", message))
        if source.unknown_fields:
            note = f"The model has not learned these fields: {', '.join(source.unknown_fields)}."
            report = replace(report, notes=(note,))
        return report

    def _empty_slots(self, table: Table) -> tuple[int, ...]:
        vocabulary = self._card.encoder.vocabulary
        empty = (slot for slot in vocabulary.slots if slot.reference.value(table) is None)
        return tuple(vocabulary.ids[slot] for slot in empty)


def _harm(report: Report) -> tuple[int, int]:
    """A false value is worse than a missing one."""
    return sum(flag.kind != "omission" for flag in report.flags), len(report.flags)
