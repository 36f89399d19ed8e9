from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sitrep.facts.agreement import agrees
from sitrep.facts.data import Quantity
from sitrep.facts.forms import spell
from sitrep.facts.scanner import scan


@pytest.mark.parametrize(
    ("text", "kind", "number", "unit"),
    [
        ("아흔 명", "number", 90, ""),
        ("스물다섯 척", "number", 25, ""),
        ("1만 2천 발", "number", 12_000, ""),
        ("4,000L를", "number", 4000, "L"),
        ("시속 30km로", "number", 30, "km/h"),
        ("영하 4.5도", "number", "-4.5", "deg"),
        ("절반", "number", "0.5", "ratio"),
        ("two hundred and six tonnes", "number", 206, "t"),
        ("three and a half hours", "number", "3.5", "h"),
        ("1시간 30분", "duration", 5400, "s"),
        ("오후 3시 반", "time", 55_800, ""),
        ("3:30 pm", "time", 55_800, ""),
        ("남위 33도 30분", "position", "-33.5", "latitude"),
        ("103:33W", "position", "-103.55", "longitude"),
        ("남하", "direction", 180, "deg"),
        ("north-east", "direction", 45, "deg"),
    ],
)
def test_a_value_is_read_in_either_language(text, kind, number, unit):
    (mention,) = scan(text)
    assert (mention.kind, mention.number, mention.unit) == (kind, Decimal(number), unit)


@pytest.mark.parametrize(
    "text", ["14.03.2026", "2026년 3월 14일", "March 14th, 2026", "141430Z MAR 26"]
)
def test_a_date_is_read_in_each_spelling(text):
    assert [mention.dates for mention in scan(text)] == [((2026, 3, 14),)]


@pytest.mark.parametrize("text", ["한편 두려움이 세상에", "동해와 서울", "이상 없음"])
def test_a_word_that_only_opens_like_a_value_is_none(text):
    assert scan(text) == []


@pytest.mark.parametrize(
    ("text", "right", "wrong"),
    [
        ("약 40명", 43, 48),
        ("40여 명", 47, 39),
        ("40여 명", 41, 50),
        ("40명 이상", 90, 39),
        ("nearly 40", 39, 41),
        ("about 15.7", "15.68", 17),
        ("40명", 40, 41),
    ],
)
def test_a_hedge_has_the_tolerance_that_it_states(text, right, wrong):
    (mention,) = scan(text)
    assert [agrees(mention, Quantity(Decimal(n))) for n in (right, wrong)] == [True, False]


@given(st.integers(1, 99), st.integers(1, 10**9))
def test_a_spelled_number_is_read_back(small, large):
    for number, form, unit in (
        (small, "words in ko", " 명"),
        (small, "words in en", " tonnes"),
        (large, "groups in ko", " 명"),
        (large, "thousands marks", "명"),
    ):
        (mention,) = scan(spell(Quantity(Decimal(number)), form) + unit)
        assert mention.number == number


@given(st.text("0123456789.,:-/°'N시분월일도만천 두명Kam", max_size=40))
def test_spans_are_in_order_and_leave_no_digit_out(text):
    found = scan(text)
    edges = [at for mention in found for at in (mention.start, mention.end)]
    assert edges == sorted(edges)
    covered = {at for mention in found for at in range(mention.lead, mention.reach)}
    assert all(at in covered for at, character in enumerate(text) if character.isdigit())
