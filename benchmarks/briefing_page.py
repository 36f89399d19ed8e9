"""How long a briefing's page takes to open and to filter. `briefing.py --keep PAGE` makes one."""

import shutil
import time
from argparse import ArgumentParser
from pathlib import Path
from statistics import median

from playwright.sync_api import sync_playwright

PAINTED = "new Promise((done) => requestAnimationFrame(() => setTimeout(done)))"
# Playwright's own search for a control would cost more than the filter does.
SET = """([name, property, value]) => {
    const field = document.forms.filters.elements[name];
    field[property] = value;
    field.dispatchEvent(new Event("input", { bubbles: true }));
}"""
OFFLINE = [
    "--disable-background-networking",
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--disable-gpu",
]


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("page", type=Path)
    parser.add_argument("--words", default="1대대")
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    steps = {
        "open": lambda page: page.goto(arguments.page.resolve().as_uri()),
        "choose a type": lambda page: page.evaluate(SET, ["type", "selectedIndex", 1]),
        "all types": lambda page: page.evaluate(SET, ["type", "selectedIndex", 0]),
        "first search": lambda page: page.evaluate(SET, ["words", "value", arguments.words]),
        "clear the search": lambda page: page.evaluate(SET, ["words", "value", ""]),
    }
    taken: dict[str, list[tuple[float, float]]] = {name: [] for name in steps}
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=OFFLINE)
        for _ in range(arguments.repeats):
            page = browser.new_page()
            page.set_default_timeout(300_000)
            session = page.context.new_cdp_session(page)
            session.send("Performance.enable")
            before = 0.0
            for name, step in steps.items():
                started = time.monotonic()
                step(page)
                page.evaluate(f"document.forms.filters.scrollIntoView(), {PAINTED}")
                seconds = time.monotonic() - started
                metrics = session.send("Performance.getMetrics")["metrics"]
                used = next(one["value"] for one in metrics if one["name"] == "ThreadTime")
                taken[name].append((seconds, used - before))
                before = used
            reports = page.evaluate("document.querySelectorAll('article').length")
            page.close()
    print(f"{reports} reports in {arguments.page.stat().st_size / 1e6:.1f} MB; medians:")
    for name, own in taken.items():
        seconds, used = map(median, zip(*own, strict=True))
        print(f"{name}: {seconds:.2f} s, with {used:.2f} CPU s in the page's thread")


if __name__ == "__main__":
    main()
