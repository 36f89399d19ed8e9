import pytest


@pytest.mark.parametrize(
    ("rule", "cell", "time"),
    [
        ({"type": "time"}, "1773475200", "2026-03-14 08:00:00Z"),
        ({"type": "time"}, "1773475200250", "2026-03-14 08:00:00.25Z"),
        ({"type": "time"}, "12:30.5", "00:12:30.5"),
        ({"start": "epoch"}, "86400", "1970-01-02 00:00:00Z"),
        ({"counts": "seconds"}, "75:30", "01:15:30"),
        ({"start": "2026-03-14 23:50+09:00"}, "15:00", "2026-03-15 00:05:00+09:00"),
        ({"start": "2026-03-14 08:00", "counts": "minutes"}, "H+1:30", "2026-03-14 09:30:00"),
        ({"start": "08:00", "counts": "milliseconds"}, "-1500", "07:59:58.5"),
    ],
)
def test_a_count_becomes_a_time(load, rule, cell, time):
    assert load(f"at,unit\n{cell},a\n,b\n", fields={"at": rule})["at"] == [time, ""]


def test_counted_times_are_grouped_on_the_clock(load):
    settings = {"fields": {"at": {"start": "2026-03-14 08:05"}}, "group": {"time": "at"}}
    ids = load("at,unit\n0,a\n299,a\n300,a\n", **settings)["report_id"]
    assert ids == ["2026-03-14T08:00", "2026-03-14T08:00", "2026-03-14T08:10"]


def test_what_cannot_be_counted_names_the_setting(load, refusal):
    log = "at,unit\n90.5,a\n"
    assert "fields.at.start" in load(log, fields={"at": {"type": "time"}}).reasons[2]
    assert "fields.at.start is 'dawn'" in refusal(log, fields={"at": {"start": "dawn"}})
