"""The overview on the page, in a real browser."""

from dataclasses import replace

import pytest
from axe_playwright_python.sync_playwright import Axe
from markdown_it import MarkdownIt

from sitrep.briefing.formats import as_html, as_markdown
from sitrep.briefing.overview import formats
from tests.browser import browser, visit  # noqa: F401
from tests.overviews import BATTLE, MARKUP, PROFILE, briefing_on

EVERY = ["R0", "R1", "R2", "R3"]


@pytest.fixture(scope="module")
def briefing():
    rows = [*BATTLE[:-1], BATTLE[-1] | {"진영": MARKUP}]
    return briefing_on(rows, PROFILE)


@pytest.fixture
def seen(briefing, tmp_path, visit):  # noqa: F811
    (tmp_path / "page.html").write_text(as_html(briefing, "ko"), encoding="utf-8")
    own = visit(tmp_path / "page.html")
    yield own
    assert (own.requests, own.errors) == ([], [])


def shown(page):
    return page.eval_on_selector_all("article:not([hidden])", "own => own.map(a => a.dataset.id)")


def test_a_figure_opens_its_rows_and_markup_in_them_is_text(seen, briefing):
    page = seen.page
    page.click(".tile [data-title='홍군 손실']")
    cells = page.locator(".choice td").all_text_contents()
    assert {"2026-03-14 06:20", "2026-03-14 06:21", MARKUP, "a.csv:4"} <= set(cells)
    assert (page.locator(".choice tr").count(), shown(page)) == (3, ["R1"])
    page.reload()
    assert (page.locator(".choice tr").count(), shown(page)) == (3, ["R1"])
    assert MARKUP in page.locator(".grids th").all_text_contents()
    assert not page.locator("img").count()
    results = Axe().run(page, context="#overview")
    assert not results.violations_count, results.generate_report()
    page.click("#clear")
    assert (page.locator(".choice").count(), shown(page)) == (0, EVERY)
    rendered = MarkdownIt().enable("table").render(as_markdown(briefing, "en"))
    assert "<table>" in rendered and "<img" not in rendered and "<a " not in rendered


def test_the_pointer_chooses_a_span_of_time_or_a_mark(seen):
    page, stretches = seen.page, seen.page.locator(".stretch")
    stretches.nth(45).drag_to(stretches.nth(10))
    assert shown(page) == ["R1", "R2"]
    assert page.inner_text(".choice b") == "06:10 – 06:46"
    assert page.locator(".mark.aside").count() == 2
    page.locator(".mark", has_text="청군: 사격 2").click()
    assert (shown(page), page.locator(".mark.aside").count()) == (["R0"], 0)
    page.locator(".mark", has_text="청군: 사격 2").click()
    assert shown(page) == EVERY


def test_the_keyboard_reaches_every_stretch_and_mark(seen):
    page = seen.page
    page.locator(".tile .figure").last.focus()
    for keys, reports in (
        ("Tab Enter", ["R0"]),
        ("End Enter", ["R3"]),
        ("Shift+Home", EVERY),
        ("End " + "ArrowLeft " * 19 + "Shift+ArrowLeft", ["R2"]),
        ("Escape", EVERY),
        ("Tab Home Enter", ["R0"]),
        ("ArrowRight Space", ["R2"]),
        ("ArrowUp Enter", ["R1"]),
    ):
        for key in keys.split():
            page.keyboard.press(key)
        assert shown(page) == reports, keys


def test_sides_and_measures_differ_without_colour(seen):
    looks = seen.page.eval_on_selector_all(
        ".mark",
        """own => own.map(mark => [mark.querySelector("title").textContent.split(": ")[0],
            mark.querySelector("use").getAttribute("href"), mark.classList[2]])""",
    )
    assert len({side for side, _, _ in looks}) == len({shape for _, shape, _ in looks}) == 3
    assert {fill for side, _, fill in looks if side == "홍군"} == {"solid", "faint"}


def test_exercises_past_the_page_s_room_are_told_of(briefing, monkeypatch):
    monkeypatch.setattr(formats, "MOST_BYTES", 1000)
    (first,) = briefing.overviews
    more = first, replace(first, exercise_id="F"), replace(first, exercise_id="G", is_shown=False)
    assert "2 more exercises have no overview" in as_html(replace(briefing, overviews=more), "en")
