"""The briefing's page, in a real browser."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from sitrep import Check, Edit, Evidence, Table, Writer
from sitrep.briefing.contents import Briefing, Contents, Item, Summary
from sitrep.briefing.edits import edited
from sitrep.briefing.formats import as_html, as_markdown
from sitrep.briefing.marks import runs
from sitrep.verifier.verdict import Fact
from tests.browser import browser, visit  # noqa: F401
from warehouse.outputs.briefings import make_briefing
from warehouse.outputs.drafts import due_tables, store_drafts

MARKUP = '<img src="x" onerror="document.title=1"></td></script>[a](b)'


def item(name, text, rows, report_type="ground", exercise_id="E1", **more):
    table = Table.from_rows(rows, report_type, name, exercise_id)
    return Item("default", table, Writer().check(text, table), "writer", **more)


@pytest.fixture(scope="module")
def briefing():
    doubt = Check(
        0, 6, "refuted", 0.9, (Fact("수량", 0, "3"),), (Evidence("교범", MARKUP),), (0, 2)
    )
    items = (
        item(
            "R1",
            "0730에서 0745까지 총 12대.",
            [{"시각": "0730", "수량": 5}, {"시각": "0745", "수량": 7}],
        ),
        item("R2", "전차 99대.", [{"수량": "3"}], exercise_id="E2"),
        item("R3", "적 3대.", [{"수량": "3"}], "air", checks=(doubt,)),
        item(MARKUP, f"비고 {MARKUP}", [{MARKUP: MARKUP}], MARKUP, MARKUP, draft=MARKUP + "x"),
    )
    summaries = (Summary("E1", 2, 1, (0,)), Summary(MARKUP, 1, 0, (3,)))
    return Briefing("2026-03-14", Contents(items, summaries, {"writer": "writer-abc"}))


@pytest.fixture
def seen(briefing, tmp_path, visit):  # noqa: F811
    (tmp_path / "page.html").write_text(as_html(briefing, "ko"), encoding="utf-8")
    return visit(tmp_path / "page.html")


def shown(page):
    return [one.get_attribute("data-id") for one in page.locator("article:visible").all()]


def test_pointing_at_a_value_lights_its_cells(seen):
    for value, cells in (("0745", ["0745"]), ("12", ["5", "7"])):
        seen.page.locator("#r0 b", has_text=value).hover()
        assert seen.page.locator("td.lit").all_text_contents() == cells
    seen.page.locator("#summary b", has_text="0730").hover()
    assert seen.page.locator("#origin td.lit:visible").all_text_contents() == ["0730"]


def test_flagged_reports_come_first_and_filters_narrow_them(seen):
    page = seen.page
    assert shown(page) == ["R2", "R3", "R1", MARKUP]
    assert page.locator("#r1 .doubted").text_content() == "99"
    page.select_option("[name=exercise]", "E1")
    assert shown(page) == ["R3", "R1"]
    page.select_option("[name=flag]", "refuted")
    assert shown(page) == ["R3"]
    page.select_option("[name=type]", "ground")
    assert shown(page) == []
    page.click("#summary a >> nth=0")
    page.fill("[name=words]", "전차")
    assert shown(page) == ["R2"]


def test_a_verdict_opens_its_evidence(seen):
    evidence = seen.page.locator("#r2 details p", has_text="교범")
    seen.page.click("#r2 summary")
    assert not evidence.is_visible()
    seen.page.click("#r2 summary")
    assert evidence.is_visible()


def test_markup_stays_text_and_nothing_loads(seen, briefing):
    assert seen.page.locator("#r3 td").text_content() == MARKUP
    assert not seen.page.locator("img").count()
    assert (seen.requests, seen.errors) == ([], [])
    assert "writer-abc" in seen.page.inner_text("header")
    rendered = MarkdownIt().render(as_markdown(briefing, "en"))
    assert "<img" not in rendered and "<a " not in rendered


def test_a_saved_correction_is_ingested_and_changes_the_training_data(home, visit):  # noqa: F811
    home.put("logs/a.csv", [["E", "007", "t", "청룡대대", 12, ""], ["E", "8", "t", "맹호", 3, ""]])
    home.ingest()
    due, _ = due_tables(home.workspace, None, 10)
    store_drafts(home.records, None, [(one, Writer().write([one.table])[0]) for one in due])
    page = visit(make_briefing(home.records, "2026-03-14").page).page
    page.click("[data-id='007'] .correct")
    page.fill("textarea", corrected := '=청룡대대는 "전차" 12대를\n식별함.')
    page.reload()
    with page.expect_download() as download:
        page.click("#save")
    download.value.save_as(home.path / "inbox/reports" / download.value.suggested_filename)
    home.ingest()
    assert home.references() == {("E", "007"): (corrected,)}
    items = make_briefing(home.records, "2026-03-14").briefing.contents.items
    assert [one.author for one in items] == ["analyst", "read_out"]


@given(st.integers(0, 17), st.integers(0, 4), st.text("가 1", max_size=4))
def test_values_still_point_at_their_text_after_any_edit(start, length, replacement):
    before = item("R", "0730에 전차 12대, 헬기 3대.", [{"시각": "0730", "전차": 12, "헬기": 3}])
    end = start + length
    text = before.report.text[:start] + replacement + before.report.text[end:]
    report = edited(before.report, text, [Edit(start, end, replacement)])
    assert all(text[value.start : value.end] == value.text for value in report.values)
    assert "".join(run.text for run in runs(replace(before, report=report))) == text
