"""Makes a day's briefing from the champions, and keeps it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cache, partial
from hashlib import sha256
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

import pyarrow as pa
import pyarrow.compute as pc
from pydantic import TypeAdapter

from sitrep.artifacts.fingerprint import code_fingerprint, fingerprint
from sitrep.briefing.contents import SYSTEMS, Briefing, Contents, Notice
from sitrep.briefing.desk import Desk, Locate, Read, may_need_documents
from sitrep.reading.assembly import TableKey
from warehouse.datasets.admission import settle
from warehouse.datasets.corpus import Corpus, take_corpus
from warehouse.datasets.correction_ledger import Ledger
from warehouse.models.indexes import INDEX, current_corpus, index_of
from warehouse.models.serving import ServingChecker
from warehouse.outputs.briefing_corrections import Corrector, table_name
from warehouse.outputs.briefing_files import KEPT, dated, kept_briefing, write_briefing
from warehouse.outputs.briefing_inputs import News, gather_news
from warehouse.outputs.checks import check_row, record_checks
from warehouse.outputs.overviews import figures_to_keep, take_survey
from warehouse.store.artifacts import Artifact
from warehouse.store.records import Records
from warehouse.store.releases import Releases, whole_model
from warehouse.store.workspace import Workspace

_FILE = "contents.json"
_REMEMBERED_DAYS = 7


@dataclass(frozen=True)
class Delivered:
    briefing: Briefing
    page: Path
    is_new: bool


def today(workspace: Workspace) -> str:
    return f"{datetime.now(ZoneInfo(workspace.settings.briefing.timezone)):%Y-%m-%d}"


def make_briefing(
    records: Records, date: str, file_ids: Sequence[str] = (), notices: Sequence[Notice] = ()
) -> Delivered:
    """The day's page, or else a page of its own for these logs. `notices` go into its banner."""
    workspace = records.workspace
    with workspace.lock("briefing"):
        days = _days_before(records, date)
        since = days[-1]["until"] if days else 0
        champions = {name: Releases(records, name).standing().champion_id for name in SYSTEMS}
        models = {name: model_id for name, model_id in champions.items() if model_id}
        with workspace.lock("lake"):
            settle(records)
            news = gather_news(records, since, file_ids)
            survey = take_survey(records, date, news, file_ids)
            news = survey.news
            needs_corpus = "verifier" in models and any(map(may_need_documents, news.drafts))
            corpus = take_corpus(workspace) if needs_corpus else None
            is_corrected = bool(records.dataset("corrections").count_rows())
            corrector = Corrector(Ledger(records)) if is_corrected else None
        said = _said_before(days, {item.table.exercise_id for item in news.drafts})
        contents, files, is_new = _contents(records, news, said, models, corpus)
        briefing = Briefing(
            date,
            contents,
            tuple(
                {(n.kind, n.subject or n.sentence): n for n in (*news.notices, *notices)}.values()
            ),
            workspace.settings.synthetic,
            survey.overviews,
            type_names=workspace.settings.briefing.type_names,
            name=f"{date}-{fingerprint(sorted(file_ids))[:6]}" if file_ids else date,
            since=since,
            workspace=fingerprint([path.name[:18] for path in records.files("files")[:1]])[:8],
        )
        briefing, quoted = corrector.applied(briefing, True) if corrector else (briefing, set())
        record = _record(briefing, news.until, sorted({*files, *news.files, *quoted}))
        record["corrections"] = corrector.digest(set(record["tables"])) if corrector else ""
        revised = list(_revised(records, corrector, briefing.name)) if corrector else []
        # Recorded first, so that `retract` knows of every page that there is. An earlier page
        # gets its digest only once it is written, so that a run that dies leaves it to the next.
        records.append("briefings", [*(row | {"corrections": "due"} for _, row in revised), record])
        record_checks(records, _edited(contents, news.files))
        page = write_briefing(workspace, briefing)
        for earlier, _ in revised:
            write_briefing(workspace, earlier, current=False)
        if revised:
            records.append("briefings", [*(row for _, row in revised), record])
        return Delivered(briefing, page, is_new)


def _days_before(records: Records, date: str) -> list[dict[str, Any]]:
    """The last record of each of the latest days' pages, oldest first."""
    made = records.dataset("briefings").to_table(columns=["seq", "date", "name"]).to_pylist()
    last = {row["date"]: row["seq"] for row in made if row["name"] == row["date"] < date}
    wanted = [last[day] for day in sorted(last)[-_REMEMBERED_DAYS:]]
    kept = pc.field("seq").isin(pa.array(wanted, pa.int64()))
    found = records.dataset("briefings").to_table(filter=kept).sort_by("date").to_pylist()
    return [row for row in found if last.get(row["name"]) == row["seq"]]


def _said_before(days: list[dict[str, Any]], exercises: set[str]) -> Read:
    """Each exercise's reports in the last briefing that had any. Quiet nights do not count."""
    said: dict[str, list[str]] = {}
    for row in days:
        own = defaultdict(list)
        for one in row["said"]:
            own[one["exercise_id"]].append(one["report"])
        said |= {name: texts for name, texts in own.items() if name in exercises}
    return said


def _contents(
    records: Records, news: News, said: Read, models: dict[str, str], corpus: Corpus | None
) -> tuple[Contents, list[str], bool]:
    """With the files that it quotes, and whether it had to be made."""
    workspace, checkers = records.workspace, _checkers(records)
    adapter, most = TypeAdapter(Contents), workspace.settings.briefing.summary_reports
    drafts = [sha256(adapter.dump_json(Contents((item,)))).hexdigest() for item in news.drafts]
    basis = drafts, said, models, most, corpus and corpus.facts["content"], checkers["analyst"].id
    name = fingerprint(basis, code_fingerprint("sitrep.briefing.desk"))
    if (stored := Artifact(workspace, "briefings", name)).is_reusable():
        contents = adapter.validate_json((stored.folder / _FILE).read_bytes())
        return contents, stored.facts["made_from"], False
    releases: dict[str, Locate] = {
        system: partial(_folder, workspace, model_id) for system, model_id in models.items()
    }
    # An edit can leave a statement unchecked where the draft had none.
    documents = cache(lambda: corpus or current_corpus(records))
    releases[INDEX] = lambda: index_of(documents(), models.get("retriever"))[0].folder
    contents = replace(
        Desk(releases, lambda author: checkers[author].load()).compose(news.drafts, said, most),
        models=models,
    )
    quoted = {one.doc_id for i in contents.items for check in i.checks for one in check.evidence}
    files = sorted({*news.files, *(documents().files_of(quoted) if quoted else ())})
    if not contents.failures:
        with stored.create() as (folder, facts):
            (folder / _FILE).write_bytes(adapter.dump_json(contents))
            facts.update(made_from=files)
    return contents, files, True


def _checkers(records: Records) -> dict[str, ServingChecker]:
    return {"analyst": ServingChecker.of(records), "writer": ServingChecker.of(records, "writer")}


def _edited(contents: Contents, files: list[str]) -> list[dict[str, Any]]:
    """The verdicts on the texts that the editor has changed. The drafts hold the others."""
    items = (item for item in contents.items if item.author == "writer" and item.draft)
    return [
        check_row(
            TableKey(i.source, i.table.exercise_id, i.table.report_id), "editor", i.report, files
        )
        for i in items
    ]


def _folder(workspace: Workspace, model_id: str) -> Path:
    return whole_model(workspace, model_id).folder


def _record(briefing: Briefing, until: int, files: list[str]) -> dict[str, Any]:
    contents = briefing.contents
    return {
        "date": briefing.date,
        "name": briefing.name,
        "until": until,
        "files": files,
        "reports": len(contents.items),
        "flagged": sum(bool(item.concerns) for item in contents.items),
        "said": [
            {"exercise_id": i.table.exercise_id, "report": i.report.text} for i in contents.items
        ],
        "tables": [table_name(item.key) for item in contents.items],
        "figures": figures_to_keep(briefing),
        "stages": list(contents.seconds),
        "seconds": list(contents.seconds.values()),
    }


def _revised(
    records: Records, corrector: Corrector, but: str
) -> Iterator[tuple[Briefing, dict[str, Any]]]:
    """The earlier pages whose reports have been corrected since, each with its new record."""
    made = records.dataset("briefings")
    named = made.to_table(columns=["name", "seq"]).sort_by("seq").to_pylist()
    for name, seq in {row["name"]: row["seq"] for row in named}.items():
        if name == but or not dated(records.workspace, name, KEPT).exists():
            continue
        own = (pc.field("seq") == seq) & (pc.field("name") == name)
        (row,) = made.to_table(filter=own).to_pylist()
        digest = corrector.digest(set(row["tables"] or ()))
        if digest != (row["corrections"] or "") and (
            kept := kept_briefing(records.workspace, name)
        ):
            briefing, files = corrector.applied(kept, is_latest=False)
            changes = _record(briefing, row["until"], sorted({*files, *row["files"]}))
            yield briefing, changes | {"corrections": digest}
