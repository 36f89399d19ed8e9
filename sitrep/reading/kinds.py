"""The kinds of input: their columns, what people call those, and what makes one example."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from unicodedata import normalize

from sitrep.data.documents import LABELS
from sitrep.data.edit_requests import TASKS
from sitrep.reading.claims import claim_of
from sitrep.reading.limits import MAX_CELL_CHARACTERS, MAX_DOCUMENT_CHARACTERS
from sitrep.text.conllu import read_sentence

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
_TEXT_NAMES: Mapping[str, tuple[str, ...]] = {
    "doc_id": ("document id", "문서번호", "문서ID"),
    "text": ("본문", "내용"),
    "title": ("제목",),
    "question": ("query", "질문", "질의"),
    "answer": ("답", "답변"),
    "claim_id": ("주장번호", "주장ID"),
    "claim": ("주장",),
    "label": ("판정", "라벨", "레이블"),
    "evidence": ("근거", "증거"),
    "source": ("원문", "수정전"),
    "target": ("수정문", "수정후"),
    "task": ("작업",),
    "summary": ("요약", "요약문"),
    "split": USUAL_NAMES["split"],
}

_SPLIT_NAMES: Mapping[str, str] = {
    **dict.fromkeys(("training", "학습", "학습용", "훈련", "훈련용"), "train"),
    **dict.fromkeys(("val", "valid", "validation", "development", "검증", "검증용", "개발"), "dev"),
    **dict.fromkeys(("testing", "평가", "평가용", "시험", "시험용", "테스트"), "test"),
}
_LABEL_NAMES: Mapping[str, str] = {
    **dict.fromkeys(("support", "supports", "true", "참", "사실"), "supported"),
    **dict.fromkeys(("refute", "refutes", "false", "거짓"), "refuted"),
    **dict.fromkeys(("not enough info", "nei", "정보부족", "정보 부족"), "not_enough_info"),
}

# Our columns that hold one of a few words, in any case, and other ways to say those.
CHOICES: Mapping[str, tuple[tuple[str, ...], Mapping[str, str]]] = {
    "split": (("train", "dev", "test"), _SPLIT_NAMES),
    "label": (LABELS, _LABEL_NAMES),
    "task": (tuple(TASKS), {}),
}


@lru_cache(maxsize=4096)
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
    check: Callable[[Mapping[str, str]], object] | None = field(default=None, compare=False)
    """Raises a `ValueError` for a row that is none of this kind."""
    longest_cell: int = MAX_CELL_CHARACTERS
    identity: tuple[str, ...] = ()
    """In a kind of texts, rows that agree in these columns and in their split are one example."""
    shown_as: str | None = None
    """The column that names an example to people, if one does."""
    kept_with: str = "doc_id"
    """Examples that share this column share their split."""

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
# What the briefing's page says of each correction, and of each decision on one.
CORRECTION_COLUMNS = ("correction_id", "based_on", "follows", "author", "written_at", "decision")
REPORTS = Kind(
    "reports",
    required=("report_id", "report"),
    optional=("exercise_id", "source", *CORRECTION_COLUMNS),
    blank_without="report",
)

DOCUMENTS = Kind(
    "documents",
    required=("doc_id", "text"),
    optional=("title",),
    aliases=_TEXT_NAMES,
    longest_cell=MAX_DOCUMENT_CHARACTERS,
    identity=("doc_id",),
    shown_as="doc_id",
)
QUERIES = Kind(
    "queries", ("question", "doc_id"), ("split",), aliases=_TEXT_NAMES, identity=("question",)
)
CLAIMS = Kind(
    "claims",
    required=("claim_id",),
    optional=("claim", "question", "answer", "label", "doc_id", "evidence", "split"),
    aliases=_TEXT_NAMES,
    check=claim_of,
    identity=("claim_id", "claim", "question", "answer"),
    shown_as="claim_id",
)
EDITS = Kind(
    "edits",
    ("source", "target"),
    ("task", "split"),
    aliases=_TEXT_NAMES,
    identity=("source", "task"),
    kept_with="source",
)
TREEBANK = Kind(
    "treebank",
    ("sentence",),
    ("split",),
    check=lambda row: read_sentence(row["sentence"]),
    identity=("sentence",),
    kept_with="sentence",
)
SUMMARIES = Kind(
    "summaries",
    ("doc_id", "summary"),
    ("split",),
    aliases=_TEXT_NAMES,
    identity=("doc_id",),
    shown_as="doc_id",
)

TEXT_KINDS = (DOCUMENTS, QUERIES, CLAIMS, EDITS, TREEBANK, SUMMARIES)
KINDS: dict[str, Kind] = {kind.name: kind for kind in (LOGS, REPORTS, *TEXT_KINDS)}
