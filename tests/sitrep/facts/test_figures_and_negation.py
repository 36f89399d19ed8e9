import pytest

from sitrep.facts.figures import cardinal, exact_numbers, figures
from sitrep.facts.negation import is_negated


def test_a_number_in_words_is_one_figure_and_a_time_is_its_parts():
    assert [one.number for one in figures("07시 30분에 K-21과 1만 2천 명")] == [7, 30, 21, 12_000]
    assert [one.number for one in figures("a fleet of twenty-five ships")] == [25]
    assert list(map(cardinal, ["six", "두", "둘", "이", "and"])) == [6, 2, 2, None, None]


@pytest.mark.parametrize(
    ("code", "text"),
    [
        ("ko", "약 3일 동안 30명 남짓이 2020년 이후 12대를 봄."),
        ("en", "Roughly 30 men saw 12 ships after 1990, or > 4 a day."),
    ],
)
def test_a_hedged_or_bounded_number_is_not_exact(code, text):
    assert [match[0] for match in exact_numbers(text, code)] == ["12"]


def test_a_word_that_only_looks_like_a_negation_is_none():
    assert all(map(is_negated, ["이동하지 못함.", "통행이 불가함.", "It didn't move."]))
    assert not any(map(is_negated, ["연못이 깊다.", "Pier No. 5 is open."]))
