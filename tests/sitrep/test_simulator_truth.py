"""The simulator's own judge passes its reports, and catches any change to what they say."""

import re
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sitrep.simulator.schedule import REPORT_TYPES, play
from sitrep.simulator.truth import HOLE, Judgement, faults

CLEAN = Judgement((), ())
ENTRIES = [entry for log in play(7, 4000, 100) for entry in log]
BY_TYPE = {
    kind.name: [entry for entry in ENTRIES if entry.report_type == kind.name]
    for kind in REPORT_TYPES
}
entries = st.sampled_from(list(BY_TYPE.values())).flatmap(st.sampled_from)


def judge(entry, text):
    return faults(entry.report_type, list(entry.rows), text)


def fight(*losses):
    shared = {"시각": "0930", "지역": "별내 삼거리", "상대부대": "61기계화대대"}
    return [shared | {"부대": f"{unit}대대", "손실인원": str(lost)} for unit, lost in losses]


def about(report_type, rows, text):
    judgement = faults(report_type, rows, text)
    assert not judgement.unrecognised
    return [fault.about for fault in judgement.false]


def test_every_simulated_report_is_true_and_recognised():
    assert [entry for entry in ENTRIES if judge(entry, entry.report) != CLEAN] == []


@given(entries, st.integers(0, 99))
def test_row_order_absent_blanks_and_omitted_sentences_change_nothing(entry, seed):
    rows = [{field: cell for field, cell in row.items() if cell} for row in entry.rows]
    Random(seed).shuffle(rows)
    for sentence in re.split(r"(?<=\.) ", entry.report):
        assert faults(entry.report_type, rows, sentence) == CLEAN


@settings(max_examples=500)
@given(entries, st.data())
def test_a_changed_number_is_false_where_it_stands(entry, data):
    # Digits in a name are left alone: another unit can make another true sentence.
    pattern = r"(?<![\w.,-])\d[\d.,]*(?<![.,])(?![\d.,]*(?:대대|전차대대))"
    match = data.draw(st.sampled_from(list(re.finditer(pattern, entry.report))))
    at = match.end() - 1
    digit = (int(entry.report[at]) + data.draw(st.integers(1, 9))) % 10
    judgement = judge(entry, f"{entry.report[:at]}{digit}{entry.report[at + 1 :]}")
    assert any(fault.start <= at < fault.end for fault in judgement.false)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("고속(?!정)", "저속"),
        ("저속", "고속"),
        ("(?<= )북(?=[동서]?쪽| 방향)", "남"),
        ("(?<= )남동(?=쪽)", "동"),
        ("척(?=[을이] )", "대"),
        ("(?<=[0-9])문", "명"),
        ("두 (?=[척대])", "세 "),
        ("북위", "남위"),
        ("집결", "은폐"),
        ("EO", "IR"),
        ("(?<= )공격 중임", "방어 중임"),
        ("포병 사격", "의무 후송"),
        ("확인된 (?=최저)|확인된 인원만 ", ""),
        ("속력은 미상", "침로는 미상"),
        ("(?<=대항군 )호위함", "초계함"),
        (r"대항군 \S+ \d+[대척]. (?:관측|식별)함", "특이사항 없음"),
    ],
)
def test_a_changed_word_is_false(old, new):
    changed = [
        (entry, re.sub(old, new, entry.report)) for entry in ENTRIES if re.search(old, entry.report)
    ]
    assert changed and all(judge(entry, text).false for entry, text in changed[:100])


@given(entries, st.data())
def test_the_report_of_another_table_is_false(entry, data):
    others = [one for one in BY_TYPE[entry.report_type] if one.exercise_id != entry.exercise_id]
    judgement = judge(entry, data.draw(st.sampled_from(others)).report)
    assert judgement.false and not judgement.unrecognised


@pytest.mark.parametrize(
    ("losses", "text", "expected"),
    [
        ([(1, 12), (7, 25)], "1대대 손실이 25명으로 가장 많음.", ["worst", "own_loss"]),
        ([(1, 12), (7, 25)], "7대대 손실이 25명으로 가장 많음.", []),
        ([(1, 12), (7, 25)], "1대대 손실이 7대대보다 13명 많음.", ["lead"]),
        ([(1, 12), (3, 12)], "1대대 손실이 12명으로 가장 많음.", ["worst"]),
        ([(1, 0), (3, 0)], "1대대 손실이 0명으로 가장 많음.", ["worst"]),
        ([(1, 9), (3, ""), (4, 4)], "아군 손실은 총 13명임.", ["total"]),
        ([(1, 9), (3, ""), (4, 4)], "1대대 손실이 9명으로 가장 많음.", ["worst"]),
        ([(1, 9), (3, ""), (4, 4)], "4대대 손실은 집계 중임.", ["pending"]),
        ([(1, 10), (3, -4)], "아군 손실은 총 6명임.", ["total"]),
        ([(1, 10), (1, 8), (3, 5)], "1대대 등 3개 부대는 교전함.", ["units"]),
        ([(1, 10), (1, 8), (3, 5)], "1대대 손실이 10명으로 가장 많음.", ["own_loss"]),
        ([(1, 10), (1, 8), (3, 5)], "1대대 손실이 18명으로 가장 많으며 전체의 78%임.", []),
        ([(1, "")], "아군 손실은 명임.", [HOLE]),
        ([(1, 3)], "는 0930에 교전함.", [HOLE]),
        ([(1, 3)], "1대대는 0930에", [HOLE]),
        ([(1, 3)], "1대대는 0930에 교전했고 아군 손실은 3명이다.", []),
    ],
)
def test_losses_are_judged_by_unit(losses, text, expected):
    assert about("engagement_result", fight(*losses), text) == expected


def test_two_fights_are_not_one():
    rows = fight((1, 10), (3, 4))
    rows[1] |= {"시각": "1410", "지역": "임진강 도하지점"}
    together = "1대대 등 2개 부대는 0930에 별내 삼거리 일대에서 교전함."
    assert about("engagement_result", rows, together) == ["시각", "지역"]
    assert about("engagement_result", rows, "3대대는 1410에 임진강 도하지점 일대에서 교전함.") == []


@pytest.mark.parametrize("kind", ["민간 버스", "아군 K2 전차"])
def test_what_is_not_the_enemy_is_not_called_so(kind):
    rows = [{"종류": kind, "수량": "3"}]
    assert about("ground_observation", rows, f"대항군 {kind} 3대를 관측함.") == ["side"]
    assert about("ground_observation", rows, f"{kind} 3대를 관측함.") == []


def test_a_track_goes_by_time_and_has_no_one_count_if_its_rows_differ():
    rows = [{"시각": "1612", "종류": "Mi-24", "수량": "8"}, {"시각": "1610", "수량": "2"}]
    assert about("air_track", rows, "1610부터 1612까지 Mi-24 2대를 추적함.") == ["수량"]
    assert about("air_track", rows, "1612부터 Mi-24를 추적함.") == ["first.시각"]


def test_clauses_of_different_wordings_mix():
    row = {"시각": "0623", "부대": "솔빛함", "위도": "36.750", "경도": "130.680", "속력": "25"}
    rows = [row | {"종류": "초계함", "수량": "4"}]
    text = (
        "06시 23분 솔빛함이 북위 36도 45분, 동경 130도 41분에서 25노트로 항해 중인 "
        "대항군 초계함 네 척을 발견함. 현재 고속 기동 중이며 침로는 미상임."
    )
    assert faults("warship_observation", rows, text) == CLEAN


def test_other_words_are_unrecognised_and_not_false():
    judgement = faults("engagement_result", fight((1, 3)), "1대대는 짙은 안개 속에서 교전함.")
    assert not judgement.false
    assert [stretch.text for stretch in judgement.unrecognised] == ["짙은 안개 속에서"]


@given(entries, st.data())
def test_shuffled_words_are_judged_without_an_error(entry, data):
    text = " ".join(data.draw(st.permutations(entry.report.split())))
    judgement = judge(data.draw(entries), text)
    assert all(text[s.start : s.end] == s.text for s in judgement.false + judgement.unrecognised)
