"""Analysts at work in their browsers over a change of day, with files and with `sitrep serve`."""

from contextlib import ExitStack
from datetime import datetime
from random import Random
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from tests.browser import PATIENCE_MS, browser  # noqa: F401
from tests.serving import DRAFT, add_drafted, serving
from warehouse.datasets.corrections import standing_corrections
from warehouse.outputs import briefings

EVENING = datetime.fromisoformat("2026-03-14T23:50+09:00")
MORNING = datetime.fromisoformat("2026-03-15T06:00+09:00")


class Office:
    """`files` are those that were saved and have not been carried to the inbox."""

    def __init__(self, home, monkeypatch):
        self.home, self.monkeypatch, self.analysts, self.files = home, monkeypatch, [], []
        self.address = (home.path / "out/briefing.html").as_uri()

    @property
    def is_served(self):
        return self.address.startswith("http")

    def run(self, now):
        self.monkeypatch.setattr(briefings, "datetime", SimpleNamespace(now=now.astimezone))
        while self.files:
            file = self.files.pop()
            file.save_as(self.home.path / "inbox/reports" / file.suggested_filename)
        self.home.ingest()
        briefings.make_briefing(self.home.records, briefings.today(self.home.workspace))
        for analyst in self.analysts:
            analyst.context.clock.set_system_time(now)
            analyst.open()


class Analyst:
    def __init__(self, office, context, name):
        self.office, self.context, self.errors = office, context, []
        context.set_default_timeout(PATIENCE_MS)
        context.clock.set_system_time(EVENING)
        context.on("weberror", lambda error: self.errors.append(error.error))
        self.page = context.new_page()
        self.open()
        self.page.fill("[name=author]", name)

    def open(self):
        self.page.goto(self.office.address)
        self.catch_up()

    def catch_up(self):
        """So that a served page does not change under a click."""
        if self.office.is_served:
            self.page.evaluate("dispatchEvent(new Event('focus'))")
            self.page.wait_for_selector("body[data-exchanges='0']")

    def report(self, n):
        return self.page.locator(f"article[data-id='{n}']")

    def field(self, n):
        return self.report(n).locator("textarea:not([hidden])")

    def type(self, n, text):
        self.catch_up()
        self.report(n).locator(".correct").click()
        self.field(n).fill(text)
        return text

    def save(self):
        self.catch_up()
        if self.office.is_served:
            self.page.click("#save")
        else:
            with self.page.expect_download() as download:
                self.page.click("#save")
            self.office.files.append(download.value)
        unsaved = self.page.locator(".record:is([data-state=typed], [data-state=unsent])")
        expect(unsaved).to_have_count(0)


@pytest.fixture(params=["files", "served"])
def office(request, home, browser, monkeypatch):  # noqa: F811
    add_drafted(home, "a", range(4))
    office = Office(home, monkeypatch)
    office.run(EVENING)
    with ExitStack() as stack:
        if request.param == "served":
            office.address, _ = stack.enter_context(serving(home))
        contexts = [stack.enter_context(browser.new_context()) for _ in "AB"]
        office.analysts = [Analyst(office, *one) for one in zip(contexts, "AB", strict=True)]
        yield office
        assert not [error for analyst in office.analysts for error in analyst.errors]


def test_every_typed_text_is_on_a_page_or_listed_with_its_reason(office):
    home, (a, b) = office.home, office.analysts

    # Both begin from the same draft. A's second save holds only new work.
    first = a.type(0, '=수량은 "10대"임.\n끝.')
    second = b.type(0, "수량은 10대로 확인됨.")
    a.save()
    office.run(EVENING)
    expect(b.field(0)).to_have_value(second)
    b.save()
    false, delayed = a.type(1, "수량은 99대임."), a.type(3, "수량은 13대로 확인됨.")
    if office.is_served:  # the network fails, and the page sends its work when it is back
        a.context.set_offline(True)
        a.page.click("#save")
        expect(a.page.locator("#told")).to_contain_text("보내지 못했습니다")
        a.context.set_offline(False)
        a.catch_up()
    else:  # the file is cut off on its way
        a.save()
        saved = office.files[-1].path()
        assert len(saved.read_bytes().splitlines()) == 2
        saved.write_bytes(saved.read_bytes()[:-100])

    # Discarding can be undone, and tabs agree.
    unsaved = a.type(2, "수량은 12대이며 감시 중임.")
    tab = a.context.new_page()
    tab.goto(office.address)
    for button, count in ((".discard", "0"), (".undo", "1")):
        a.report(2).locator(button).click()
        expect(tab.locator("#unsaved")).to_have_text(count)
    tab.close()

    add_drafted(home, "b", range(4, 7))
    office.run(MORNING)
    expect(a.page.locator("h1 time")).to_have_text("2026-03-15")
    expect(a.page.locator("#own textarea:not([hidden])")).to_have_value(unsaved)
    assert a.report(0).locator(".text").text_content() == first
    if not office.is_served:
        assert "읽지 못함" in b.page.text_content("#corrections li:has-text('수량은 13대')")
        with a.page.expect_download() as download:
            a.page.locator(".record", has_text="잘린 채").locator(".again").click()
        office.files.append(download.value)
    held = a.report(1).locator(".entry", has_text=false)
    assert "보류" in held.text_content() and "표에는 11" in held.text_content()
    clash = b.report(0).locator(".entry", has_text="충돌")
    assert second in clash.text_content()
    clash.locator(".accept").click()
    if office.is_served:
        expect(b.report(0).locator(".text")).to_have_text(second)
    else:
        b.save()

    random, typed = Random(3), {(a, 2): unsaved}
    texts = [first, second, false, delayed]
    for step in range(14):
        who, act = random.choice((a, b)), random.choice(("type", "type", "save", "reload"))
        if act == "type":
            n = random.randrange(4, 7)
            quantity = random.choice((n + 10, n + 10, 77))
            typed[who, n] = who.type(n, DRAFT.format(quantity) + " 확인함." * (step + 1))
        elif act == "reload":
            who.open()
        elif own := [key for key in typed if key[0] is who]:
            who.save()
            texts += map(typed.pop, own)
    random.shuffle(office.files)
    office.run(MORNING)

    recorded = {row["correction"]: row for row in standing_corrections(home.records).values()}
    assert sorted(recorded) == sorted(texts) and len(texts) > 6
    assert all(row["status"] in ("taken", "accepted") or row["reason"] for row in recorded.values())
    assert (recorded[first]["status"], recorded[second]["decided_by"]) == ("replaced", "B")
    assert sorted(b.page.locator("#corrections .said").all_text_contents()) == sorted(texts)
    for (who, n), text in typed.items():
        expect(who.field(n)).to_have_value(text)
    assert home.references()["E", "0"] == (second,)
    assert second in (home.path / "out/briefings/2026-03-14.md").read_text(encoding="utf-8")
