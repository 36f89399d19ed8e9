"""Training items as token ids, and their batches as tensors."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from random import Random

import torch
from torch import Tensor

from sitrep.writer.corpus import Templated
from sitrep.writer.encoding import TableEncoder
from sitrep.writer.linearize import Mark
from sitrep.writer.settings import WriterSettings
from sitrep.writer.slots import Formula, Slot
from sitrep.writer.vocabulary import BYTES, EOS, PAD, Vocabulary

IGNORED = -100
# Reports of one table share a pass through the encoder, which is most of the cost.
_REPORTS_IN_ITEM = 4
_MOST_REPEATS = 10


@dataclass(frozen=True)
class ReportItem:
    """`names` are the spans of `source` whose cells the reports copy by reference."""

    source: list[int]
    targets: list[list[int]]
    names: list[tuple[int, int]]
    report_type: str
    slice: str

    @property
    def length(self) -> int:
        return len(self.source)

    @property
    def count(self) -> int:
        return len(self.targets)

    @property
    def weight(self) -> int:
        return sum(map(len, self.targets))


def make_items(
    corpus: Sequence[Templated], encoder: TableEncoder, settings: WriterSettings
) -> tuple[list[ReportItem], Counter[str]]:
    """The items, and a count of what did not fit, by reason."""
    items = []
    misfits: Counter[str] = Counter()
    for entry in corpus:
        source = encoder.encode(entry.table)
        if source is None:
            misfits["tables left out, longer than `max_source_tokens`"] += 1
            continue
        misfits["tables read without their middle rows"] += bool(source.hidden_rows)
        encoded = [[*encoder.vocabulary.encode(template), EOS] for template in entry.templates]
        targets = sorted((t for t in encoded if len(t) <= settings.max_report_tokens), key=len)
        misfits["reports left out, longer than `max_report_tokens`"] += len(encoded) - len(targets)
        names = _copied_names(entry, source.ids, encoder.vocabulary)
        kind = entry.table.report_type
        name = kind if settings.best_per_type else ""
        for start in range(0, len(targets), _REPORTS_IN_ITEM):
            items.append(
                ReportItem(source.ids, targets[start : start + _REPORTS_IN_ITEM], names, kind, name)
            )
    return items, +misfits


def mixed(items: Sequence[ReportItem], temperature: float) -> list[ReportItem]:
    """Repeat the items of rare types, so that a type's share grows as its size to 1/temperature."""
    sizes = Counter(item.report_type for item in items)
    largest = max(sizes.values())
    repeats = {name: round((largest / n) ** (1 - 1 / temperature)) for name, n in sizes.items()}
    return [item for item in items for _ in range(min(repeats[item.report_type], _MOST_REPEATS))]


def _is_cell(slot: Slot) -> bool:
    return isinstance(slot.reference, Formula) and slot.reference.is_value


def _copied_names(
    entry: Templated, ids: list[int], vocabulary: Vocabulary
) -> list[tuple[int, int]]:
    copied = [
        {part.reference.field for part in template if isinstance(part, Slot) and _is_cell(part)}
        for template in entry.templates
    ]
    cells = {
        cell
        for field in set.intersection(*copied)
        for cell in entry.table.column(field)
        if any(map(str.isalpha, cell))
    }
    encoded = [vocabulary.encode([f" {cell}"]) for cell in cells]
    edges = {vocabulary.ids[mark] for mark in (Mark.VALUE, Mark.NEXT_ROW, Mark.END_VALUE)}
    at = [position for position, token in enumerate(ids) if token in edges]
    return [(a + 1, b) for a, b in pairwise(at) if ids[a + 1 : b] in encoded]


@dataclass(frozen=True)
class Collator:
    """Swapping a name for noise now and then teaches the model to cope with unseen names."""

    vocabulary: Vocabulary
    scramble: float

    def __call__(self, items: Sequence[ReportItem], random: Random | None) -> dict[str, Tensor]:
        sources = [self._scrambled(item, random) if random else item.source for item in items]
        return {
            "source": _padded(sources, PAD),
            "target": _padded([target for item in items for target in item.targets], IGNORED),
            "owner": torch.tensor([i for i, item in enumerate(items) for _ in item.targets]),
        }

    def _scrambled(self, item: ReportItem, random: Random) -> list[int]:
        source = list(item.source)
        size = len(self.vocabulary.tokens)
        pieces = range(size - len(self.vocabulary.pieces), size)
        for start, end in reversed(item.names):
            if random.random() < self.scramble:
                noise = random.choice((pieces, pieces, BYTES))
                source[start:end] = random.choices(noise, k=random.randint(1, 6))
        return source


def _padded(rows: Sequence[list[int]], filler: int) -> Tensor:
    # Few distinct shapes keep the CPU's cache of compiled kernels small.
    width = -(-max(map(len, rows)) // 4) * 4
    return torch.tensor([row + [filler] * (width - len(row)) for row in rows])
