"""The page's main paths in WebKit, which Playwright drives only in a build of its own.

Needs Debian's webkit2gtk-driver. Run it under `xvfb-run`, on a copy of a workspace that has a
briefing with proved values: it leaves a correction there.
"""

import socket
import subprocess
import sys
import time
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import httpx
from command_line import SITREP

RIGHT, CONTROL, ENTER = "\ue014", "\ue009", "\ue007"


class Browser:
    def __init__(self, client: httpx.Client) -> None:
        self._client, self._session = client, "/session"
        for _ in range(600):
            try:
                self._session += "/" + self.ask("", capabilities={})["sessionId"]
                return
            except httpx.ConnectError:
                time.sleep(0.2)

    def ask(self, path: str, **body: object) -> Any:
        answer = self._client.post(self._session + path, json=body)
        if answer.is_error:
            raise SystemExit(answer.text)
        return answer.json()["value"]

    def on(self, selector: str, action: str, **body: object) -> None:
        # The driver cannot reach a report until the page has laid it out.
        script = """const [selector, done] = arguments;
            const show = () => document.querySelector(selector).scrollIntoView({ block: "center" });
            const later = (then) => (show(), requestAnimationFrame(() => setTimeout(then)));
            later(() => later(() => later(done)));"""
        self.ask("/execute/async", script=script, args=[selector])
        (element,) = self.ask("/element", using="css selector", value=selector).values()
        self.ask(f"/element/{element}/{action}", **body)

    def holds(self, claim: str, condition: str) -> None:
        script = f"const $ = (one) => document.querySelector(one); return Boolean({condition})"
        for _ in range(300):
            if self.ask("/execute/sync", script=script, args=[]):
                return print(f"ok: {claim}", flush=True)
            time.sleep(0.2)
        raise SystemExit(f"failed: {claim}")

    def close(self) -> None:
        self._client.delete(self._session)


@contextmanager
def started(*command: object) -> Iterator[subprocess.Popen]:
    with subprocess.Popen(list(map(str, command)), stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.terminate()


def use(browser: Browser, address: str) -> None:
    print(address, file=sys.stderr)
    browser.ask("/url", url=address)
    browser.holds("the script runs", "$('[name=shown]').value")
    browser.on("#r0 .text .proved", "click")
    browser.holds("a click lights cells", "$('#r0 td.lit') && $('#basis th')")
    browser.on("#r0 .text .proved", "value", text=RIGHT)
    browser.holds("an arrow moves on", "$('#r0 .text b ~ b') === document.activeElement")
    browser.on("[name=words]", "value", text="no such words")
    browser.holds("search filters", "!$('article:not([hidden])') && location.hash")
    browser.ask("/back")
    browser.holds("Back undoes it", "!$('article[hidden]')")
    browser.on("[name=author]", "value", text="Kim")
    browser.on("#r0 .correct", "click")
    browser.on("#r0 textarea", "value", text=" Seen.")
    browser.ask("/refresh")
    browser.holds("typed text outlives a reload", "$('#r0 textarea')?.value.includes('Seen.')")
    browser.on("#r0 .discard", "click")
    browser.on("#r0 .undo", "click")
    browser.holds("discarding is undone", "$('#unsaved').textContent === '1'")
    browser.on("#r0 textarea", "value", text=CONTROL + ENTER)
    if address.startswith("http"):
        browser.holds("the server takes it", "$('#r0 .text').textContent.includes('Seen.')")
    else:
        browser.holds("it is marked as saved", "$('#r0 [data-state=saved]')")


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("home", type=Path)
    home = parser.parse_args().home.resolve()
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with (
        started("WebKitWebDriver", f"--port={port}"),
        started(SITREP, "serve", "--home", home, "--port", 0) as server,
        httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False, timeout=300) as client,
    ):
        browser = Browser(client)
        try:
            use(browser, server.stdout.readline().strip())
            use(browser, (home / "out/briefing.html").as_uri())
        finally:
            browser.close()


if __name__ == "__main__":
    main()
