"""Gives each new document, query, claim, summary, edit and tree its split, once and for good."""

from collections import Counter, defaultdict
from typing import Any

import pyarrow as pa

from schemas.records import RECORDS
from sitrep.artifacts.fingerprint import fingerprint
from sitrep.data.splitting import PARTS, place_groups, shares
from sitrep.reading.kinds import DOCUMENTS, TEXT_KINDS
from warehouse.datasets.table_splits import Splitting
from warehouse.intake.texts import Text, texts_of
from warehouse.store.catalogue import Catalogue
from warehouse.store.records import Records

Row = dict[str, Any]
_OF_DOCUMENTS = [k.name for k in TEXT_KINDS if k.kept_with == "doc_id" and k is not DOCUMENTS]


def place_new_texts(records: Records) -> Splitting:
    """Use under the workspace's `lake` lock."""
    workspace, catalogue = records.workspace, Catalogue(records)
    pending = [
        version
        for kind in TEXT_KINDS
        for version in catalogue.live(kind.name)
        if not records.has("placements", version.file_id)
    ]
    if not pending:
        return Splitting(0)
    stored = records.read("placements")
    known = {(row["kind"], row["key"]): row for row in stored}
    texts = [text for version in pending for text in texts_of(workspace, version)]
    fresh = {(t.kind, t.key): t for t in texts if (t.kind, t.key) not in known}
    few = _few_documents(stored, texts, workspace.settings.split.min_exercises)
    new = {name: _unplaced(text, few) for name, text in fresh.items()}
    _place(list(known.values()), list(new.values()))
    by_file = defaultdict(list)
    for text in texts:
        row = known.get((text.kind, text.key)) or new[text.kind, text.key]
        by_file[text.file_id].append(row | {"file_id": text.file_id})
    for version in pending:
        table = pa.Table.from_pylist(by_file[version.file_id], RECORDS["placements"])
        records.append_batches("placements", [table], key=version.file_id)
    warnings = [
        f"There are few documents, so {kind} are split one by one. Scores may flatter."
        for kind in ("queries", "claims")
        if few and any(t.kind == kind and not t.given and t.group != t.key for t in fresh.values())
    ]
    return Splitting(len(new), tuple(warnings))


def parts_of(records: Records, kind: str) -> dict[str, tuple[str, str]]:
    """The group and the part of each example of a kind, by its key."""
    return {r["key"]: (r["group_id"], r["part"]) for r in records.read("placements", kind=kind)}


def _few_documents(stored: list[Row], texts: list[Text], fewest: int) -> bool:
    about = ("documents", *_OF_DOCUMENTS)
    named = {row["group_id"] for row in stored if row["kind"] == "documents"}
    return len(named | {t.group for t in texts if t.kind in about and t.group != t.key}) < fewest


def _unplaced(text: Text, few_documents: bool) -> Row:
    alone = few_documents and text.kind in _OF_DOCUMENTS
    return {
        "kind": text.kind,
        "key": text.key,
        "example_id": text.example_id,
        "group_id": text.key if alone else text.group,
        "slice": text.rows[0].get("task", ""),
        "given": text.given,
    }


def _place(held: list[Row], new: list[Row]) -> None:
    """Fill in each new row's `part`. Named splits go first, so that their documents follow them."""
    parts: dict[str, list[str]] = defaultdict(list)
    for row in held:
        parts[row["group_id"]].append(row["part"])
    for given in ("test", "dev", "train", ""):
        # Documents go last: what is asked about them is what has to come out 7:1:2.
        for kind in reversed(TEXT_KINDS):
            own = [row for row in (*held, *new) if row["kind"] == kind.name]
            cut_dev = not any(row["given"] in ("dev", "") for row in own)
            _deal([row for row in own if row["given"] == given], parts, shares(given, cut_dev))


def _deal(rows: list[Row], parts: dict[str, list[str]], target: Any) -> None:
    counts: dict[str, list[float]] = defaultdict(lambda: [0.0] * len(PARTS))
    groups: dict[str, list[Row]] = defaultdict(list)
    for row in rows:
        allowed = (part for part in parts[row["group_id"]] if target[PARTS.index(part)])
        if part := row.get("part") or next(allowed, None):
            row["part"] = part
            counts[row["slice"]][PARTS.index(part)] += 1
        else:
            groups[row["group_id"]].append(row)
    order = sorted(groups, key=fingerprint)
    sizes = [Counter(row["slice"] for row in groups[name]) for name in order]
    for name, place in zip(
        order, place_groups(counts, sizes, target) if order else (), strict=True
    ):
        parts[name].append(PARTS[place])
        for row in groups[name]:
            row["part"] = PARTS[place]
