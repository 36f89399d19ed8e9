"""The simulator writes reproducible logs whose reports say only what their tables hold."""

import csv
import re
from collections import Counter, defaultdict
from pathlib import Path

import pytest

from sitrep.interface.errors import InputError
from sitrep.simulator.logs import simulate
from sitrep.simulator.particles import eul, eun, euro, gwa, iga
from sitrep.simulator.wording import compass, counted, position_in_minutes

Table = list[dict[str, str]]


def read(paths: list[Path]) -> list[Table]:
    tables = defaultdict(list)
    for path in paths:
        with path.open(encoding="utf-8", newline="") as file:
            for row in csv.DictReader(file):
                tables[row["exercise_id"], row["report_id"]].append(row)
    return [tables[key] for key in sorted(tables)]


def sizes(tables: list[Table]) -> Counter[str]:
    return Counter(table[0]["report_type"] for table in tables)


@pytest.fixture(scope="module")
def tables(tmp_path_factory):
    return read(simulate(tmp_path_factory.mktemp("inbox")))


def test_same_arguments_give_the_same_bytes(tmp_path):
    first, second = (simulate(tmp_path / name, reports=100) for name in "ab")
    assert [path.read_bytes() for path in first] == [path.read_bytes() for path in second]


def test_different_seeds_lie_side_by_side_in_one_inbox(tmp_path):
    paths = simulate(tmp_path, reports=80, seed=1) + simulate(tmp_path, reports=80, seed=2)
    assert len(list(tmp_path.glob("logs/synthetic-*.csv"))) == 16
    assert len(read(paths)) == 160


def test_a_full_size_log_is_as_uneven_as_the_papers(tmp_path):
    counts = sizes(read(simulate(tmp_path, reports=12500)))
    assert counts.pop("warship_observation") == 7000
    assert counts.pop("recon_video") == 3400
    assert counts.pop("air_track") == 59
    assert len(counts) == 5 and max(counts.values()) <= 500


@pytest.mark.parametrize(("reports", "floor"), [(8, 1), (24, 3), (100, 3), (1000, 15)])
def test_a_small_log_still_has_every_type(tmp_path, reports, floor):
    counts = sizes(read(simulate(tmp_path, reports=reports)))
    assert (len(counts), counts.total(), min(counts.values())) == (8, reports, floor)


def test_a_smaller_rerun_leaves_no_tables_of_the_earlier_one(tmp_path):
    simulate(tmp_path, reports=50)
    simulate(tmp_path, reports=1)
    assert len(read(list(tmp_path.glob("logs/*")))) == 1


def test_report_ids_restart_with_each_exercise(tmp_path):
    tables = read(simulate(tmp_path, reports=30, seed=4, exercises=3))
    assert [(table[0]["exercise_id"], table[0]["report_id"]) for table in tables] == [
        (f"SYN-4-{exercise:02}", f"R{number:03}")
        for exercise in range(1, 4)
        for number in range(1, 11)
    ]


@pytest.mark.parametrize(("share", "expected"), [(0, 0), (0.001, 1), (0.1, 10), (1, 100)])
def test_the_latest_tables_of_an_exercise_are_the_unreported_ones(tmp_path, share, expected):
    tables = read(simulate(tmp_path, reports=100, unreported=share))
    assert sum(not table[0]["report"] for table in tables) == expected
    reported = defaultdict(list)
    for first, *_ in tables:
        reported[first["exercise_id"]].append(bool(first["report"]))
    assert all(flags == sorted(flags, reverse=True) for flags in reported.values())


def test_air_tracks_come_in_any_order_with_the_report_on_the_first_row(tables):
    orders = set()
    for table in (table for table in tables if table[0]["report_type"] == "air_track"):
        times = [row["시각"] for row in table]
        assert 2 <= len(set(times)) == len(table) <= 6
        assert not any(row["report"] for row in table[1:])
        orders.add((times == sorted(times), times == sorted(times, reverse=True)))
    assert orders == {(True, False), (False, True), (False, False)}


def test_some_engagements_have_a_unit_in_two_rows(tables):
    results = (table for table in tables if table[0]["report_type"] == "engagement_result")
    assert any(len({row["부대"] for row in table}) < len(table) for table in results)


@pytest.mark.parametrize(
    "wording",
    [
        "가장 많음",
        "같음|최대 손실",
        "확인된 인원만",
        r"보다 \d+명 많음",
        r"\d분 동안",
        r"\d%",
        "두 척",
        r"\d도 \d+분",
    ],
)
def test_a_default_log_holds_each_hard_wording(tables, wording):
    assert sum(bool(re.search(wording, table[0]["report"])) for table in tables) >= 3


def test_minutes_of_arc_carry_into_the_degree():
    row = {"위도": "37.995", "경도": "124.750"}
    assert position_in_minutes(row) == "북위 38도 0분, 동경 124도 45분"


def test_reports_are_one_to_three_short_sentences(tables):
    for report in filter(None, (table[0]["report"] for table in tables)):
        assert len(report) <= 160 and "  " not in report
        assert report.endswith(".") and report.count(". ") <= 2


@pytest.mark.parametrize(
    ("attach", "expected"),
    [
        (eun, ["1대대는", "솔빛함은", "TN1203은", "S-102는"]),
        (iga, ["UAV-3M이", "UAV-3A가", "Mi-8이"]),
        (eul, ["T-80을", "MiG-29를", "SAR을"]),
        (gwa, ["전차와", "보병과", "K-21과"]),
        (euro, ["127.000으로", "127.001로", "127.002로", "UAV-3L로", "UAV-3N으로", "300m로"]),
    ],
)
def test_particles_agree_with_the_word_as_read_aloud(attach, expected):
    words = [re.sub("(으?로|[은는이가을를와과])$", "", phrase) for phrase in expected]
    assert [attach(word) for word in words] == expected


def test_headings_become_the_nearest_compass_point():
    assert [compass(h) for h in ("020", "025", "180", "335", "340")] == [
        "북",
        "북동",
        "남",
        "북서",
        "북",
    ]


def test_the_counter_follows_the_kind():
    kinds = ("T-80", "호위함", "보병", "K-9 자주포")
    assert "".join(counted(kind, "2")[-1] for kind in kinds) == "대척명문"


@pytest.mark.parametrize(
    ("name", "value"),
    [("reports", 0), ("seed", -1), ("exercises", 0), ("exercises", 2001), ("unreported", 1.5)],
)
def test_a_bad_argument_is_named_and_nothing_is_written(tmp_path, name, value):
    with pytest.raises(InputError, match=f"^{name} must"):
        simulate(tmp_path, **{name: value})
    assert not any(tmp_path.iterdir())


def test_a_file_in_place_of_the_folder_is_an_input_error(tmp_path):
    (tmp_path / "out").touch()
    with pytest.raises(InputError, match="Cannot write"):
        simulate(tmp_path / "out", reports=10)
