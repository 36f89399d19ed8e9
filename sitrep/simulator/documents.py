"""Write synthetic documents with their queries, claims and summaries, laid out like an inbox."""

import csv
import json
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from random import Random
from string import Formatter

from sitrep.interface.errors import InputError
from sitrep.simulator import particles
from sitrep.simulator.subjects import NAMES, SUBJECTS, Detail, Subject

_COLUMNS = {
    "documents": ("doc_id", "title", "text"),
    "queries": ("question", "doc_id"),
    "claims": ("claim_id", "claim", "question", "answer", "label", "doc_id", "evidence"),
    "summaries": ("doc_id", "summary"),
}
_PARTICLES = {"은": particles.eun, "이": particles.iga, "을": particles.eul, "으로": particles.euro}
_NUMBERS = range(1, 100)
_QUERIES = 4
_CLAIMS_OF_A_LABEL = 3

Row = dict[str, str]


class _Korean(Formatter):
    def format_field(self, value: object, format_spec: str) -> str:
        return _PARTICLES[format_spec](str(value)) if format_spec else str(value)


_fill = _Korean().format


def simulate_documents(out: Path, documents: int = 80, seed: int = 0) -> list[Path]:
    """Write a CSV file into each of `out/documents`, `queries`, `claims` and `summaries`.

    The same arguments give the same bytes, and different seeds share neither file names nor ids.
    """
    names = list(product(NAMES, _NUMBERS))
    if not 1 <= documents <= len(names):
        raise InputError(f"documents must be from 1 to {len(names)}, not {documents}.")
    if seed < 0:
        raise InputError(f"seed must be 0 or more, not {seed}.")
    rng = Random(f"documents/{seed}")
    rows: dict[str, list[Row]] = {kind: [] for kind in _COLUMNS}
    for index, (word, number) in enumerate(rng.sample(names, documents)):
        subject = SUBJECTS[index % len(SUBJECTS)]
        doc_id = f"{subject.code}-{seed}-{index + 1:04}"
        for kind, row in _invent(rng, subject, _fill(subject.name, word=word, number=number)):
            if kind == "claims":
                row["claim_id"] = f"C-{seed}-{len(rows[kind]) + 1:05}"
            rows[kind].append(row | {"doc_id": doc_id})
    try:
        return [_write(out / kind / f"synthetic-{seed}-{kind}.csv", rows[kind]) for kind in rows]
    except OSError as error:
        raise InputError(
            f"Cannot write synthetic documents into {out}: {error.strerror}."
        ) from error


def _invent(rng: Random, subject: Subject, name: str) -> Iterator[tuple[str, Row]]:
    opening, *key = subject.facts[:3]
    details = rng.sample(subject.facts[3:], len(subject.facts) - 3)
    cut = rng.randint(5, len(details) - _CLAIMS_OF_A_LABEL)
    stated = [opening, *rng.sample(key + details[:cut], len(key) + cut)]
    value = {fact: rng.choice(fact.values) for fact in subject.facts}
    sentence = {fact: _fill(fact.sentence, name=name, v=value[fact]) for fact in stated}

    def claim(fact: Detail, said: object, label: str) -> tuple[str, Row]:
        text = _fill(fact.claim, name=name, v=said)
        asked = {"question": _fill(fact.question, name=name), "answer": text}
        evidence = json.dumps([sentence[fact]] if fact in sentence else [], ensure_ascii=False)
        form = asked if rng.random() < 1 / 3 else {"claim": text}
        return "claims", form | {"label": label, "evidence": evidence}

    title = _fill(subject.title, name=name)
    yield "documents", {"title": title, "text": " ".join(sentence.values())}
    yield "summaries", {"summary": _fill(subject.summary, *(value[f] for f in key), name=name)}
    for fact in rng.sample(stated, _QUERIES):
        yield "queries", {"question": _fill(fact.question, name=name)}
    checked = rng.sample(stated, 2 * _CLAIMS_OF_A_LABEL)
    for true, false, absent in zip(checked[::2], checked[1::2], details[cut:], strict=False):
        # A false value is drawn as a true one is, so the claim alone does not tell them apart.
        wrong = rng.choice([other for other in false.values if other != value[false]])
        yield claim(true, value[true], "supported")
        yield claim(false, wrong, "refuted")
        yield claim(absent, value[absent], "not_enough_info")


def _write(path: Path, rows: list[Row]) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, _COLUMNS[path.parent.name], lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)
    return path
