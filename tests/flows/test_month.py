"""A month of mishaps. After each, the history page, `status` and SQL must tell the same truth."""

import os
import re
import shutil
import signal
from datetime import UTC, datetime, timedelta
from html import unescape

import pytest
import time_machine

from sitrep.simulator.logs import simulate
from tests.flows.toy_site import eventually
from tests.workspaces import json_lines


@pytest.fixture
def go_to():
    began = datetime.now(UTC)
    with time_machine.travel(began) as clock:
        yield lambda day: clock.move_to(began + timedelta(day))


def page(home):
    return unescape((home.path / "out/history.html").read_text(encoding="utf-8"))


def agreed(home, *kinds, problem=True):
    """What the three say is wrong, by kind. They must say the same, and name only these kinds."""
    status = json_lines(home.command("status", "--check", "--format=jsonl", code=int(problem))[0])
    found = json_lines(home.command("sql", "FROM health", "--format=jsonl")[0])
    health = re.search(r'(?s)<section id="health".*?</section>', page(home))[0]
    assert [one["kind"] for one in found] == re.findall('data-kind="(.*?)"', health) == list(kinds)
    assert ("Something needs a person" in health) == problem
    told = [row["detail"] for row in status if row["state"] != "ok"]
    for one, detail in zip(found, told, strict=True):
        for words in (one["message"].strip(), one["advice"], one["command"]):
            assert words and words in detail and words in health
    return {one["kind"]: one for one in found}


def calendar(home):
    return re.findall(r'<li class="(\w+)" data-day', page(home))


def night(home, seed=None, code=0):
    """Logs with no reports, so that nothing has to be trained."""
    if seed:
        simulate(home.path / "inbox", reports=1, seed=seed, unreported=1)
    home.command("run", code=code)


def test_the_page_status_and_sql_say_what_is_wrong_and_what_to_do(trained, go_to):
    home = trained
    agreed(home, problem=False)

    steps = len(home.records.files("steps"))
    # The night waits for this lock in its last step, so it cannot end before it is killed.
    with home.workspace.lock("briefing"), home.start("run", start_new_session=True) as process:
        try:
            eventually(
                lambda: any(s["step"] == "write" for s in home.records.read("steps")[steps:])
            )
        finally:
            os.killpg(process.pid, signal.SIGKILL)
    crash = agreed(home, "crashed")["crashed"]
    assert "after the step write writer." in crash["message"] and crash["command"] == "sitrep run"
    assert calendar(home)[-1] == "crashed"

    go_to(1)
    bad = home.put("logs/bad.csv", [["EX", "", "ground", "1대대", n, ""] for n in range(5)])
    night(home, seed=1, code=1)
    (log,) = simulate(home.path / "by hand", reports=1, seed=2, unreported=1)
    home.command("ingest", log)
    assert "step ingest failed" in agreed(home, "failed", "refused_file")["failed"]["message"]

    go_to(2)
    bad.unlink()
    home.command("retract", "bad.csv")
    night(home, seed=3)
    agreed(home, problem=False)

    go_to(12.75)  # the worker has stopped; on a whole day, the count could turn between commands
    stop = agreed(home, "stopped")["stopped"]
    assert "for 10 days" in stop["message"] and stop["command"] == "sitrep up"
    assert calendar(home).count("missed") >= 8

    night(home)  # it runs again, but the feed is silent
    assert "10 days" in agreed(home, "silent_feed")["silent_feed"]["message"]

    go_to(30)
    night(home, seed=4)
    first, models = home.records.read("models")[0], home.path / "artifacts/models"
    for name in ("writer-b", "writer-c"):
        shutil.copytree(models / first["model_id"], models / name)
        home.records.append("models", [first | {"model_id": name}])
        home.command("promote", name, "--reason", "It reads better.")
    shutil.rmtree(models / "writer-c")
    lost = agreed(home, "champion_lost")["champion_lost"]
    assert "cannot serve</span>" in page(home)
    home.command(*lost["command"].split()[1:])
    agreed(home, problem=False)

    home.command("rollback", "writer")
    assert f"pinned to {first['model_id']}" in page(home)  # no other command has looked yet
    assert agreed(home, "pinned", problem=False)["pinned"]["command"] == "sitrep unpin writer"
