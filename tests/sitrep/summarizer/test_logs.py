"""The default method on duty logs and articles."""

import json
import re
import unicodedata
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sitrep import Document, Profile, Summarizer
from sitrep.interface.errors import InputError
from sitrep.summarizer.card import Card
from sitrep.summarizer.logs import gravity

summarize = Summarizer().summarize

ROUTINE = [f"{hour:02}:00 제{hour % 3 + 1}초소 이상 무" for hour in range(5, 12)]
FIRE = "06:42 탄약고에서 화재가 발생하여 사망 1명, 부상 5명이 확인됨."
OUTAGE = "09:10 중계소 정전으로 통신망 두절."
TRUCKS = "08:05 보급 차량 3대 위병소 통과."


def told(*entries, **options):
    text = "\n".join(sorted([*ROUTINE, *entries]))
    return [one.text for one in summarize(text, **options).sentences]


def test_grave_events_come_before_routine_wherever_they_stand():
    entries = [*ROUTINE, FIRE, OUTAGE, TRUCKS]
    for seed in range(5):
        Random(seed).shuffle(entries)
        found = summarize("\n".join(entries), sentences=2).sentences
        assert {one.text for one in found} == {FIRE, OUTAGE}


@pytest.mark.parametrize(
    ("text", "happened"),
    [
        *(("전사 10명", True), ("교량이 무너졌다", True), ("The northern pier collapsed", True)),
        *(
            ("인원 및 장비 피해 없음", False),
            ("사상자는 발생하지 않았다", False),
            ("사망 0명", False),
        ),
        *(
            ("화재 대피 훈련 실시", False),
            ("특전사와 화학중대 도착", False),
            ("No casualties", False),
        ),
    ],
)
def test_what_did_not_happen_has_no_weight(text, happened):
    assert (gravity(text) > 1) == happened


def test_repeats_are_one_line_with_their_count():
    found = summarize("\n".join([*ROUTINE, TRUCKS, "10:05" + TRUCKS[5:], FIRE]), ratio=1).sentences
    assert [(one.text, one.repeats) for one in found] == [
        (f"{ROUTINE[0]} (외 유사 6건)", 7),
        (f"{TRUCKS} (외 유사 1건)", 2),
        (FIRE, 1),
    ]


def test_events_that_differ_in_a_number_are_not_folded():
    other = FIRE.replace("06:42", "07:42").replace("5명", "6명")
    assert told(FIRE, other, sentences=2) == [FIRE, other]


@pytest.mark.parametrize(
    ("correction", "toll"),
    [
        ("정정: 탄약고 화재 부상자는 5명이 아니라 8명임.", "사망 1명, 부상 8명"),
        ("탄약고 화재 사망 1명은 오보이며 사망 2명으로 정정함.", "사망 2명, 부상 5명"),
        ("06:42 보고 정정, 5명→12명.", "사망 1명, 부상 12명"),
        ("(정정) 탄약고 사망 5명, 부상 1명.", "사망 5명, 부상 1명"),
        ("탄약고 사망 1명, 부상 일곱 명으로 정정.", "사망 1명, 부상 일곱 명"),
    ],
)
def test_a_corrected_count_is_written_into_its_entry(correction, toll):
    wanted = FIRE.replace("사망 1명, 부상 5명", toll) + " (정정 반영)"
    assert told(FIRE, OUTAGE, f"10:30 {correction}", sentences=2) == [wanted, OUTAGE]


@pytest.mark.parametrize(
    "correction",
    [
        "탄약고 화재 부상 2명 추가로 정정함.",
        "화재 장소는 탄약고가 아닌 유류고이며 부상 6명으로 정정함.",
        "탄약고 화재 보고는 오보 여부 확인 중.",
        "탄약고 부상 5명은 오보임.",
        "탄약고 화재 인원은 9명으로 정정.",
    ],
)
def test_any_other_correction_is_quoted_with_its_entry(correction):
    assert told(FIRE, f"10:30 {correction}", sentences=1) == [f"{FIRE} 10:30 {correction}"]


def test_a_count_that_is_part_of_a_total_is_not_rewritten():
    entry, correction = (
        "07:10 붕괴로 사상자 7명(사망 2명, 부상 5명).",
        "07:50 붕괴 사망 1명으로 정정.",
    )
    assert told(entry, correction, sentences=1) == [f"{entry} {correction}"]


def test_the_last_correction_holds_in_either_order_and_either_normal_form():
    entries = sorted(
        [*ROUTINE, FIRE, "07:30 탄약고 부상 7명으로 정정.", "08:30 탄약고 부상 9명으로 정정."]
    )
    wanted = FIRE.replace("5명", "9명") + " (정정 반영)"
    for order in (entries, entries[::-1]):
        for form in ("NFC", "NFD"):
            text = unicodedata.normalize(form, "\n".join(order))
            (one,) = summarize(text, sentences=1, lines=True).sentences
            assert (one.text, one.start) == (wanted, None)
            assert order[one.index] == FIRE and "9명" in order[one.corrected_by]


def test_a_false_report_gives_way_to_its_withdrawal():
    alarm, withdrawal = (
        "08:20 울타리에서 거수자 2명 침입.",
        "08:50 08:20 침입 보고는 오인으로 확인됨.",
    )
    assert told(alarm, withdrawal, OUTAGE, ratio=1)[1:] == [withdrawal, OUTAGE]


def test_a_correction_that_may_mean_another_entry_rewrites_and_withdraws_nothing():
    first, second = "07:10 갈대천에서 차량 전복 사고.", "07:20 북문 화재로 부상 2명."
    for correction in ("10:30 느티골 차량 전복 사고는 오보임.", "10:30 화재 부상 3명으로 정정."):
        found = " ".join(told(FIRE, first, second, correction, ratio=1))
        assert all(one in found for one in (FIRE, first, second, correction))


def test_no_method_quotes_the_withdrawn_count():
    for method in ("lead", "textrank"):
        found = told(FIRE, "07:30 탄약고 부상 7명으로 정정.", method=method, ratio=1)
        assert not any("부상 5명" in text for text in found)


def test_an_english_log_is_corrected_and_folded():
    log = """06:00 Alpha Company reports nothing to report.
        07:10 A fuel truck overturned, with 2 killed and 5 injured.
        07:30 Bravo Company reports nothing to report.
        08:05 Correction to the 07:10 report: 7 injured, not 5."""
    assert summarize(log).text == (
        "06:00 Alpha Company reports nothing to report. (and 1 like it) "
        "07:10 A fuel truck overturned, with 2 killed and 7 injured. (as corrected)"
    )


def test_a_profile_weighs_the_words_of_its_trade():
    assert told(OUTAGE, TRUCKS, sentences=1) == [OUTAGE]
    assert told(OUTAGE, TRUCKS, sentences=1, profile=Profile(weights={"보급": 10})) == [TRUCKS]
    with pytest.raises(InputError, match="weights are numbers"):
        Profile(weights={"보급": "high"})


@pytest.mark.parametrize(("knows_logs", "method"), [(False, "importance"), (True, "lead")])
def test_a_champion_is_given_a_log_only_if_it_learned_from_logs(tmp_path, knows_logs, method):
    Card(method="lead", knows_logs=knows_logs).save(tmp_path)
    champion = Summarizer.load(tmp_path)
    assert champion.summarize("\n".join([*ROUTINE, FIRE])).method == method
    assert champion.summarize("비가 왔다. 길이 막혔다.").method == "lead"


def test_an_article_goes_by_its_opening_and_title_and_is_not_rewritten():
    text = (
        "시가 내년에 낡은 도서관을 새로 짓기로 했다. 주민들은 반겼다. 주민들은 기다렸다. "
        "지난해에는 화재로 2명이 다쳤다. 시는 화재 부상자를 3명으로 정정했다."
    )
    article = Document("", text, "도서관 새로 짓는다")
    assert summarize(article, sentences=1).sentences[0].index == 0
    assert summarize(article, ratio=1).text == text


@pytest.mark.real_data
def test_the_duty_log_gives_the_attack_its_corrected_toll_and_the_bridge(shared, cli):
    code, out, _ = cli("summarize", shared / "staff" / "duty-log.txt", "--format", "jsonl")
    summary = json.loads(out)["summary"]
    assert not code and all(part in summary for part in ("화학탄", "전사 4명", "용담교가 파괴"))
    assert "14명" not in summary and "특이사항" not in summary


PIECES = [
    "정정",
    "오보",
    "부상",
    "사망",
    "5명",
    "8명",
    "세 대",
    "아니라",
    "→",
    "06:42",
    "탄약고",
    "not",
    "7",
]


@settings(max_examples=40)
@given(st.lists(st.lists(st.sampled_from(PIECES), min_size=1, max_size=6), max_size=4))
def test_whatever_the_corrections_no_number_is_invented(entries):
    lines = [FIRE, *(f"1{at}:00 {' '.join(own)}" for at, own in enumerate(entries))]
    summary = summarize("\n".join(lines), ratio=1, lines=True)
    said = re.sub(r"\((외 유사|and) \d+.*?\)", "", summary.text)
    assert summary.sentences
    assert set(re.findall(r"\d+", said)) <= set(re.findall(r"\d+", " ".join(lines)))
