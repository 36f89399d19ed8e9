"""Headless Chromium for the page tests. A test module imports both `browser` and `visit`."""

import shutil
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

import pytest
from playwright.sync_api import Browser, Page, expect, sync_playwright

_OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--no-first-run",
]
PATIENCE_MS = 120_000  # only a failure waits so long
expect.set_options(timeout=PATIENCE_MS)
# Waits in the page for a function to hold. Its policy forbids what `wait_for_function` does.
WHEN = f"""((holds) => new Promise((done, fail) => {{
    const end = performance.now() + {PATIENCE_MS};
    const look = () =>
        holds() ? done() : performance.now() > end ? fail(new Error(holds)) : setTimeout(look, 20);
    look();
}}))"""


@dataclass(frozen=True)
class Visit:
    """`requests` are those for anything but the page. `errors` include what its policy blocked."""

    page: Page
    requests: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)


# Playwright keeps an event loop running, which must not outlive the module and meet Prefect's.
@pytest.fixture(scope="module")
def browser() -> Iterator[Browser]:
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("needs chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=_OFFLINE)


@pytest.fixture
def visit(browser: Browser) -> Iterator[Callable[[Path], Visit]]:
    def open_page(path: Path) -> Visit:
        page, address = context.new_page(), path.as_uri()
        seen = Visit(page)
        page.on("request", lambda r: seen.requests.append(r.url) if r.url != address else None)
        page.on("console", lambda m: seen.errors.append(m.text) if m.type == "error" else None)
        page.on("pageerror", lambda error: seen.errors.append(str(error)))
        page.goto(address)
        return seen

    with browser.new_context(offline=True) as context:
        context.set_default_timeout(PATIENCE_MS)
        yield open_page
