"""Which tables a briefing has, and what it says when parts are missing. No model is released."""

import pytest

from tests.workspaces import json_lines
from warehouse.history import erasure
from warehouse.outputs.briefings import make_briefing
from warehouse.store.runs import Run, recorded


def put_log(home, name, numbers, report=""):
    home.put(f"logs/{name}.csv", [["E", n, "t", f"{n}대대", n + 10, report] for n in numbers])
    return home.ingest()[f"{name}.csv"]


def brief(home, day, *file_ids):
    return make_briefing(home.records, f"2026-03-{day:02}", file_ids)


def briefed(home, name="briefing"):
    lines = json_lines((home.path / "out" / f"{name}.jsonl").read_text(encoding="utf-8"))
    return {line["report_id"]: line for line in lines}


def page(home, name="briefing.html"):
    return (home.path / "out" / name).read_text(encoding="utf-8")


def test_each_day_has_its_own_new_tables_and_earlier_days_are_kept(home):
    put_log(home, "a", range(3))
    put_log(home, "archive", [9], report="9대대 19대.")
    brief(home, 1)
    put_log(home, "a", range(5))
    brief(home, 2)
    assert set(briefed(home)) == {"3", "4"}
    assert set(briefed(home, "briefings/2026-03-01")) == {"0", "1", "2"}
    brief(home, 3)
    assert not briefed(home)
    assert "새 로그가 없습니다" in page(home)
    assert home.sql("SELECT reports FROM briefings ORDER BY date") == [(3,), (2,), (0,)]


def test_reports_come_in_the_order_of_their_numbers(home):
    put_log(home, "a", [100, 9, 10, 2])
    brief(home, 1)
    assert list(briefed(home)) == ["2", "9", "10", "100"]


def test_a_rerun_gives_the_same_page_and_adds_what_has_come(home):
    put_log(home, "a", range(3))
    assert brief(home, 1).is_new
    first = page(home)
    assert not brief(home, 1).is_new
    erasure.collect_garbage(home.workspace, 0, dry_run=False)
    assert brief(home, 1).is_new
    assert page(home) == first == page(home, "briefings/2026-03-01.html")
    put_log(home, "b", [7])
    brief(home, 1)
    assert set(briefed(home)) == {"0", "1", "2", "7"}


def test_named_logs_get_a_page_of_their_own(home):
    put_log(home, "a", range(2))
    brief(home, 1)
    brief(home, 1, put_log(home, "b", [5], report="5대대 99대.").file_id)
    (line,) = briefed(home).values()
    assert (line["author"], line["needs_review"], line["in_summary"]) == ("analyst", True, False)
    assert set(briefed(home, "briefings/2026-03-01")) == {"0", "1"}
    brief(home, 2)
    assert not briefed(home)


def test_the_summary_leaves_out_what_the_last_briefing_said(home):
    put_log(home, "a", [1])
    brief(home, 1)
    brief(home, 2)
    home.put(
        "logs/b.csv", [["E", "again", "t", "1대대", 11, ""], ["E", "new", "t", "1대대", 12, ""]]
    )
    home.ingest()
    brief(home, 3)
    assert {name: line["in_summary"] for name, line in briefed(home).items()} == {
        "again": False,
        "new": True,
    }


def test_the_page_says_what_is_unreleased_failed_refused_and_past_its_limit(home):
    home.configure('[briefing]\nlanguage = "en"\nmax_reports = 2')
    (home.path / "inbox/logs/empty.csv").touch()
    put_log(home, "a", range(5))
    with pytest.raises(OSError), recorded(run := Run(home.workspace, "night"), "nightly"):
        run.step("train", "failed", "The device is out of memory.", "writer")
        raise OSError
    brief(home, 1)
    for text in (page(home), page(home, "briefing.md")):
        assert "The step train writer failed" in text
        assert "out of memory" in text
        assert "empty.csv was refused" in text
        assert "3 more reports" in text
        assert "editing is skipped" in text


def test_a_damaged_release_is_left_out_and_named(home):
    release = {"system": "editor", "model_id": "editor-gone", "decision": "promote"}
    home.records.append("releases", [release | {"champion_id": "editor-gone", "pinned": False}])
    put_log(home, "a", range(2))
    (failure,) = brief(home, 1).briefing.contents.failures
    assert failure.subject == "editor"
    assert "editor-gone is gone" in page(home)
    assert len(briefed(home)) == 2


def test_retracting_a_log_erases_the_briefings_that_quote_it(home):
    put_log(home, "a", [1])
    brief(home, 1)
    put_log(home, "b", [2])
    brief(home, 2)
    erasure.retract(home.workspace, "b.csv")
    assert {path.stem for path in (home.path / "out").rglob("*.html")} - {"history"} == {
        "2026-03-01"
    }
    assert "2대대" not in str(home.records.read("briefings"))


def test_superseded_tables_do_not_use_up_the_pages_limit(home):
    home.configure("[briefing]\nmax_reports = 3")
    put_log(home, "a", range(3))
    put_log(home, "a", range(7, 9))
    assert not brief(home, 1).briefing.notices
    assert set(briefed(home)) == {"7", "8"}


def test_a_correction_is_on_the_next_page_and_in_its_own_days_copy(home):
    home.configure('[briefing.type_names]\nt = "전차 보고"')
    put_log(home, "a", range(2))
    brief(home, 1)
    lines = [["E", 0, "수량은 10대임.", "-", "김"], ["E", 1, "수량은 77대임.", "-", "이"]]
    home.put("reports/a.csv", lines, ["exercise_id", "report_id", "report", "based_on", "author"])
    home.ingest()
    brief(home, 2)
    old = briefed(home, "briefings/2026-03-01")
    assert (old["0"]["report"], old["1"]["author"]) == ("수량은 10대임.", "read_out")
    text = page(home, "briefing.md")
    assert "(반영됨, 김) 수량은 10대임." in text and "(보류, 이)" in text and "표에는 11" in text
    assert "전차 보고" in page(home)
    written = (home.path / "out/briefings/2026-03-01.html").stat().st_mtime_ns
    brief(home, 3)
    assert "반영됨" not in page(home, "briefing.md") and "보류" in page(home, "briefing.md")
    assert (home.path / "out/briefings/2026-03-01.html").stat().st_mtime_ns == written
    erasure.retract(home.workspace, "reports/a.csv")
    assert not list((home.path / "out/briefings").iterdir())


def test_a_broken_file_and_a_ragged_row_still_give_a_page_that_names_them(
    home, tmp_path, cli, monkeypatch
):
    rows = [["E", n // 2, "t", f"{n}대대", n, ""] for n in range(40)]
    good = home.put("logs/good.csv", [*rows[:3], ["E", 1, "t", "3대대", 3, "", "more"], *rows[4:]])
    (broken := tmp_path / "broken.xlsx").write_bytes(b"PK\x03\x04 cut short")
    monkeypatch.delenv("PREFECT_API_URL", raising=False)
    monkeypatch.setenv("PREFECT_HOME", str(tmp_path))
    monkeypatch.setattr("cli.commands.brief.prefect_for", None)  # no server is needed
    code, _, said = cli("brief", good, broken, "--home", home.path)
    assert code == 1 and "broken.xlsx" in said
    flagged = [name for name, line in briefed(home).items() if line["flags"]]
    assert (len(briefed(home)), flagged) == (20, ["1"])
    banner = [line for line in page(home, "briefing.md").splitlines() if line.startswith("> **")]
    assert "파일을 읽지 못했습니다" in banner[1] and "broken.xlsx" in banner[1]
    assert "good.csv에서 1개 행" in banner[0] and "** 1 · " in banner[0]
    assert all("sitrep quarantine" in line for line in banner)
