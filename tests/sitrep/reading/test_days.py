"""Times of day, the days beside them, and date-time groups."""

import pytest

GROUP = {"by": "차량", "time": "시각"}
LOG = "일자,시각,차량\n2026-05-01,09:01,가\n2026.5.2,09:02,가\n2026-05-01,09:03,가\n"
IDS = ["가@2026-05-01T09:00", "가@2026-05-02T09:00", "가@2026-05-01T09:00"]


@pytest.mark.parametrize(
    "settings", [{}, {"drop": ["일자"]}, {"fields": {"시각": {"type": "time"}}}]
)
def test_a_time_of_day_takes_the_date_beside_it(load, settings):
    assert load(LOG, group=GROUP, **settings)["report_id"] == IDS


def test_the_date_is_found_by_its_cells_whatever_its_name(load):
    assert load(LOG.replace("일자", "언제"), group=GROUP)["report_id"] == IDS


def test_a_day_that_is_no_date_still_parts_the_tables(load):
    result = load("일자,시각,차량\nD+1,09:01,가\nD+2,09:02,가\n", group=GROUP)
    assert result["report_id"] == ["가@D+1T09:00", "가@D+2T09:00"]


def test_a_row_without_its_day_is_rejected(load):
    assert "일자: empty" in load(LOG + ",09:04,가\n", group=GROUP).reasons[5]


def test_two_dates_need_the_setting(load, refusal):
    log = "출고일,시각,점검일,차량\n2020-01-01,09:01,2026-05-01,가\n"
    assert "출고일 or 점검일. Set group.date" in refusal(log, group=GROUP)
    assert load(log, group=GROUP | {"date": "점검일"})["report_id"] == IDS[:1]


def test_times_with_no_day_at_all_get_a_note(load):
    notes = load("시각,차량\n09:01,가\n", group=GROUP).layout.notes
    assert "시각 has no date beside it, so all its times count as one day's" in notes


@pytest.mark.parametrize(
    ("cell", "time", "window"),
    [
        ("020905ZMAY26", "2026-05-02 09:05Z", "2026-05-02T09:00"),
        ("020905Z MAY 2026", "2026-05-02 09:05Z", "2026-05-02T09:00"),
        ("02080530imay26", "2026-05-02 08:05:30+09:00", "2026-05-01T23:00"),
        ("020905RMAY26", "2026-05-02 09:05-05:00", "2026-05-02T14:00"),
    ],
)
def test_a_date_time_group_is_a_time(load, cell, time, window):
    log = f"시각,차량\n{cell},가\n"
    assert load(log, fields={"시각": {"type": "time"}})["시각"] == [time]
    assert load(log, group=GROUP)["report_id"] == [f"가@{window}"]


def test_a_date_time_group_that_cannot_be_is_rejected(load):
    log = "시각,차량\n020905ZMAY26,가\n310905ZAPR26,가\n020905ZXYZ26,가\n"
    assert list(load(log, group=GROUP).reasons) == [3, 4]


def test_a_service_day_s_late_hours_are_refused_by_name_or_read_by_the_setting(load):
    log = "시각,차량\n23:55,가\n24:10,가\n"
    assert (
        "'24:10' is not a time of day: it runs past midnight" in load(log, group=GROUP).reasons[3]
    )
    fields = {"시각": {"start": "2026-05-01", "counts": "minutes"}}
    assert load(log, group=GROUP, fields=fields)["report_id"][1] == "가@2026-05-02T00:10"
