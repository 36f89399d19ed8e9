"""Untidy logs, from the file to the tables that the writer gets."""

import os
import shutil
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from schemas.settings import Settings
from tests.workspaces import Home, json_lines
from warehouse.intake.loose_logs import read_logs

BY_VEHICLE = '[sources.default]\ngroup = { by = "차량", time = "시각" }'
HEADER = ["일자", "시각", "차량", "적재", "하역"]


def tables(path, lines, **source):
    path.write_text("".join(",".join(map(str, line)) + "\n" for line in lines), encoding="utf-8")
    logs = read_logs([path], Settings.from_mapping({"sources": {"default": source}}))
    assert logs.problems == []
    return logs.tables


counts = st.integers(0, 999)
clean_rows = st.lists(
    st.tuples(
        st.sampled_from(["2026-05-01", "2026-05-02"]),
        st.builds("{:02}:{:02}".format, st.sampled_from([0, 9, 23]), st.integers(0, 19)),
        st.sampled_from(["1호차", "2호차", "기계화", "Alpha"]),
        counts,
        counts,
    ).map(list),
    min_size=2,
    max_size=8,
    unique_by=lambda row: tuple(row[:3]),
)


@given(clean_rows, st.data())
def test_untidiness_changes_no_table(tmp_path, rows, data):
    def maybe(*options):
        return data.draw(st.sampled_from([None, *options]))

    clean, untidy = [row.copy() for row in rows], [row.copy() for row in rows]
    for index in range(1, len(rows)):
        if word := maybe(None, "미상", "N/A", "없음", "-"):
            clean[index][4], untidy[index][4] = "", word
    untidy = list(data.draw(st.permutations(untidy)))
    if label := maybe("합계", "계", "총 계", "Total"):
        total = ["", "", label, *(sum(row[at] or 0 for row in clean) for at in (3, 4))]
        untidy.insert(data.draw(st.integers(0, len(rows))), total)
    untidy += filter(None, [maybe(["※ 잠정", "", "", "", ""], ["자료: 수송대"])])
    joined = [*HEADER[:3], "화물 적재", "화물 하역"]
    header, names = data.draw(
        st.sampled_from(
            [
                ([HEADER], HEADER),
                ([HEADER, ["date", "time", "vehicle", "loaded", "unloaded"]], HEADER),
                ([["", "", "", "화물", ""], HEADER], HEADER),
                ([[*HEADER[:3], "화물", ""], ["", "", "", *HEADER[3:]]], joined),
                ([[*HEADER[:3], "화물", "화물"], HEADER], joined),
            ]
        )
    )
    group = {"by": "차량"} | (maybe({"time": "시각"}) or {})
    path = tmp_path / "log.csv"
    expected = tables(path, [names, *clean], group=group)
    assert tables(path, header + untidy, group=group) == expected


def test_a_grouped_table_without_dates_passes_midnight(tmp_path):
    lines = [["시각", "차량"], ["00:10", "가"], ["23:50", "가"], ["23:55", "가"]]
    [table] = tables(tmp_path / "log.csv", lines, group={"by": "차량"}).values()
    assert table.column("시각") == ("23:50", "23:55", "00:10")


def test_a_grouped_table_is_in_time_order_across_files(home):
    home.configure(BY_VEHICLE)
    for name, times in ("a", ["09:07", "09:01"]), ("b", ["09:03"]):
        home.put(f"logs/{name}.csv", [["2026-05-01", time, "가", 1, 2] for time in times], HEADER)
    home.ingest()
    assert [table.column("시각") for table in home.tables().values()] == [
        ("09:01", "09:03", "09:07")
    ]


def test_totals_do_not_make_a_file_bad_and_one_that_disagrees_is_reported(home):
    lines = [["A", "가", 1], ["A", "나", 2], ["A", "합계", 4], ["※ 잠정", "", ""]]
    home.put("logs/a.csv", lines, ["report_id", "부대", "수"])
    receipt = home.ingest()["a.csv"]
    assert (receipt.result, receipt.rows) == ("ingested", 2)
    assert "수 is 4, and they add up to 3" in receipt.message
    assert home.sql("SELECT line, report_id FROM quarantine ORDER BY line") == [(4, "A"), (5, None)]


def documents(home):
    home.ingest()
    return {name for (name,) in home.sql("SELECT example_id FROM splits WHERE kind = 'documents'")}


def put_text(home, name, text):
    path = home.path / "inbox/documents" / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


def test_documents_of_one_name_in_different_folders_are_two(home):
    first = put_text(home, "화/일지.txt", "교량이 끊김.")
    assert documents(home) == {"일지"}
    put_text(home, "월/일지.txt", "도로가 열림.")
    put_text(home, "사본/일지.txt", "교량이 끊김.")
    assert documents(home) == {"일지", "월/일지"}
    assert {receipt.result for receipt in home.ingest().values()} == {"unchanged"}
    shutil.rmtree(first.parent.with_name("사본"))
    first.parent.rename(first.parent.with_name("옮김"))
    assert documents(home) == documents(home) == {"일지", "월/일지"}


def test_a_folder_whose_name_is_not_utf8_is_ingested(home):
    folder = os.fsdecode("훈련".encode("cp949"))
    log = home.put(f"logs/{folder}/{folder}.csv", [["E", "R1", "t", "가", "1", ""]])
    put_text(home, f"{folder}/{folder}.txt", "교량이 끊김.")
    home.put(f"logs/{folder}/empty.csv", [])
    assert [one.result for one in home.ingest().values()] == ["unreadable", "ingested", "ingested"]
    out, _ = home.command("ingest", log, "--format", "jsonl")
    assert json_lines(out)[0]["file"] == r"inbox/logs/\xc8Ʒ\xc3/\xc8Ʒ\xc3.csv"


@pytest.fixture
def earlier(tmp_path):
    """A workspace of the first release, on synthetic logs. `days.csv` was grouped without its
    dates, `totals.csv` had a total for a table, and a row of `speeds.csv` was mended by hand."""
    shutil.unpack_archive(Path(__file__).parents[1] / "stored/untidy-1.tar.xz", tmp_path)
    return Home(tmp_path)


def test_a_mended_reader_keeps_the_splits_and_says_what_changed(earlier):
    splits, files = "SELECT example_id, split, half FROM splits", "SELECT file, file_id FROM files"
    before = {name: rest for name, *rest in earlier.sql(splits)}
    clean = dict(earlier.sql(files))["inbox/logs/clean.csv"]
    earlier.command("ingest", earlier.path / "inbox/logs")
    said = earlier.last_steps()["ingest"][1]
    assert "tables with new ids, which keep the splits of their rows: 40" in said
    assert "rows that it no longer takes: 1" in said
    assert "rows that it now takes: 1" in said

    after = {name: rest for name, *rest in earlier.sql(splits)}
    assert len(after) == len(before) + 20 - 1
    for name, split in after.items():
        assert split == before[name.replace("2026-05-01T", "").replace("2026-05-02T", "")]
    assert dict(earlier.sql(f"{files} WHERE live"))["inbox/logs/clean.csv"] == clean
    speeds = {key.report_id: table.column("속력") for key, table in earlier.tables().items()}
    assert (speeds["S0"], speeds["S1"]) == (("7", "12"), ("8", ""))
    assert {receipt.result for receipt in earlier.ingest().values()} == {"unchanged"}
