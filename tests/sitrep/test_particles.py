import pytest

from sitrep.text.particles import agree, leading_particle


@pytest.mark.parametrize(
    ("word", "particle", "form"),
    [
        ("1대대", "은/는", "는"), ("수색반", "은/는", "은"), ("철원", "으로/로", "으로"),
        ("서울", "으로/로", "로"), ("서울", "을/를", "을"), ("12", "이/가", "가"),
        ("127.000", "으로/로", "으로"), ("K-21", "으로/로", "로"), ("K-21", "과/와", "과"),
        ("T-80", "을/를", "을"), ("SAR", "으로/로", "로"), ("SAM", "은/는", "은"),
        ("UAV", "이/가", "가"), ("30km", "을/를", "를"), ("5kg", "을/를", "을"),
        ("Nelson", "이/가", "이"), ("Eagle", "으로/로", "로"), ("전차(3)", "은/는", "는"),
        ("40%", "이/가", "가"), ("한울艦", "은/는", "은"), ("東海", "이/가", "가"),
        ("第一", "으로/로", "로"), ("2소대[배속]", "은/는", "는"), ("「한강」", "을/를", "을"),
        ("'독수리'", "과/와", "와"), ("TIGER", "은/는", "는"), ("FALCON", "은/는", "은"),
        ("ICBM", "이/가", "이"), ("MLRS", "이/가", "가"), ("5㎞", "을/를", "를"),
        ("Patriot", "은/는", "은"), ("UAV-8L", "이/가", "이"), ("30L", "이/가", "가"),
    ],
)  # fmt: skip
def test_a_particle_agrees_with_how_the_word_is_read(word, particle, form):
    assert agree(word, particle) == form


@pytest.mark.parametrize("word", ["", "★", "Москва", "CAP"])
def test_both_forms_are_written_where_the_sound_is_unknown(word):
    forms = [agree(word, particle) for particle in ("은/는", "으로/로")]
    assert forms == ["은(는)", "(으)로"]
    assert [leading_particle(form) for form in forms] == [("은/는", 4), ("으로/로", 4)]


def test_a_hanja_takes_the_particle_of_its_reading():
    readings = dict(zip("軍團砲隊列龍六律北島", "군단포대렬룡륙률북도", strict=True))
    for hanja, reading in readings.items():
        assert agree(hanja, "으로/로") == agree(reading, "으로/로"), hanja


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("는 이동", ("은/는", 1)), ("으로부터 ", ("으로/로", 2)), ("와의 교전", ("과/와", 1)),
        ("를.", ("을/를", 1)), ("이동함", None), ("가량", None), ("로켓", None), (" 이 ", None),
    ],
)  # fmt: skip
def test_a_word_that_starts_like_a_particle_is_none(text, found):
    assert leading_particle(text) == found
