"""Where the timeline and the map put things."""

from math import cos, radians

import numpy as np
import pytest

from sitrep.briefing.overview.settings import OverviewSettings
from tests.overviews import BATTLE, PROFILE, surveyed


def at(north, east, **more):
    return {"위도": f"{north:.5f}", "경도": f"{east:.5f}", **more}


def test_each_stretch_of_time_has_its_own_rows_and_reports():
    timeline = surveyed(BATTLE, PROFILE)[0].timeline
    lanes = {(one.subject, one.side): np.flatnonzero(one.values).tolist() for one in timeline.lanes}
    assert timeline.step == 60
    assert lanes == {
        ("events", None): [0, 1, 20, 21, 40, 60],
        ("shots", "청군"): [0, 1],
        ("losses", "청군"): [60],
        ("losses", "홍군"): [20, 21],
    }
    assert [timeline.places[minute] for minute in (0, 2, 21, 60)] == [(0,), (), (1,), (3,)]


@pytest.mark.parametrize(("north", "west", "east"), [(37, 127, 128), (-60, 179.5, -179.5)])
def test_the_scale_and_the_grid_agree_with_the_earth(north, west, east):
    (drawn,) = surveyed([at(north, west), at(north, east)])[0].maps
    left, right = sorted(drawn.marks, key=lambda mark: mark.at)
    pixels, label = drawn.scale
    kilometres = (right.at[0] - left.at[0]) / pixels * float(label.removesuffix(" km"))
    assert kilometres == pytest.approx(111.2 * cos(radians(north)), rel=0.01)
    meridians = {label: x for x, label in drawn.meridians}
    assert (left.places, meridians[f"{west:.1f}°E"]) == ((0,), pytest.approx(left.at[0], abs=0.2))
    degrees, letter = dict(drawn.parallels)[left.at[1]].split("°")
    assert (float(degrees), letter) == (abs(north), "NS"[north < 0])


def test_a_stray_or_impossible_position_is_told_of_and_does_not_shrink_the_map():
    rows = [at(37 + step / 1000, 127) for step in range(40)]
    overview, _ = surveyed([*rows, at(0, 0), at(91, 181)])
    assert {one.kind: one.count for one in overview.caveats} == {"unplaced": 1, "outside": 1}
    assert overview.maps[0].scale[1] == "1 km"


def test_only_positions_that_follow_on_one_another_are_joined():
    ships = [at(37 + ship + step / 100, 127, 번호=ship) for step in range(20) for ship in range(5)]

    def tracks(rows, settings=None):
        return [mark.name for mark in surveyed(rows, settings)[0].maps[0].marks if mark.paths]

    assert tracks(ships) == []
    assert tracks(ships[::5]) == [""]
    assert sorted(tracks(ships, OverviewSettings(entity="번호"))) == list("01234")


def test_a_track_that_leaves_the_enlarged_map_has_no_last_position_there():
    harbour = [at(37 + step / 1e4, 127, 번호="A") for step in range(80)]
    leaving = [at(37 + step / 1e4, 127.001, 번호="B") for step in range(20)]
    leaving += [at(37 + step / 20, 127.001, 번호="B") for step in range(1, 20)]
    whole, enlarged = surveyed(harbour + leaving, OverviewSettings(entity="번호"))[0].maps
    assert {mark.name: mark.is_end for mark in whole.marks} == {"A": True, "B": True}
    assert {mark.name: mark.is_end for mark in enlarged.marks} == {"A": True, "B": False}
