"""Every correction that the lake holds, judged against its table, with its present state."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from functools import cached_property
from typing import Any

from sitrep.artifacts.fingerprint import fingerprint
from sitrep.checker.checker import Checker
from sitrep.data.corrections import STANDING
from sitrep.data.table import Table
from sitrep.reading.assembly import TableKey
from warehouse.datasets.correction_states import Decision, Event, Offer, State, replay
from warehouse.intake.report_matching import Line, decides, reports_given, tables_that_fit
from warehouse.intake.tables import Located, keys_table, load_tables
from warehouse.models.serving import ServingChecker
from warehouse.store.catalogue import Catalogue
from warehouse.store.engine import Connection, over_records, rows, sql
from warehouse.store.records import Records

Row = dict[str, Any]

_GIVEN = "given:"
_LONGEST_FRAGMENT = 4000
_STRING = r'\s*:\s*"((?:[^"\\]|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})*)("?)'
_REASONS = {
    "clashing": "Its author had not seen {other}, which stands.",
    "replaced": "It was replaced by {other}.",
}


def key_of(row: Row) -> TableKey:
    return TableKey(*(row[name] or "" for name in TableKey._fields))


class Ledger:
    """The records as they stood when it was made. `add` takes lines that are not ingested yet.

    A correction is judged once, when it is first seen.
    """

    def __init__(self, records: Records) -> None:
        self.records, self.catalogue = records, Catalogue(records)
        history = records.read("corrections")
        self.recorded: dict[str, Row] = {row["correction_id"]: row for row in history}
        self.tables: dict[TableKey, Table] = {}
        self.drafts: dict[TableKey, Row] = {}  # each table's latest
        self.file_names = {version.file_id: version.name for version in self.catalogue.versions}
        self._uncorrected: dict[TableKey, list[Line]] = defaultdict(list)
        self._rows: dict[str, Row] = {}
        self._files: dict[TableKey, Sequence[str]] = {}
        self._offers: dict[TableKey, list[tuple[int, Offer]]] = defaultdict(list)
        self._decisions: dict[str, list[tuple[int, Decision, Line | None]]] = defaultdict(list)
        for row in history:
            # The first release recorded a decision in the status alone.
            old = row["doubt"] is None and row["status"] in ("accepted", "refused")
            if row["decision"] or old:
                accepts = (row["decision"] or row["status"]).startswith("accept")
                who = row["decided_by"] or ""
                decision = Decision(row["correction_id"], row["correction"], accepts, who)
                self._decisions[decision.about].append((row["seq"], decision, None))
        with over_records(records.workspace) as connection:
            self._take(connection, reports_given(records.workspace, self.catalogue, connection))
            for fragment in rows(connection, sql("unreadable_reports")):
                self._take_fragment(fragment)

    @cached_property
    def checker(self) -> Checker:
        return ServingChecker.of(self.records).load()

    def add(self, lines: list[Line]) -> None:
        with over_records(self.records.workspace) as connection:
            self._take(connection, lines)

    def rows(self) -> list[Row]:
        """Rows of the record `corrections`, in the order of arrival."""
        states = {name: state for key in self._offers for name, state in self._states(key).items()}
        return [self._row(row, states.get(name)) for name, row in self._rows.items()]

    def standing(self, key: TableKey) -> list[str]:
        """The texts of people that count as a corrected table's report."""
        states = self._states(key)
        return [one.text for _, one in self._offers[key] if states[one.id].status in STANDING]

    def files_of(self, key: TableKey) -> set[str]:
        return {*self._files[key], *(offer.file_id for _, offer in self._offers[key])}

    def _states(self, key: TableKey) -> dict[str, State]:
        events: list[tuple[int, Event]] = list(self._offers[key])
        for name in dict.fromkeys(offer.id for _, offer in self._offers[key]):
            events += [(since, decision) for since, decision, _ in self._decisions.get(name, ())]
        return replay([event for _, event in sorted(events, key=lambda one: one[0])])

    def _row(self, row: Row, state: State | None) -> Row:
        decisions = sorted(self._decisions.get(row["correction_id"], ()), key=lambda one: one[0])
        lines = [line for _, _, line in decisions if line]
        if not state:  # it has no table, so all that a person can do is to dismiss it
            refusals = [decision for _, decision, _ in decisions if not decision.accepts]
            state = State("refused", "", refusals[-1].author) if refusals else State(row["status"])
        other = "the table's own report" if state.other_id.startswith(_GIVEN) else state.other_id
        reason = f"{_REASONS.get(state.status, '').format(other=other)} {row['doubt']}".strip()
        return row | {
            "status": state.status,
            "reason": reason,
            "other_id": "" if state.other_id.startswith(_GIVEN) else state.other_id,
            "decided_by": state.decided_by,
            "decision_ids": sorted({line["correction_id"] for line in lines}),
            "files": sorted({*row["files"], *(line["file_id"] for line in lines)}),
        }

    def _take(self, connection: Connection, lines: list[Line]) -> None:
        lines = sorted(lines, key=lambda line: (line["since"], line["line"]))
        for line in filter(decides, lines):
            # A decision that is saved again is not made again.
            known = (one for _, _, one in self._decisions[line["follows"]] if one)
            if any(one["correction_id"] == line["correction_id"] for one in known):
                continue
            who, based_on = line["author"] or "", line["based_on"] or ""
            accepts = line["decision"] == "accept"
            decision = Decision(line["follows"], line["report"], accepts, who, based_on)
            self._decisions[decision.about].append((line["since"], decision, line))
        lines = [line for line in lines if not decides(line)]
        fitted = list(zip(lines, tables_that_fit(connection, lines), strict=True))
        apart = {keys[0] for line, keys in fitted if len(keys) == 1 and line["kind"] != "logs"}
        drafts = self._drafts(connection, apart)
        corrected = {
            keys[0]
            for line, keys in fitted
            if len(keys) == 1 and _is_correction(line, drafts.get(keys[0], ()))
        }
        self._locate(connection, corrected)
        for key in corrected & self.tables.keys():
            for line in self._uncorrected.pop(key, ()):
                self._take_offer(line, key, drafts.get(key, []))
        (began,) = connection.execute("SELECT min(seq) FROM record.drafts").fetchall()[0]
        erased = max((v.seq for v in self.catalogue.retracted() if v.kind == "logs"), default=0)
        for line, keys in fitted:
            if len(keys) == 1 and keys[0] in self.tables:
                self._take_offer(line, keys[0], drafts.get(keys[0], []))
            elif len(keys) == 1:
                self._uncorrected[keys[0]].append(line)
            # Reports that come before any draft are training data. One whose table may have been
            # retracted is not copied into the records again.
            elif line["since"] > erased:
                may_correct = line["based_on"] or (began and began < line["since"])
                if may_correct:
                    self._take_stray(line, len(keys))

    def _drafts(self, connection: Connection, keys: set[TableKey]) -> dict[TableKey, list[Row]]:
        connection.register("labelled", keys_table(keys))
        drafts = defaultdict(list)
        for draft in rows(connection, sql("drafts_of_labelled")):
            drafts[key_of(draft)].append(draft)
            self.drafts[key_of(draft)] = draft
        return drafts

    def _locate(self, connection: Connection, keys: Iterable[TableKey]) -> None:
        connection.register("labelled", keys_table(set(keys) - self.tables.keys()))
        located = list(map(Located.of, rows(connection, sql("labelled_tables"))))
        self._files |= {at.key: at.files for at in located}
        self.tables |= load_tables(self.records.workspace, self.catalogue, located)

    def _name(self, line: Line, key: TableKey) -> str:
        """The id that the page gave it. A line that was changed by hand is another correction."""
        name = line["based_on"] and line["correction_id"]
        if not name:
            return fingerprint(key, line["report"])[:10]
        same = self._rows.get(name)
        is_free = not same or same["status"] == "unreadable"
        if is_free or (same and (key_of(same), same["correction"]) == (key, line["report"])):
            return name
        return fingerprint(name, key, line["report"])[:10]

    def _take_offer(self, line: Line, key: TableKey, drafts: list[Row]) -> None:
        text, file_id = line["report"], line["file_id"]
        if not _is_correction(line, drafts):
            given = Offer(_GIVEN + fingerprint(text), text, file_id, is_given=True)
            return self._offers[key].append((line["since"], given))
        name = self._name(line, key)
        if name not in self._rows or self._rows[name]["status"] == "unreadable":
            verdict = self._verdict(name, line, key, drafts)
            files = [file_id, *self._files[key]]
            self._rows[name] = _as_row(line, name, key, "taken") | verdict | {"files": files}
        follows = (*(line["follows"] or "").split(), *filter(None, [line["correction_id"]]))
        based_on, doubt = line["based_on"] or "", self._rows[name]["doubt"]
        offer = Offer(name, text, file_id, based_on, follows if based_on else (), doubt)
        return self._offers[key].append((line["since"], offer))

    def _verdict(self, name: str, line: Line, key: TableKey, drafts: list[Row]) -> Row:
        """The checker's objection, and the draft that the editor learns it from."""
        text, known = line["report"], self.recorded.get(name)
        if known and known["draft"] is not None and known["correction"] == text:
            doubt = known["reason"] if known["doubt"] is None else known["doubt"]
            return {"model_id": known["model_id"], "draft": known["draft"], "doubt": doubt}

        def likeness(draft: Row) -> tuple[bool, float]:
            is_named = draft["report"] == line["based_on"]
            return is_named, SequenceMatcher(a=draft["report"], b=text).ratio()

        # A new champion drafts again, maybe while the analyst is at work on the old draft.
        earlier = [draft for draft in drafts[::-1] if draft["seq"] < line["since"]]
        draft = max(earlier, key=likeness, default={"model_id": None, "report": line["based_on"]})
        flags = self.checker.check(text, self.tables[key]).flags
        doubt = " ".join(flag.message for flag in flags if flag.doubts_a_statement)
        return {"model_id": draft["model_id"], "draft": draft["report"], "doubt": doubt}

    def _take_stray(self, line: Line, fitting: int) -> None:
        key = key_of(line)
        name = self._name(line, key)
        doubt = "Several tables have this report_id." if fitting else "No table has this report_id."
        doubt += " Give its exercise_id." if fitting else ""
        self._rows[name] = _as_row(line, name, key, "unmatched") | {"doubt": doubt, "based_on": ""}

    def _take_fragment(self, fragment: Row) -> None:
        """A line that the reader set aside. What can still be made out of it names it."""
        text = ", ".join(fragment["cells"] or ())[:_LONGEST_FRAGMENT]
        unknown = dict.fromkeys(("correction_id", "author", "written_at", "based_on"), "")
        line = fragment | unknown | {"report": text} | dict(_named_in(text))
        name = line["correction_id"] or fingerprint(line["file_id"], line["line"])[:10]
        if name not in self._rows:
            doubt = f"Line {line['line']} of {line['file']}: {line['reason'].rstrip('.')}."
            self._rows[name] = _as_row(line, name, key_of(line), "unreadable") | {"doubt": doubt}


def _is_correction(line: Line, drafts: Iterable[Row]) -> bool:
    if line["kind"] == "logs":
        return False
    return bool(line["based_on"]) or any(draft["seq"] < line["since"] for draft in drafts)


def _named_in(fragment: str) -> Iterator[tuple[str, str]]:
    """The values in a piece of JSON. Only the report is of use where it is not whole."""
    for column in ("correction_id", "author", "written_at", *TableKey._fields, "report"):
        found = re.search(f'"{column}"{_STRING}', fragment)
        if found and found[1] and (found[2] or column == "report"):
            text = json.loads(f'"{found[1]}"', strict=False)
            yield column, text.encode(errors="replace").decode() + "…" * (not found[2])


def _as_row(line: Line, name: str, key: TableKey, status: str) -> Row:
    return {
        "correction_id": name,
        **key._asdict(),
        "file_id": line["file_id"],
        "files": [line["file_id"]],
        "model_id": None,
        "draft": None,
        "correction": line["report"],
        "status": status,
        **{column: line[column] or "" for column in ("author", "written_at", "based_on")},
    }
