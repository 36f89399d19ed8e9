import pytest
from hypothesis import given
from hypothesis import strategies as st

from sitrep.facts.comparison import Mismatch, mismatches


@pytest.mark.parametrize(
    ("claim", "evidence"),
    [
        ("전차는 46대다.", "전차 46대가 있다."),
        ("전차는 두 대다.", "전차 2대가 있다."),
        ("인구는 12,000명이다.", "인구는 1만 2천 명이다."),
        ("길이는 1.2km다.", "길이는 1,200m다."),
        ("전차는 40대 이상이다.", "전차 46대가 있다."),
        ("전차는 약 50대다.", "전차 48대가 있다."),
        ("2019년에 개통했다.", "2019년 3월 5일에 개통했다."),
        ("오후 3시에 도착했다.", "15:00에 도착했다."),
        ("07:30에 도착했다.", "0730 도착."),
        ("3사단은 K2를 가졌다.", "제3사단은 k2 전차를 가졌다."),
        ("It opened in 2001.", "It opened on 5 May 2001."),
        ("One of them is a bridge.", "They are bridges."),
    ],
)
def test_a_value_may_be_spelled_otherwise_or_say_less(claim, evidence):
    assert mismatches(claim, evidence) == []


@pytest.mark.parametrize(
    ("claim", "evidence", "claimed", "instead"),
    [
        ("전차는 48대다.", "병력 30명과 전차 46대가 있다.", "48대", "46대"),
        ("길이는 120km다.", "길이는 120m다.", "120km", "120m"),
        ("전차는 50대 이상이다.", "전차 46대가 있다.", "50대 이상", "46대"),
        ("3월 5일에 개통했다.", "5월 3일에 개통했다.", "3월 5일", "5월 3일"),
        ("07:40에 도착했다.", "07:30에 도착했다.", "07:40", "07:30"),
        ("It has 48 tanks.", "It has 46 tanks.", "48", "46"),
        ("차량은 7대다.", "전차 3대와 트럭 4대가 있다.", "7대", None),
        ("전차는 60대다.", "전차 50대 이상이 있다.", "60대", None),
        (
            "2013년 1월 1일에 시행한다.",
            "10월에 정해 2013년 1월에 시행한다.",
            "2013년 1월 1일",
            None,
        ),
        ("전차는 약 43대다.", "전차 46대가 있다.", "약 43대", None),
        ("3사단이 이동했다.", "2사단이 이동했다.", "3사단", None),
        ("K9이 있다.", "K2가 있다.", "K9", None),
    ],
)
def test_a_value_that_the_evidence_lacks_is_named_with_its_only_rival(
    claim, evidence, claimed, instead
):
    assert mismatches(claim, evidence) == [Mismatch(claimed, instead)]


@given(st.integers(2, 10**6), st.integers(2, 10**6), st.sampled_from(["대", "명", "km", "톤"]))
def test_two_counts_match_only_if_they_are_equal(one, other, unit):
    found = mismatches(f"모두 {one}{unit}이다.", f"모두 {other:,}{unit}이다.")
    assert bool(found) == (one != other)


@given(st.text("0123456789:.,-년월일시분대 약KkmT", max_size=24))
def test_a_text_gives_its_own_values(text):
    assert not [one for one in mismatches(text, text) if one.instead]
