"""What an overview counts."""

from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import ValidationError

from sitrep import Table
from sitrep.briefing.overview.labels import Words
from sitrep.briefing.overview.settings import OverviewSettings
from sitrep.briefing.overview.tables import Tables
from sitrep.facts.evaluation import evaluate
from sitrep.facts.sheet import Sheet
from sitrep.facts.syntax import parse
from tests.overviews import BATTLE, MARKUP, PROFILE, surveyed, values


def caveats(overview):
    return {one.kind: one.count for one in overview.caveats}


def test_losses_are_divided_by_side_and_category_and_a_munition_is_none():
    overview, _ = surveyed(BATTLE, PROFILE)
    assert values(overview, "losses") == {("홍군", "전차"): 2, ("청군", MARKUP): 1}
    assert values(overview, "shots") == {("청군", "전차"): 2}
    assert sum(values(overview, "events").values()) == 6
    assert Words("en", overview).span() == "2026-03-14 06:00 – 07:00 (1 h)"


def test_years_are_no_reading():
    rows = [
        {"report_id": "R0", "Year": f"{2019 + 2 * at}", "Depth": f"{7 * at}"} for at in range(3)
    ]
    assert list(surveyed(rows)[0].units) == ["Depth"]


ROW = st.fixed_dictionaries(
    {
        "side": st.sampled_from(["A", 'B "1"', ""]),
        "kind": st.sampled_from(["tank", "gun", ""]),
        "dead": st.sampled_from(["0", "2", "1,200", "3명", "0.1", ""]),
    }
)


@settings(max_examples=40)
@given(st.lists(ROW, min_size=1, max_size=12))
def test_each_figure_is_what_its_expression_gives_and_opens_its_own_rows(rows):
    rows = [{"side": "A", "kind": "gun", "dead": "1"}, *rows]
    measures = {
        "dead": {"value": "total(dead[filled])"},
        "heavy": {"value": 'count(rows[dead >= 2 or not(kind in ("tank"))])'},
    }
    overview, _ = surveyed(rows, OverviewSettings(side="side", category="kind", measures=measures))
    sheet, excerpt = Sheet(Table.from_rows(rows)), overview.excerpt
    assert values(overview, "events") == Counter(
        (r["side"] or None, r["kind"] or None) for r in rows
    )
    for figure in (one for one in overview.figures if one.measure in ("events", *measures)):
        assert float(evaluate(parse(figure.expression), sheet).number) == pytest.approx(
            figure.value
        )
        opened = {excerpt.rows[at][:2] for at in figure.rows}
        assert opened == {(figure.side or "", figure.category or "")}
        assert figure.places == tuple(excerpt.places[at] for at in figure.rows)


def test_a_log_with_no_settings_is_counted_by_its_headers():
    rows = [
        {"report_id": "R", "진영": "청군", "부대": "1중대", "전사": 2, "누적전사": 2},
        {"report_id": "R", "진영": "청군", "부대": "2중대", "전사": 3, "누적전사": 5},
        {"report_id": "R", "진영": "청군", "부대": "합계", "전사": 5, "누적전사": 5},
        {"report_id": "S", "진영": "홍군", "부대": "9중대", "전사": "미상", "누적전사": 0},
        {"report_id": "T", "진영": "홍군", "부대": "9중대", "전사": 1, "누적전사": 1},
    ]
    overview, _ = surveyed(rows)
    assert [one.name for one in overview.measures] == ["events", "total(전사)", "entities"]
    assert values(overview, "total(전사)") == {("청군", None): 5, ("홍군", None): 1}
    assert values(overview, "entities") == {("청군", None): 2, ("홍군", None): 1}
    assert caveats(overview) == {"totals": 1, "unread": 1}


def test_a_measure_with_no_rows_is_zero_but_one_with_no_column_is_not_given():
    measures = {"hits": {"value": 'count(rows[사건 = "명중"])'}, "x": {"value": "total(없는열)"}}
    overview, _ = surveyed(BATTLE, OverviewSettings(measures=measures))
    assert (values(overview, "hits"), values(overview, "x")) == ({(None, None): 0}, {})
    assert "없는열" in Tables(overview, "ko").caveats[0]


def test_a_table_that_a_correction_names_is_not_counted():
    rows = [
        {"전사": 14},
        {"전사": 4, "대상": "R0"},
        {"전사": 1, "대상": "R3"},
        {"전사": 2, "대상": "R2"},
    ]
    measures = {"dead": {"value": "total(전사)"}}
    overview, _ = surveyed(rows, OverviewSettings(corrects="대상", measures=measures))
    assert (values(overview, "dead"), caveats(overview)) == ({(None, None): 7}, {"replaced": 1})
    overview, _ = surveyed([{"전사": 14}, {"전사": 4, "비고": "앞 보고 정정"}])
    assert caveats(overview) == {"corrections": 1}


@pytest.mark.parametrize(
    ("cells", "span"),
    [
        ({"시각": ["23:50", "00:20", ""]}, "23:50 – 00:20 (30 min)"),
        (
            {"시각": ["0900", "0900"], "일자": ["2026-03-14", "2026-03-16"]},
            "2026-03-14 09:00 – 2026-03-16 09:00 (2 d)",
        ),
        (
            {"time": ["2026-03-14 09:00+09:00", "2026-03-14 01:00:00.5Z"]},
            "2026-03-14 00:00 – 01:00 UTC (1 h)",
        ),
        ({"date": ["0001-01-01", "9999-12-31"]}, "0001-01-01 – 9999-12-31"),
        ({"수량": ["1", "2"]}, ""),
    ],
)
def test_the_span_follows_the_log_s_own_clock(cells, span):
    overview, _ = surveyed(
        [dict(zip(cells, row, strict=True)) for row in zip(*cells.values(), strict=True)]
    )
    assert Words("en", overview).span() == span


def test_past_its_limits_an_overview_still_adds_up_and_says_what_it_left_out():
    rows = [{"종류": f"종류{at % 300}", "비고": "가" * 50} for at in range(900)]
    overview, _ = surveyed(rows, OverviewSettings(category="종류"), room=120_000)
    assert sum(values(overview, "events").values()) == 900
    assert caveats(overview) == {"lumped": 300}
    assert {(one.count, len(one.rows)) for one in overview.figures} == {(3, 1), (300, 1)}
    (grid,) = Tables(overview, "ko").grids
    assert (len(grid.lines), sum(sums[0].value for _, sums in grid.lines)) == (10, 900)


@pytest.mark.parametrize(
    "measures",
    [
        {"x": {"value": "mean(a)"}},
        {"x": {"value": "count(rows[first])"}},
        {"span": {"value": "count(rows)"}},
    ],
)
def test_a_measure_that_would_not_add_up_or_takes_a_built_in_name_is_refused(measures):
    with pytest.raises(ValidationError):
        OverviewSettings(measures=measures)
