"""Which reports the briefing's summary quotes."""

import pytest

from sitrep.briefing.overview.formats import OverviewPart
from sitrep.briefing.overview.settings import OverviewSettings
from tests.overviews import BATTLE, PROFILE, briefing_on


def summary_of(rows, settings=None, texts=None, most=3):
    """Each quoted report's id, with what the page says beside it."""
    rows = [{"report_id": f"R{at}"} | row for at, row in enumerate(rows)]
    briefing = briefing_on(rows, settings, texts, most)
    (summary,), part = briefing.contents.summaries, OverviewPart(briefing, "en")
    items = briefing.contents.items
    return [(items[at].table.report_id, *part.remarks(summary, at)) for at in summary.chosen]


DAY = [
    *({"사건": "사격", "부대": "1중대", "report_id": "volley"} for _ in range(100)),
    {"사건": "사격", "부대": "2중대", "상태": "정상"},
    {"사건": "사격", "부대": "2중대", "상태": "고장", "report_id": "broken"},
    {"사건": "화학", "부대": "3중대", "report_id": "gas"},
    *({"사건": "파괴", "부대": "4중대", "report_id": "lost"} for _ in range(3)),
]
COUNTED = {
    "event": "사건",
    "entity": "부대",
    "measures": {
        "shots": {"value": 'count(rows[사건 = "사격"])'},
        "losses": {"value": 'count(rows[사건 = "파괴"])'},
    },
}


def test_losses_rare_events_and_changes_come_before_any_amount_of_routine():
    assert summary_of(DAY, OverviewSettings(**COUNTED), most=4) == [
        ("lost", "Losses 3"),
        ("gas", "Rare: 화학 (1 in all)"),
        ("broken", "상태 changed", "Shots 1"),
        ("volley", "Shots 100"),
    ]


def test_a_profile_s_weights_change_the_order():
    settings = OverviewSettings(**COUNTED, weights={"change": 50, "rare": 0})
    assert [line[0] for line in summary_of(DAY, settings)] == ["broken", "lost", "volley"]


def test_both_sides_losses_are_told():
    more = [row | {"report_id": "more", "종류": "포"} for row in BATTLE[2:4]] * 2
    assert [line[0] for line in summary_of(BATTLE + more, PROFILE, most=2)] == ["more", "R3"]


def test_setting_off_is_a_change_and_a_wavering_speed_is_not():
    speeds = {"가": [0, 0.1, 0.6, 0.2], "나": [0, 0, 9, 20], "다": [19, 20, 18, 20]}
    rows = [{"report_id": n, "선명": n, "속력_kt": v} for n, own in speeds.items() for v in own]
    assert summary_of(rows, most=1) == [("나", "속력_kt changed")]


def test_repeats_fold_into_one_line_unless_a_figure_differs():
    rows = [{"시각": f"07:0{at}", "부대": f"{at}대대", "전사": 0} for at in range(1, 5)]
    rows += [{"시각": f"08:0{at}", "부대": "9대대", "전사": n} for at, n in enumerate((2, 2, 3))]
    texts = {f"R{at}": f"07시 0{at + 1}분 {at + 1}대대는 전사 0명임." for at in range(4)}
    assert summary_of(rows, texts=texts, most=5) == [
        ("R6", "Total of 전사 3"),
        ("R4", "Total of 전사 2", "2 reports say this"),
        ("R0", "4 reports say this"),
    ]


TOLLS = [
    {"시각": "07:45", "부대": "22중대", "전사": 14},
    {"시각": "07:50", "부대": "22중대", "전사": 6},
    {"시각": "07:55", "부대": "31중대", "전사": 14},
]


@pytest.mark.parametrize(
    ("cells", "settings"),
    [
        ({"비고": "R0 정정"}, None),
        ({"비고": "앞서 보고한 전사 14명은 오보"}, None),
        ({"대상": "R0"}, {"corrects": "대상", "measures": {"losses": {"value": "total(전사)"}}}),
    ],
)
def test_a_correction_stands_in_place_of_what_it_corrects(cells, settings):
    rows = [*TOLLS, {"시각": "08:30", "부대": "22중대", "전사": 4} | cells]
    lines = summary_of(rows, settings and OverviewSettings(**settings), most=9)
    assert {line[0]: line[2:] for line in lines} == {"R3": ("Corrects R0",), "R1": (), "R2": ()}


def test_a_correction_that_may_mean_either_of_two_reports_hides_neither_and_comes_first():
    rows = [*TOLLS[:2], {"시각": "08:30", "부대": "22중대", "전사": 4, "비고": "정정"}]
    assert [(line[0], *line[2:]) for line in summary_of(rows)] == [("R2",), ("R0",), ("R1",)]


def test_an_important_report_in_doubt_is_named_and_not_quoted():
    briefing = briefing_on(BATTLE, PROFILE, {"R1": "전차 99대가 파괴됨."}, most=2)
    (summary,) = briefing.contents.summaries
    assert (summary.chosen, summary.withheld) == ((3, 0), (1,))
