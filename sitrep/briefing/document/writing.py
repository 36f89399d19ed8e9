"""Writes the document. What is in doubt on the page is in doubt here, in words too, so that the
mark outlives a plain paste. What is proved gets no mark, since the text is there to be changed."""

from dataclasses import replace
from itertools import groupby
from pathlib import Path

from docx.text.paragraph import Paragraph

from sitrep.briefing import marks
from sitrep.briefing.contents import Briefing, Item
from sitrep.briefing.document.overviews import add_overview
from sitrep.briefing.document.paper import Paper
from sitrep.briefing.labels import Labels
from sitrep.briefing.overview.formats import OverviewPart
from sitrep.briefing.page import notices
from sitrep.briefing.settings import Language

MOST_REPORTS = 2000


def write_document(
    briefing: Briefing, language: Language, path: Path, most: int = MOST_REPORTS
) -> None:
    say, overview, items = (
        Labels(language, briefing.type_names),
        OverviewPart(briefing, language),
        briefing.contents.items,
    )
    title = f"{say('title')} {briefing.date}"
    paper, kept = Paper(title, language), _kept(briefing, most)
    paper.add(title, "Title")
    flagged = sum(bool(item.concerns) for item in items)
    counts = say("counts", f"{len(items):,}", f"{flagged:,}")
    paper.add(f"{say('synthetic')} · " * briefing.synthetic + counts, "Note")
    for notice in notices(briefing):
        paper.add(f"{say.notice(notice)} {notice.detail}", "Warning")
    if more := len(items) - len(kept):
        paper.add(overview.say("left_out", f"{more:,}", group="document"), "Warning")
    if overview.shown:
        paper.add(overview.say("title"), "Heading 1")
    for tables in overview.shown:
        add_overview(paper, tables)
    if unshown := overview.unshown(len(overview.shown)):
        paper.add(unshown, "Warning")
    if not items:
        paper.add(say("empty"))
    else:
        _add_summaries(paper, briefing, say, overview)
        for name, is_flagged in (("attention", True), ("rest", False)):
            paper.add(say(name), "Heading 1")
            own = [items[place] for place in kept if bool(items[place].concerns) == is_flagged]
            for item in own:
                _add_report(paper, item, say)
            if not any(bool(item.concerns) == is_flagged for item in items):
                paper.add(say("none"), "Note")
    paper.document.save(str(path))


def _kept(briefing: Briefing, most: int) -> list[int]:
    """First those of the summary, then those that need a look, then the most important."""
    items, summaries = briefing.contents.items, briefing.contents.summaries
    quoted = {place for summary in summaries for place in (*summary.chosen, *summary.withheld)}
    ranked = sorted(
        range(len(items)),
        key=lambda at: (at not in quoted, not items[at].concerns, -items[at].importance.weight),
    )
    return sorted(ranked[:most])


def _add_summaries(paper: Paper, briefing: Briefing, say: Labels, overview: OverviewPart) -> None:
    items = briefing.contents.items
    paper.add(say("summary"), "Heading 1")
    paper.add(overview.say("legend", group="document"), "Note")
    for summary in briefing.contents.summaries[:MOST_REPORTS]:
        paper.add(summary.exercise_id or say("no_exercise"), "Heading 3")
        for place in summary.chosen:
            line = paper.add(style="List Bullet")
            _write_marked(paper, line, items[place])
            remarks = (items[place].table.report_id, *overview.remarks(summary, place))
            paper.write(line, f"  ({' · '.join(remarks)})", "Remark")
        if not summary.chosen:
            paper.add(say("nothing_new"), "Note")
        if names := [items[place].table.report_id for place in summary.withheld]:
            paper.add(f"{say('withheld')} {', '.join(names)}", "Warning")


def _add_report(paper: Paper, item: Item, say: Labels) -> None:
    table, report = item.table, item.report
    heading = paper.add(style="Report Heading")
    paper.write(heading, table.report_id, "Strong")
    about = (table.exercise_id, say.type(table.report_type), say(item.author, group="author"))
    paper.write(heading, f"  {' · '.join(filter(None, about))}")
    _write_marked(paper, paper.add(), item)
    for concern in say.concerns(report):
        paper.add(f"▲ {concern}", "Concern")
    for check in (one for one in item.checks if one.label == "refuted"):
        paper.add(f"▲ {say.verdict(check)}: {report.text[check.start : check.end]}", "Concern")
        for evidence in check.evidence:
            paper.add(f"{evidence.doc_id}: {evidence.text}", "Concern")


def _write_marked(paper: Paper, paragraph: Paragraph, item: Item) -> None:
    bare = replace(item, table=replace(item.table, rows=()))  # no cell is looked up for paper
    for look, runs in groupby(marks.runs(bare), _look):
        text = "".join(run.text for run in runs)
        paper.write(paragraph, text + "[?]" * (look == "Doubted"), look)


def _look(run: marks.Run) -> str:
    is_unchecked = run.statement and run.statement.verdict == "unchecked"
    return "Doubted" if run.doubted else "Unchecked" if is_unchecked else ""
