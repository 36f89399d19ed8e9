"""What `retract` finds where provenance cannot: quotations in others' rows, pages and logs."""

import json
import sqlite3
from contextlib import closing
from datetime import UTC, datetime

import pytest

from warehouse.history.erasure import retract
from warehouse.history.traces import Traces

SECRET = (
    "먹구름솔은 Zorblax에서 개발했다. 그 전차의 속도는 시속 55 km 이다. It failed with evidence."
)
OTHER = "다른 전차는 공장에서 개발했다. 그 속도는 시속 60 km 이다."


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("먹구름솔이 왔다", "[retracted] 왔다"),
        ("by Zorblax, Zorb", "by [retracted], Zorb"),
        ("근거: 그 전차의 속도는 시속 55 km 이다.", "근거: [retracted]"),
        ("전차가 55대", "전차가 55대"),
        ("It failed: no evidence", "It failed: no evidence"),
    ],
)
def test_only_what_the_file_alone_says_is_a_trace(text, left):
    assert Traces.of([SECRET], [OTHER]).redacted(text) == left


def test_quotations_are_erased_and_the_rest_stays(home):
    home.put("documents/secret.csv", [["s", SECRET]], ["doc_id", "text"])
    home.put("documents/other.csv", [["o", OTHER]], ["doc_id", "text"])
    other = home.ingest()["other.csv"].file_id
    answers = [json.dumps({"evidence": [text]}, ensure_ascii=False) for text in (SECRET, OTHER)]
    home.records.append("predictions", [{"prediction": one, "files": [other]} for one in answers])
    home.records.append("steps", [{"step": "claims", "reason": "It failed on 먹구름솔."}])
    (home.path / "out/explain.html").write_text("<p>먹구름솔과 전차</p>", encoding="utf-8")
    reply = home.path / ".sitrep/replies/other/reply.json"
    home.workspace.write_text(reply, json.dumps({"text": "먹구름솔"}))
    (home.path / ".sitrep/prefect").mkdir()
    with closing(sqlite3.connect(home.path / ".sitrep/prefect/prefect.db")) as server:
        server.executescript("PRAGMA journal_mode = WAL; CREATE TABLE log (timestamp, message)")
        logs = [("2001-01-01", "earlier"), (f"{datetime.now(UTC):%Y-%m-%d %H:%M:%S.%f}", SECRET)]
        server.executemany("INSERT INTO log VALUES (?, ?)", logs)
        server.commit()
        retract(home.workspace, "secret.csv")
        assert home.files_with("먹구름솔") == home.files_with("Zorblax") == []
        assert server.execute("SELECT message FROM log").fetchall() == [("earlier",)]
    assert home.sql("SELECT prediction FROM predictions") == [(answers[1],)]
    assert home.sql("SELECT reason FROM steps") == [("It failed on [retracted].",)]
