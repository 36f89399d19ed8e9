"""Checks sentences against their tables with a trained network, and names the cells concerned."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from pydantic import TypeAdapter
from safetensors import numpy as arrays
from safetensors import torch as weights

from sitrep.table import Table
from sitrep.verifier.calibration import Calibration
from sitrep.verifier.reports.network import FIRST_WORD, UNKNOWN, DoubtNetwork, Item, collate
from sitrep.verifier.reports.tracing import UNTRACED, Token, Tracer
from sitrep.verifier.reports.wording import Counts, Wording
from sitrep.verifier.settings import ReportSettings
from sitrep.verifier.verdict import Check, Fact
from sitrep.writer.references import Reference

_CARD, _COUNTS, _WEIGHTS = "reports.json", "wording.safetensors", "reports.safetensors"
_BATCH, _FEWEST_SIGHTINGS = 128, 3
_LONGEST_SENTENCE, _MOST_CELLS = 2000, 20_000


@dataclass(frozen=True)
class _Card:
    tracer: Tracer
    counts: dict[str, Counts]
    calibration: Calibration


def too_large(table: Table, sentence: str) -> str:
    """Why this sentence cannot be checked, if so."""
    if len(sentence) > _LONGEST_SENTENCE:
        return f"The sentence is longer than {_LONGEST_SENTENCE:,} characters."
    if len(table.rows) * len(table.fields) > _MOST_CELLS:
        return f"The table has more than {_MOST_CELLS:,} cells."
    return ""


class ReportChecker:
    def __init__(self, tracer: Tracer, wordings: dict[str, Wording], width: int) -> None:
        self.tracer, self.wordings, self.calibration = tracer, wordings, Calibration()
        self._everywhere: Counter[str] = Counter()
        for wording in wordings.values():
            self._everywhere.update(wording.counts.sentences)
        words = [r for r, n in self._everywhere.items() if n >= _FEWEST_SIGHTINGS and " " not in r]
        values = [value for one in wordings.values() for value in one.counts.traits.values]
        known = dict.fromkeys((UNTRACED, *words, *values))
        self._ids = {word: number for number, word in enumerate(known, FIRST_WORD)}
        self.network = DoubtNetwork(FIRST_WORD + len(known), width)

    @classmethod
    def load(cls, folder: Path, settings: ReportSettings) -> ReportChecker:
        card = TypeAdapter(_Card).validate_json((folder / _CARD).read_bytes())
        together = arrays.load_file(folder / _COUNTS)
        wordings = {
            name: Wording(counts, together[str(number)])
            for number, (name, counts) in enumerate(card.counts.items())
        }
        checker = cls(card.tracer, wordings, settings.width)
        checker.network.load_state_dict(weights.load_file(folder / _WEIGHTS))
        checker.calibration = card.calibration
        return checker

    def save(self, folder: Path) -> None:
        counts = {name: wording.counts for name, wording in self.wordings.items()}
        card = _Card(self.tracer, counts, self.calibration)
        (folder / _CARD).write_bytes(TypeAdapter(_Card).dump_json(card))
        together = {str(n): wording.together for n, wording in enumerate(self.wordings.values())}
        arrays.save_file(together, folder / _COUNTS)
        weights.save_file(self.network.state_dict(), folder / _WEIGHTS)

    def item(self, table: Table, tokens: Sequence[Token], left_out: Collection[str] = ()) -> Item:
        wording = self.wordings[table.report_type]
        values = wording.counts.traits.values
        return Item(
            [self._ids.get(token.word, UNKNOWN) for token in tokens],
            [self._ids[values[at]] for at in wording.traits_of(table).tolist() if at < len(values)],
            wording.features(table, tokens, self._everywhere, left_out),
        )

    @torch.no_grad()
    def doubts(self, items: Sequence[Item]) -> tuple[np.ndarray, np.ndarray]:
        """Scores for true and false, (sentences, 2), and each sentence's most doubtful token."""
        scores, worst = np.zeros((len(items), 2)), np.zeros(len(items), int)
        order = sorted(range(len(items)), key=lambda number: items[number].length)
        for start in range(0, len(order), _BATCH):
            rows = order[start : start + _BATCH]
            batch = collate([items[row] for row in rows], None)
            doubts = self.network.doubts(batch["words"], batch["traits"], batch["features"])
            scores[rows, 1], worst[rows] = doubts.logsumexp(1).numpy(), doubts.argmax(1).numpy()
        return scores, worst

    def __call__(self, sentences: Sequence[tuple[Table, str]]) -> list[Check]:
        checks, traced, items = {}, {}, []
        for number, (table, text) in enumerate(sentences):
            if why := self._unchecked(table, text):
                checks[number] = Check(0, len(text), "not_enough_info", 0.0, note=why)
            else:
                traced[number] = self.tracer.tokens(self.tracer.mentions(table, text))
                items.append(self.item(table, traced[number]))
        scores, worst = self.doubts(items)
        for number, odds, at in zip(traced, self.calibration(scores), worst, strict=True):
            checks[number] = _check(*sentences[number], traced[number], float(odds[1]), at)
        return [checks[number] for number in range(len(sentences))]

    def _unchecked(self, table: Table, text: str) -> str:
        if table.report_type not in self.wordings:
            return f"The verifier has learned too few reports of type {table.report_type}."
        return too_large(table, text)


def _check(table: Table, text: str, tokens: Sequence[Token], doubt: float, worst: int) -> Check:
    stated = [token.reference for token in tokens if token.reference]
    if doubt <= 0.5:
        return Check(0, len(text), "supported", round(1 - doubt, 4), tuple(_facts(table, stated)))
    # What the sentence should have said is likely to be in a cell that it does not repeat.
    facts = tuple(_facts(table, [*stated, *map(Reference, table.fields)]))
    near = tokens[max(0, worst - 1) : worst + 2]
    return Check(0, len(text), "refuted", round(doubt, 4), facts, (), (near[0].start, near[-1].end))


def _facts(table: Table, references: Sequence[Reference]) -> Iterator[Fact]:
    values = (reference._replace(form="").value(table) for reference in references)
    yield from dict.fromkeys(Fact(value.field, value.row, value.text) for value in values if value)
