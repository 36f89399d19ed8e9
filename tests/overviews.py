"""A small battle, and briefings on rows without a workspace."""

from dataclasses import replace

import pyarrow as pa

from sitrep import Table, Writer
from sitrep.briefing.contents import Briefing, Contents, Item
from sitrep.briefing.overview.contents import Overview
from sitrep.briefing.overview.figures import FILE, LINE
from sitrep.briefing.overview.log import Log
from sitrep.briefing.overview.settings import OverviewSettings
from sitrep.briefing.overview.survey import Request, survey
from sitrep.briefing.summaries import summarize_by_exercise

MARKUP = '</script></title><img src="x" onerror="document.title=1">&amp;<w:b/>[a](b)|'
FIELDS = ("시각", "진영", "종류", "사건", "위도", "경도", "비고")
BATTLE = [
    dict(zip(("report_id", *FIELDS), row, strict=True))
    for row in (
        ("R0", "2026-03-14 06:00", "청군", "전차", "사격", "37.50", "127.00", ""),
        ("R0", "2026-03-14 06:01", "청군", "전차", "사격", "37.50", "127.00", ""),
        ("R1", "2026-03-14 06:20", "홍군", "전차", "파괴", "37.60", "127.20", MARKUP),
        ("R1", "2026-03-14 06:21", "홍군", "전차", "파괴", "37.60", "127.20", ""),
        ("R2", "2026-03-14 06:40", "홍군", "유도탄", "파괴", "37.55", "127.10", ""),
        ("R3", "2026-03-14 07:00", "청군", MARKUP, "파괴", "37.70", "127.30", ""),
    )
]
PROFILE = OverviewSettings(
    side="진영",
    category="종류",
    event="사건",
    sides=("청군", "홍군"),
    measures={
        "shots": {"value": 'count(rows[사건 = "사격"])'},
        "losses": {"value": 'count(rows[사건 = "파괴" and 종류 != "유도탄"])'},
    },
)


def log_of(rows, roles=None):
    """A row with no report_id is a table of its own."""
    fields = list(dict.fromkeys(name for row in rows for name in row if name != "report_id"))
    columns = {name: [str(row.get(name, "")) for row in rows] for name in fields}
    columns["report_id"] = [row.get("report_id", f"R{at}") for at, row in enumerate(rows)]
    columns |= {"report_type": ["t"] * len(rows), FILE: ["a.csv"] * len(rows)}
    return Log(pa.table(columns | {LINE: list(range(2, len(rows) + 2))}), fields, roles)


def surveyed(rows, settings=None, **more):
    log = log_of(rows)
    places = {name: at for at, name in enumerate(log.tables.texts)}
    return survey(log, Request(Overview("default", "E"), places, settings, **more))


def values(overview, measure):
    return {(f.side, f.category): f.value for f in overview.figures if f.measure == measure}


def briefing_on(rows, settings=None, texts=None, most=3):
    """Tables are read out, but for those with a report in `texts`."""
    overview, weighed = surveyed(rows, settings)
    items, writer = [], Writer()
    for at, name in enumerate(dict.fromkeys(row["report_id"] for row in rows)):
        own = [row for row in rows if row["report_id"] == name]
        cells = [{k: v for k, v in row.items() if k != "report_id"} for row in own]
        table, text = Table.from_rows(cells, "t", name, "E"), (texts or {}).get(name)
        report = writer.check(text, table) if text else writer.write([table])[0]
        item = Item("default", table, report, "analyst" if text else "read_out")
        items.append(replace(item, importance=weighed.get(at, item.importance)))
    summaries = summarize_by_exercise(items, {}, None, most)
    return Briefing("2026-03-14", Contents(tuple(items), summaries), overviews=(overview,))
