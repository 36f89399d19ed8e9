"""`sitrep serve`: what it refuses, and that it loses nothing that it has acknowledged."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from threading import Barrier

import httpx
from fastapi.testclient import TestClient

from cli.web.app import make_app
from tests.serving import DRAFT, add_drafted, serving
from tests.workspaces import json_lines

TOKEN = "a-token-for-this-test"


def posted(name, n=0, **changes):
    ids = {"correction_id": name, "author": name, "exercise_id": "E", "report_id": str(n)}
    texts = {"report": f"{DRAFT.format(n + 10)} 계속 감시 중임.", "based_on": DRAFT.format(n + 10)}
    return ids | texts | changes


def test_twenty_clients_at_once_and_a_kill_lose_nothing_that_was_acknowledged(home, cli):
    add_drafted(home, "a", range(5))
    acknowledged, together = {}, Barrier(20)
    with serving(home) as (address, process), httpx.Client(trust_env=False, timeout=600) as client:

        def save(name, n):
            line = posted(name, n % 5, report=DRAFT.format(n % 5 + 10) + " 확인함." * (n + 1))
            together.wait()
            answer = client.post(f"{address}corrections", json=line)
            acknowledged[name] = answer.raise_for_status().json()["state"]

        def save_and_kill(n):
            with suppress(httpx.TransportError):
                save(f"late{n}", n + 20)
                process.kill()

        with ThreadPoolExecutor(20) as pool:
            list(pool.map(save, (f"c{n}" for n in range(20)), range(20)))
            assert sorted(acknowledged.values()) == ["clashing"] * 15 + ["taken"] * 5
            list(pool.map(save_and_kill, range(20)))
    listed = json_lines(cli("--home", home.path, "review", "--all", "--format", "jsonl")[1])
    recorded = {row["correction_id"]: row["status"] for row in listed}
    assert len(acknowledged) > 20 and acknowledged.items() <= recorded.items()


def test_other_origins_large_posts_and_mistakes_are_refused_and_store_nothing(home):
    client, line = TestClient(make_app(home.workspace), "http://localhost:8300"), posted("a")
    refusals = [
        (403, {"json": line, "headers": {"Origin": "http://localhost:8301"}}),
        (403, {"json": line, "headers": {"Origin": "null"}}),
        (403, {"json": line, "headers": {"Host": "other.test:8300"}}),
        (411, {"content": iter([b"{}"])}),
        (413, {"json": posted("a", report="x" * 300_000)}),
        (415, {"data": line}),
        (422, {"json": posted("../a")}),
        (422, {"json": posted("a", report=" ")}),
        (422, {"json": posted("a", decision="accept")}),
        (422, {"content": "{", "headers": {"Content-Type": "application/json"}}),
    ]
    for status, request in refusals:
        assert client.post("/corrections", **request).status_code == status
    assert not list((home.path / "inbox/reports").iterdir())
    for path in ("/", "/docs", "/briefings/..%2F..%2Fsitrep.toml"):
        assert client.get(path).status_code == 404


def test_with_a_token_nothing_is_shown_or_taken_without_it(home):
    client = TestClient(make_app(home.workspace, TOKEN))
    assert client.get("/briefings").status_code == client.get("/?token=가").status_code == 401
    assert client.post("/corrections", json=posted("a")).status_code == 401
    assert client.get("/briefings", headers={"Authorization": f"Bearer {TOKEN}"}).is_success
    assert TOKEN not in str(client.get(f"/?token={TOKEN}").url)
    assert client.get("/briefings").is_success


def test_it_does_not_start_beyond_loopback_without_a_token(home, cli, monkeypatch):
    monkeypatch.delenv("SITREP_TOKEN", raising=False)
    monkeypatch.setattr("socket.create_server", None)
    assert "needs a token" in cli("--home", home.path, "serve", "--host", "0.0.0.0")[2]
    assert "16 or more" in cli("--home", home.path, "serve", "--token", "short")[2]
