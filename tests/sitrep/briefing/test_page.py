"""The briefing's page, in a real browser."""

import json
from dataclasses import replace

import pytest
from axe_playwright_python.sync_playwright import Axe
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from playwright.sync_api import expect

from sitrep import Check, Edit, Evidence, Table, Writer
from sitrep.briefing.contents import (
    Briefing,
    Contents,
    Correction,
    Corrections,
    Item,
    Notice,
    Summary,
)
from sitrep.briefing.edits import edited
from sitrep.briefing.formats import as_html, as_markdown
from sitrep.briefing.labels import Labels
from sitrep.briefing.marks import runs
from sitrep.briefing.page import Page
from sitrep.facts.report import LOOSE_PROSE, Report
from sitrep.verifier.verdict import Fact
from tests.browser import WHEN, browser, visit  # noqa: F401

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
            [{"시각": "0730", "수량": 5, "비고": "1대대"}, {"시각": "0745", "수량": 7, "비고": ""}],
        ),
        item(
            "R2",
            "수량은 99대임.",
            [{"수량": "3"}],
            exercise_id="E2",
            checks=(Check(0, 6, "supported", 0.99),),
        ),
        item("R3", "적 3대.", [{"수량": "3"}], "air", checks=(doubt,)),
        item(MARKUP, f"비고 {MARKUP}", [{MARKUP: MARKUP}], MARKUP, MARKUP, draft=MARKUP + "x"),
    )
    summaries = (Summary("E1", 2, 1, (0,)), Summary(MARKUP, 1, 0, (3,)))
    entries = (
        Correction("c1", items[1].key, "clashing", items[2].report, MARKUP, other=MARKUP),
        Correction("c2", ("", "", MARKUP), "unmatched", Report(MARKUP), is_placed=False),
    )
    return Briefing(
        "2026-03-14",
        Contents(items, summaries, {"writer": "writer-abc"}),
        (Notice("quarantined", MARKUP, MARKUP, "sitrep quarantine", (items[3].key,), 1),),
        corrections=Corrections(entries),
    )


@pytest.fixture
def seen(briefing, tmp_path, visit):  # noqa: F811
    (tmp_path / "page.html").write_text(as_html(briefing, "ko"), encoding="utf-8")
    return visit(tmp_path / "page.html")


def assert_shown(page, *names):
    script = """names => JSON.stringify(names) === JSON.stringify(
        [...document.querySelectorAll("article:not([hidden])")].map((one) => one.dataset.id))"""
    page.locator("body").evaluate(f"(_, names) => {WHEN}(() => ({script})(names))", list(names))


def lit(page, within):
    return [text.strip() for text in page.locator(f"{within} td.lit").all_text_contents()]


def test_choosing_a_value_lights_every_cell_of_its_expression_under_its_columns_name(seen):
    page = seen.page
    for value, cells in (("0745", ["0745"]), ("12", ["5", "7"])):
        page.locator("#r0 b", has_text=value).hover()
        assert lit(page, "#r0") == lit(page, "#basis") == cells
    assert page.locator("#basis th").all_text_contents() == ["행", "수량"]
    page.locator("#summary b", has_text="0730").dispatch_event("click")
    assert lit(page, "#basis") == ["0730"]


def test_the_keyboard_reaches_values_and_corrects_a_report(seen):
    page, press = seen.page, seen.page.keyboard.press
    page.focus("#r2")
    for key in ("ArrowDown", "ArrowRight", "Tab"):
        press(key)
    assert page.locator(":focus").text_content() == "12"
    assert lit(page, "#basis") == ["5", "7"] and "표로 입증" in page.inner_text("#ruling")
    press("Escape")
    assert page.is_hidden("#basis")
    for key in (*["Shift+Tab"] * 3, "Enter", "End", "x", "Control+Enter"):
        press(key)
    page.keyboard.type("Kim")  # it asked for a name
    press("Tab")
    with page.expect_download() as download:
        press("Enter")
    line = json.loads(download.value.path().read_text(encoding="utf-8"))
    assert (line["author"], line["report"]) == ("Kim", line["based_on"] + "x")


def test_verdicts_stand_on_the_words_and_differ_without_colour(seen):
    looks = seen.page.locator(".legend b").evaluate_all(
        """all => all.map((one) => [getComputedStyle(one).textDecorationLine,
            getComputedStyle(one).textDecorationStyle].join())"""
    )
    assert len(set(looks)) == len(looks) == 4
    false = seen.page.locator("#r1 .text .contradicted")
    assert (false.text_content(), false.get_attribute("data-gives")) == ("99", "3")
    assert "일치" not in seen.page.text_content("#r1") and "%" not in seen.page.text_content("main")


def test_filters_live_in_the_address_and_search_covers_cells_and_typed_text(seen):
    page = seen.page
    assert_shown(page, "R2", "R3", "R1", MARKUP)
    page.select_option("[name=exercise]", "E1")
    page.select_option("[name=flag]", "refuted")
    assert_shown(page, "R3")
    page.go_back()
    assert_shown(page, "R3", "R1")
    page.reload()
    assert_shown(page, "R3", "R1")
    page.click("#r2 .correct")
    page.fill("textarea", "1대대가 적 3대를 식별함.")
    page.click("#clear")
    page.fill("[name=words]", "1대대")
    assert_shown(page, "R3", "R1")
    page.click("#summary a >> nth=1")
    assert_shown(page, "R2", "R3", "R1", MARKUP)
    expect(page.locator("#r3")).to_be_focused()
    assert not seen.errors


def test_the_overviews_choice_filters_and_comes_back_with_the_address(seen):
    page = seen.page
    page.evaluate(
        """() => {
        const detail = { places: [1], label: "09시", key: "hour 9" };
        window.pick = () => document.dispatchEvent(new CustomEvent("sitrep:choose", { detail }));
        document.addEventListener("sitrep:restore", (e) => e.detail.key === detail.key && pick());
        pick();
    }"""
    )
    assert_shown(page, "R2")
    page.click("#clear")
    assert_shown(page, "R2", "R3", "R1", MARKUP)
    page.go_back()
    assert_shown(page, "R2")
    assert page.url.endswith("#pick=hour+9") and page.inner_text("#picked") == "09시"


def test_print_gives_what_is_filtered_says_so_and_has_corrections_whole(seen):
    page = seen.page
    page.click("#r1 .correct")
    page.fill("textarea", long := "\n".join(["전차 3대."] * 30))
    page.select_option("[name=exercise]", "E2")
    page.emulate_media(media="print")
    printed = page.inner_text("body")
    assert long in printed and "훈련 E2. 4건 중 1건" in printed and "0730" not in printed


def test_a_links_target_is_clear_of_the_filter_bar(briefing, tmp_path, visit):  # noqa: F811
    first = briefing.contents.items[0]
    items = [replace(first, table=replace(first.table, report_id=f"R{n}")) for n in range(300)]
    many = Briefing("2026-03-14", Contents(tuple(items), (Summary("E1", 300, 0, (200,)),)))
    (tmp_path / "many.html").write_text(as_html(many, "ko"), encoding="utf-8")
    page = visit(tmp_path / "many.html").page
    page.set_viewport_size({"width": 768, "height": 700})
    page.click("#summary a")
    gap = "(one.getBoundingClientRect().top - filters.getBoundingClientRect().bottom)"
    page.locator("#r200").evaluate(f"one => {WHEN}(() => {gap} >= 0 && {gap} < 300)")
    for _ in range(4):  # the page holds its target in place for so many frames
        page.evaluate("new Promise(requestAnimationFrame)")
    page.focus("[name=author]")
    page.keyboard.type("Kim Minjun")
    assert page.locator("#r200").evaluate(f"one => {gap}") < 300
    page.focus("#r200 .correct")
    for _ in range(6):
        page.keyboard.press("Shift+Tab")
        assert page.evaluate(f"((one) => {gap})(document.activeElement)") >= 0


def test_axe_finds_nothing_serious(seen):
    page = seen.page
    page.click("#r0 .correct")
    page.fill("textarea", "총 12대.")
    page.click("#r1 .text b")
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        found = Axe().run(page).response["violations"]
        assert not [one for one in found if one["impact"] in ("serious", "critical")]


def test_a_verdict_opens_its_evidence(seen):
    evidence = seen.page.locator("#r2 details p", has_text="교범")
    seen.page.click("#r2 .opinion summary")
    expect(evidence).to_be_hidden()
    seen.page.click("#r2 .opinion summary")
    expect(evidence).to_be_visible()


def test_markup_stays_text_and_nothing_loads(seen, briefing):
    assert seen.page.locator("#r3 td").text_content().strip() == MARKUP
    seen.page.click("#r3 .correct")
    seen.page.fill("textarea", MARKUP)
    assert not seen.page.locator("img").count()
    assert (seen.requests, seen.errors) == ([], [])
    assert "writer-abc" in seen.page.text_content(".models")
    rendered = MarkdownIt().render(as_markdown(briefing, "en"))
    assert "<img" not in rendered and "<a " not in rendered


def test_text_typed_on_a_page_of_the_first_release_is_kept(seen):
    key = seen.page.get_attribute("#r0", "data-key")
    seen.page.evaluate("key => { localStorage[`sitrep:${key}`] = '하나' }", key)
    seen.page.evaluate("localStorage['sitrep:abc123'] = '둘'")
    seen.page.reload()
    assert seen.page.input_value("#r0 textarea") == "하나"
    assert seen.page.text_content("#past .copy") == "둘"


@pytest.mark.parametrize(
    ("most", "said"), [(250_000, "tables show only"), (100_000, "reports are left out")]
)
def test_a_page_keeps_to_its_size_and_says_what_it_left_out(most, said):
    long = item("R", "총 600대.", [{"부대": f"{n}중대", "수량": 3} for n in range(200)])
    items = [replace(long, table=replace(long.table, report_id=f"R{n}")) for n in range(100)]
    html = Page(Briefing("2026-03-14", Contents(tuple(items))), "en").html(most)
    assert len(html.encode()) <= most and said in html
    assert (html.count("<article ") == len(items)) == ("reports are left out" not in html)


@given(st.integers(0, 17), st.integers(0, 4), st.text("가 1", max_size=4))
def test_values_still_point_at_their_text_after_any_edit(start, length, replacement):
    before = item("R", "0730에 전차 12대, 헬기 3대.", [{"시각": "0730", "전차": 12, "헬기": 3}])
    end = start + length
    text = before.report.text[:start] + replacement + before.report.text[end:]
    report = edited(before.report, text, [Edit(start, end, replacement)])
    assert all(text[value.start : value.end] == value.text for value in report.values)
    assert "".join(run.text for run in runs(replace(before, report=report))) == text


def test_the_warning_on_loose_wording_is_in_the_readers_language():
    report, say = Report("Norwick burnt down.", flags=(LOOSE_PROSE,)), Labels("ko")
    (line,) = say.concerns(report)
    assert "표와 대조" in line and not say.untranslated(report)
