"""The kinds of input: which columns are ours, and what people call them."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from unicodedata import normalize

RESERVED_PREFIX = "sitrep_"
ORIGIN = "sitrep_origin"

# Only names that can mean nothing else: 번호, 유형, id or type may well be a field.
USUAL_NAMES: Mapping[str, tuple[str, ...]] = {
    "report_id": ("report no", "report number", "보고번호", "보고서번호", "보고ID", "보고서ID"),
    "report_type": ("보고유형", "보고서유형", "보고종류", "보고서종류", "보고구분"),
    "exercise_id": ("exercise no", "훈련번호", "훈련ID", "연습번호", "연습ID"),
    "report": ("report text", "보고문", "보고서", "보고내용", "보고문장", "상황보고문"),
    "split": ("분할", "데이터분할"),
}

SPLIT_NAMES: Mapping[str, str] = {
    **dict.fromkeys(("training", "학습", "학습용", "훈련", "훈련용"), "train"),
    **dict.fromkeys(("val", "valid", "validation", "development", "검증", "검증용", "개발"), "dev"),
    **dict.fromkeys(("testing", "평가", "평가용", "시험", "시험용", "테스트"), "test"),
}


def name_key(name: str) -> str:
    """What is left of a column name without its case and spacing."""
    return re.sub(r"[\s_-]+", "", normalize("NFKC", name)).casefold() or name


@dataclass(frozen=True)
class Kind:
    """One kind of input. Columns that are not its own are fields, or else ignored."""

    name: str
    required: tuple[str, ...] = ()
    optional: tuple[str, ...] = ()
    has_fields: bool = False
    blank_without: str | None = None
    """A row in which this column is empty says nothing, and counts as blank."""
    aliases: Mapping[str, tuple[str, ...]] = field(
        default_factory=lambda: USUAL_NAMES, compare=False, repr=False
    )

    @property
    def columns(self) -> tuple[str, ...]:
        return self.required + self.optional

    def own_column(self, name: str) -> str | None:
        """Which of the kind's own columns a file's column name stands for."""
        key = name_key(name)
        for column in self.columns:
            if key in map(name_key, (column, *self.aliases.get(column, ()))):
                return column
        return None


LOGS = Kind(
    "logs",
    optional=("report_id", "report_type", "exercise_id", "report", "split"),
    has_fields=True,
)
REPORTS = Kind(
    "reports",
    required=("report_id", "report"),
    optional=("exercise_id", "source"),
    blank_without="report",
)

KINDS: dict[str, Kind] = {kind.name: kind for kind in (LOGS, REPORTS)}
