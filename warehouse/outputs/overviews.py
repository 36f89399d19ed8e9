"""Surveys the whole log of each exercise in a briefing, and keeps its figures."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile
from pathlib import PurePosixPath
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from sitrep.artifacts.fingerprint import fingerprint
from sitrep.briefing.contents import Briefing, Notice
from sitrep.briefing.document.writing import write_document
from sitrep.briefing.overview.contents import Caveat, Importance, Overview
from sitrep.briefing.overview.figures import Earlier
from sitrep.briefing.overview.formats import as_figure_lines
from sitrep.briefing.overview.log import REPORT_TYPE, Log
from sitrep.briefing.overview.survey import Request, survey
from warehouse.models.serving import ServingChecker
from warehouse.outputs.briefing_inputs import News
from warehouse.outputs.exercise_logs import ExerciseLog, exercise_logs
from warehouse.store.catalogue import Catalogue
from warehouse.store.records import Records
from warehouse.store.workspace import Workspace, place

STAFF_SUFFIXES = ("docx", "overview.jsonl")

_MOST_SHOWN, _ROOM_FOR_ROWS = 12, 1_500_000

Exercise = tuple[str, str]  # source and exercise_id


@dataclass(frozen=True)
class Survey:
    """`news` has each draft's importance, and every file that was counted."""

    news: News
    overviews: tuple[Overview, ...] = ()


def take_survey(records: Records, date: str, news: News, file_ids: Sequence[str]) -> Survey:
    """The exercises with most reports come first, and only the first are drawn. If this fails, the
    briefing goes on without it. Use under the `lake` lock."""
    sizes = Counter((item.source, item.table.exercise_id) for item in news.drafts)
    ranks = {exercise: at for at, (exercise, _) in enumerate(sizes.most_common())}
    drafts, files, overviews = list(news.drafts), set(news.files), []
    try:
        for overview, weighed, file_names in _surveys(records, date, news, file_ids, ranks):
            overviews.append(overview)
            files |= file_names
            for at, importance in weighed.items():
                drafts[at] = replace(drafts[at], importance=importance)
    except Exception as error:
        failure = Notice("left_out", "overview", str(error) or type(error).__name__)
        return Survey(replace(news, notices=(*news.notices, failure)))
    finally:
        pa.default_memory_pool().release_unused()
    overviews.sort(key=lambda one: ranks[one.source, one.exercise_id])
    return Survey(replace(news, drafts=drafts, files=sorted(files)), tuple(overviews))


def _surveys(
    records: Records, date: str, news: News, file_ids: Sequence[str], ranks: dict[Exercise, int]
) -> Iterator[tuple[Overview, dict[int, Importance], set[str]]]:
    if not ranks:
        return
    settings, lexicon = records.workspace.settings, ServingChecker.of(records).load().lexicon
    places: dict[Exercise, dict[str, int]] = defaultdict(dict)
    for at, item in enumerate(news.drafts):
        places[item.source, item.table.exercise_id][item.table.report_id] = at
    earlier = _earlier(records, date, file_ids, [name for _, name in ranks])
    mended = Counter(line.partition(":")[0] for v in Catalogue(records).live() for line in v.mends)
    for source in dict.fromkeys(source for source, _ in ranks):
        group = settings.sources[source].group if source in settings.sources else None
        names = [name for own, name in ranks if own == source]
        for whole in exercise_logs(records, source, names, file_ids):
            exercise = source, whole.exercise_id
            heading = _heading(source, whole, bool(file_ids), mended)
            since, figures = earlier.get((*exercise, heading.basis), ("", {}))
            types = whole.rows[REPORT_TYPE].unique().to_pylist()
            roles = {k: v for name in types for k, v in lexicon.of(name).roles.items()}
            request = Request(
                replace(heading, since=since, words=settings.briefing.type_names),
                places[exercise],
                settings.overview.get(source),
                group.time if group else None,
                {} if whole.is_cut else figures,
                _ROOM_FOR_ROWS // min(len(ranks), _MOST_SHOWN) * (ranks[exercise] < _MOST_SHOWN),
            )
            overview, weighed = survey(Log(whole.rows, whole.fields, roles), request)
            yield overview, weighed, {one.file_id for one in whole.files}


def _heading(source: str, whole: ExerciseLog, is_named: bool, mended: Counter[str]) -> Overview:
    paths = [one.path for one in whole.files]
    counts = {
        "too_large": len(whole.rows) * whole.is_cut,
        "quarantined": sum(max(0, one.quarantined - mended[one.file_id]) for one in whole.files),
    }
    return Overview(
        source,
        whole.exercise_id,
        fingerprint(paths) if is_named and not whole.exercise_id else "",
        tuple(PurePosixPath(path).name for path in paths),
        caveats=tuple(Caveat(kind, count) for kind, count in counts.items() if count),
    )


def _earlier(
    records: Records, date: str, file_ids: Sequence[str], exercises: list[str]
) -> dict[tuple[str, str, str], tuple[str, Earlier]]:
    """The date and figures of the last briefing on each exercise. A day's page looks at earlier
    days' pages, and a page of named logs at any that came before it: a rerun is the same."""
    made = records.dataset("briefings").to_table(columns=["seq", "date", "name", "figures"])
    made = made.sort_by([("date", "ascending"), ("seq", "ascending")])
    days, own = made["date"].to_pylist(), f"{date}-{fingerprint(sorted(file_ids))[:6]}"
    latest = {name: at for at, name in enumerate(made["name"].to_pylist())}
    found: dict[tuple[str, str, str], tuple[str, Earlier]] = {}
    for name, at in takewhile(lambda one: one[0] != own, latest.items()):
        if days[at] <= date if file_ids else name == days[at] < date:
            figures = pc.list_flatten(made["figures"].slice(at, 1))
            is_wanted = pc.is_in(pc.struct_field(figures, "exercise_id"), pa.array(exercises))
            kept: dict[Any, Any] = defaultdict(lambda: defaultdict(dict))
            for one in figures.filter(is_wanted).to_pylist():
                measures = kept[one["source"], one["exercise_id"], one["basis"]]
                values = measures[one["measure"], one["expression"]]
                values[one["side"], one["category"]] = one["value"]
            found |= {key: (days[at], dict(measures)) for key, measures in kept.items()}
    return found


def figures_to_keep(briefing: Briefing) -> list[dict[str, Any]]:
    """Those of a log that was cut are of no use to compare with."""
    return [
        {name: getattr(overview, name) for name in ("source", "exercise_id", "basis")}
        | {name: getattr(figure, name) for name in ("measure", "side", "category", "value")}
        | {"expression": counted.definition}
        for overview in briefing.overviews
        if all(caveat.kind != "too_large" for caveat in overview.caveats)
        for counted in overview.measures
        for figure in overview.figures
        if figure.measure == counted.name
    ]


def write_staff_files(
    workspace: Workspace, briefing: Briefing, name: str, current: bool = True
) -> None:
    """The briefing's DOCX and the overview's figures: dated copies, and the `current` ones."""
    out = workspace.out
    with workspace.staging() as area:
        write_document(briefing, workspace.settings.briefing.language, area / "made")
        contents = (area / "made").read_bytes(), as_figure_lines(briefing).encode()
        latest = out / "briefing.docx", out / "overview.jsonl"
        for suffix, content, path in zip(STAFF_SUFFIXES, contents, latest, strict=True):
            for target in (out / "briefings" / f"{name}.{suffix}", *[path] * current):
                (area / "file").write_bytes(content)
                place(area / "file", target)
