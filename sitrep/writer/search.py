"""Finds the network's best text that the table bears out."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from typing import TYPE_CHECKING

from sitrep.checker.checker import Checker
from sitrep.checker.claims import GRADES
from sitrep.facts.language import label, labelled
from sitrep.facts.report import DOUBTED, Flag, Report
from sitrep.facts.sheet import Sheet
from sitrep.writer.counters import Counters
from sitrep.writer.slots import Slot, fill, realize
from sitrep.writer.vocabulary import EOS

if TYPE_CHECKING:
    from sitrep.writer.card import Card
    from sitrep.writer.decoder import Decode

_WIDER = 3  # where no beam is sound, one more search is this many times as wide


def is_sound(report: Report) -> bool:
    """Whether it is whole, omits nothing, and has no statement in doubt. A word such as 없음 or
    고속 rests on the table, so it has to be proved."""
    unchecked = (one.text for one in report.statements if one.verdict == "unchecked")
    cues = (label(labelled("cues").match(text)) for text in unchecked)
    return not report.flags and not any(
        cue.startswith(("none", "unknown", "full", *GRADES)) for cue in cues
    )


def replaces(later: Report, first: Report) -> bool:
    """A later text wins only by being true, never by saying less of what can be checked."""

    def omissions(report: Report) -> int:
        return sum(flag.kind == "omission" for flag in report.flags)

    def fields(report: Report) -> int:
        return len({value.field for value in report.values} - {None})

    is_true = all(flag.kind == "omission" for flag in later.flags)
    is_as_open = later.count("unchecked") <= first.count("unchecked", *DOUBTED)
    if not (is_true and is_as_open) or omissions(later) > omissions(first):
        return False
    if all(flag.kind == "omission" for flag in first.flags):
        return omissions(later) < omissions(first) or (
            is_sound(later) and fields(later) >= fields(first)
        )
    return fields(later) >= fields(first)


class Search:
    """Each search is wider than the last, and takes only the tables that have no sound text yet.
    Beams that break a limit are dropped. Only the last search bans a table's failing slots, since
    tables must be alike in those to be decoded together."""

    def __init__(self, card: Card, decode: Decode, checker: Checker) -> None:
        self._card, self._decode, self._checker = card, decode, checker
        self._vocabulary = card.encoder.vocabulary
        self._pairs = {name: set(own) for name, own in card.pairs.items()}
        self.tokens: dict[str, list[int]] = {}  # those of each text that it has weighed

    def __call__(self, sheets: Sequence[Sheet], sources: Sequence[list[int]]) -> list[Report]:
        reports: list[Report | None] = [None] * len(sheets)
        beam, widest = self._card.beam, _WIDER * self._card.beam
        for width in self._widths():
            waiting: dict[tuple[int, ...], list[int]] = defaultdict(list)
            for at, (report, sheet) in enumerate(zip(reports, sheets, strict=True)):
                if report is None or not self._is_settled(report, sheet):
                    waiting[self._failing_slots(sheet) if width == widest else ()].append(at)
            for banned, own in waiting.items():
                distinct = list(dict.fromkeys(tuple(sources[at]) for at in own))
                decoded = self._decode(list(map(list, distinct)), width, banned)
                beams = dict(zip(distinct, decoded, strict=True))
                for at in own:
                    best = self._best(beams[tuple(sources[at])], sheets[at], reports[at])
                    # A flawed greedy text would bar the beams that say less, though they are true.
                    if width >= beam or (best and self._is_settled(best, sheets[at])):
                        reports[at] = best
        return [
            report or self._checked([], sheet)
            for report, sheet in zip(reports, sheets, strict=True)
        ]

    def _widths(self) -> list[int]:
        beam = self._card.beam
        return sorted({1 if self._card.greedy_first else beam, beam, _WIDER * beam})

    def _is_settled(self, report: Report, sheet: Sheet) -> bool:
        return is_sound(report)

    def _counters(self, sheet: Sheet) -> Counters:
        return self._card.style.counters(sheet.table.report_type)

    def _failing_slots(self, sheet: Sheet) -> tuple[int, ...]:
        slots = (self._vocabulary.ids[slot] for slot in self._vocabulary.slots)
        return tuple(own for own in slots if self._is_banned(own, sheet))

    def _is_banned(self, token: int, sheet: Sheet) -> bool:
        if not isinstance(slot := self._vocabulary.tokens[token], Slot):
            return False
        is_foreign = self._card.slots and token not in self._card.slots.get(
            self._card.shape(sheet.table), ()
        )
        return bool(is_foreign) or fill(slot, sheet, self._counters(sheet)) is None

    def _best(self, beams: Sequence[list[int]], sheet: Sheet, best: Report | None) -> Report | None:
        for ids in beams:
            if best and is_sound(best):
                break
            if not any(self._is_banned(token, sheet) for token in set(ids)):
                report = self._checked(ids, sheet)
                best = report if best is None or replaces(report, best) else best
        return best

    def _checked(self, ids: list[int], sheet: Sheet) -> Report:
        report = realize(self._vocabulary.decode(ids), sheet, self._counters(sheet))
        self.tokens.setdefault(report.text, ids)
        if ids[-1:] != [EOS] or not report.text:
            report = report.flagged(
                Flag("unfinished", "The model did not bring the report to an end.")
            )
        elif self._pairs and not self._card.pairs_in(ids) <= self._pairs.get(
            self._card.shape(sheet.table), set()
        ):
            why = "The model has put words together as no report of this type does."
            report = report.flagged(Flag("unusual_wording", why))
        return self._checker.checked(report, sheet)
