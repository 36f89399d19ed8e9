"""Reports and tables as staff write them. The words in brackets are the false ones."""

import json
from itertools import accumulate

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sitrep import Checker, Table
from sitrep.facts.report import DOUBTED
from tests.sitrep.checker.test_rows import statements
from tests.sitrep.checker.test_verdicts import CASES, table

LOG = table(
    "시각,부대,전사,부상,비고",
    "06:00,1대대,2,7,적 포격",
    "07:30,2대대,0,4,부상 2명 후송",
    "09:00,1대대,3,11,매복 조우",
    "10:20,3대대,5,9,전차 1대 파손",
    "12:00,2대대,1,6,",
)
FUEL = table(
    "시각,부대,유류잔량(L)",
    "06:00,1대대,9000",
    "06:00,2대대,7500",
    "12:00,1대대,6200",
    "12:00,2대대,6800",
    "18:00,1대대,3100",
    "18:00,2대대,5400",
)
SHOTS = table(
    "일자,부대,사격발수",
    "6/1,1포대,40",
    "6/1,2포대,55",
    "6/2,1포대,62",
    "6/2,2포대,35",
    "6/3,1포대,28",
    "6/3,2포대,47",
)
FIRE = table("일시,진화율,인력", "3.21 14:00,10%,120", "3.21 23:00,25%,380", "3.22 14:00,55%,720")
FLOOD = table(
    "시군,사망,실종,이재민(세대/명),피해액(백만원)",
    "가람시,1,-,84/192,2400",
    "솔내군,2,1,51/97,3150",
    "두물군,-,3,12/25,650",
)
FLEET = table("부대,보유,가동,정비중", "1대대,32,28,4", "2대대,30,21,9", "3대대,35,29,6")
FAULTS = table(
    "체계,발생,복구,담당", "서버,09:10,09:55,1팀", "단말,10:30,,2팀", "회선,11:00,11:20,2팀"
)
DUELS = table(
    "시각,공격부대,표적,무기,결과",
    "09:05,1중대,전차,현궁,명중",
    "09:20,1중대,트럭,박격포,명중",
    "09:41,2중대,전차,현궁,명중",
    "09:55,1중대,장갑차,현궁,불발",
)
MINES = table("Lane,AT mines,AP mines", "Red,12,5", "Blue,7,16")
RACES = table("중대,기동시간_분,순위", "1중대,42,2", "2중대,38,1", "3중대,55,3")
SIDES = table("부대,아군손실,적손실", "1대대,12,35", "2대대,28,20")
MISSIONS = table("임무,시작시각,종료시각,발수", "F01,05:10,05:18,24", "F02,05:30,05:50,36")


def verdict(marked, rows):
    at = marked.index("[")
    (there,) = (one for one in statements(marked, rows) if one.start <= at < one.end)
    return there.verdict


@pytest.mark.parametrize(
    ("rows", "text", "true", "false"),
    [
        (LOG, "1대대 부상은 [{}]명임.", "18", "2"),
        (LOG, "10:20 기준 누계: 전사 [{}]명", "10", "5"),
        (LOG, "10:00 현재 1대대 부상 [{}]명", "18", "7"),
        (LOG, "□ 피해 현황(10:00 기준)\n - 2대대 부상 [{}]명", "4", "10"),
        (LOG, "2대대 부상 [{}]명\n※ 10:00 기준", "4", "10"),
        (LOG, "정오까지 전사 [{}]명", "11", "10"),
        (LOG, "□ 오전\n - 2대대 부상 [{}]명", "4", "10"),
        (LOG, "09:00 1대대 부상 11명, 누적 [{}]명", "18", "12"),
        (LOG, "부상 37명(1대대 18, 2대대 [{}], 3대대 9)", "10", "1"),
        (LOG, "1. 전사\n - 1대대 5명\n - 2대대 [{}]명", "1", "10"),
        (LOG, "1·2대대 전사는 총 [{}]명임.", "6", "1"),
        (LOG, "1~3대대 전사는 총 [{}]명임.", "11", "5"),
        (LOG, "1대대, 2대대 모두 부상 [{}]명 이상", "10", "15"),
        (LOG, "모든 대대에서 부상자가 [{}]명 이상 발생함.", "9", "10"),
        (LOG, "1대대는 2대대보다 전사가 4명 많음. 부상은 [{}]명 더 많음.", "8", "18"),
        (LOG, "2대대 부상은 10명이며 1대대는 [{}]명 더 많음.", "8", "18"),
        (LOG, "1대대 부상 18명, 나머지 부대 [{}]명", "19", "37"),
        (LOG, "1대대 전사 및 부상 [{}]명", "23", "18"),
        (LOG, "[{}]가 부상 최다임.", "1대대", "2대대"),
        (LOG, "3대대에서 [{}]명이 숨졌다.", "5", "9"),
        (LOG, "피해 현황(10:00)\n- 부상 총 [{}]명", "22", "37"),
        (LOG, "- 1대대 부상 11명(09:00)\n- 2대대 부상 [{}]명(12:00)\n", "6", "4"),
        (SHOTS, "6/2 사격 현황\n - 1포대 [{}]발", "62", "102"),
        (DUELS, "09:55 1중대는 장갑차를 사격하여 [{}]하였음.", "불발", "명중"),
        (DUELS, "명중하지 못한 사격은 [{}]건임.", "1", "3"),
        (DUELS, "현궁 이외의 무기는 [{}]건임.", "1", "3"),
        (DUELS, "전차를 최초로 공격한 부대는 [{}]임.", "1중대", "2중대"),
        (DUELS, "사격 횟수가 가장 적은 부대는 [{}]임.", "2중대", "1중대"),
        (FLEET, "1. 정비\n 가. 1대대는 4대가 정비 중\n 나. 2대대 보유 [{}]대", "30", "32"),
        (MINES, "Lane Red has [{}] AT mines.", "12", "5"),
        (MINES, "LANE: Blue\nAP mines: [{}]", "16", "5"),
        (FLEET, "대상: 2대대(보유 30대)\n가동: [{}]대\n비고: 양호", "21", "80"),
        (FLEET, "정비중: 1대대 4대, 2대대 [{}]대", "9", "21"),
        (RACES, "기동이 가장 빠른 중대는 [{}]임.", "2중대", "3중대"),
        (RACES, "순위가 가장 높은 중대는 [{}]임.", "2중대", "3중대"),
        (SIDES, "우군 손실은 [{}]명임.", "40", "55"),
        (MISSIONS, "F02 임무는 [{}]에 완료되었음.", "05:50", "05:30"),
        (FUEL, "1대대 잔량은 [{}]L임.", "3,100", "18,300"),
        (FUEL, "잔량은 총 [{}]L임.", "8,500", "38,000"),
        (FUEL, "13:00 현재 1대대 잔량 [{}]L", "6,200", "9,000"),
        (FUEL, "현재 잔량 5,000L 이상인 부대는 [{}]개임.", "1", "2"),
        (SHOTS, "6월 2일 1포대는 [{}]발을 사격함.", "62", "40"),
        (SHOTS, "6/1~2 1포대 사격발수는 총 [{}]발임.", "102", "130"),
        (SHOTS, "1포대는 매일 [{}]발 이상 사격함.", "25", "100"),
        (SHOTS, "일평균 사격발수는 [{}]발임.", "89", "44.5"),
        (SHOTS, "6/3 2포대 사격발수는 47발로 [{}]함.", "증가", "감소"),
        (SHOTS, "사격발수가 가장 많았던 날은 [{}]임.", "6월 2일", "6월 3일"),
        (FIRE, "3.22 14:00 진화율은 [{}]%임.", "55", "10"),
        (FIRE, "21일 2300 인력 [{}]명", "380", "720"),
        (FLOOD, "솔내 피해액은 [{}] 원임.", "31억 5천만", "3,150"),
        (FLOOD, "가람시 피해액은 [{}]원임.", "2,400백만", "2,400만"),
        (FLEET, "2대대 보유/가동: [{}]/21대", "30", "21"),
        (FLEET, "2대대는 [{}]대가 정비 중임.", "9", "21"),
    ],
)
def test_the_true_value_is_proved_and_the_careless_one_doubted(rows, text, true, false):
    assert not any(one.verdict in DOUBTED for one in statements(text.format(true), rows))
    assert verdict(text.format(true), rows) == "proved"
    assert verdict(text.format(false), rows) in DOUBTED


@pytest.mark.parametrize(
    ("rows", "marked"),
    [
        (LOG, "2대대는 부상 [2]명을 후송함."),
        (LOG, "[10:00] 현재 전사 5명"),
        (FUEL, "1대대 유류 소모량은 [3,100]L임."),
        (FUEL, "1대대 유류 소모량은 [5,900]L임."),
        (SHOTS, "최근 2일간 1포대 사격발수는 [130]발임."),
        (SHOTS, "6/2 현재 총 사격발수는 [97]발임."),
        (FIRE, "[2026년 3월 22일] 진화율은 55%임."),
        (FLOOD, "이재민은 총 [314]명임."),
        (DUELS, "1중대의 두 번째 사격은 [09:55]에 있었음."),
        (DUELS, "빗나간 사격은 [4]건임."),
        (SIDES, "1대대가 적으로부터 입은 손실은 [35]명임."),
        (MISSIONS, "임무당 [60]발을 사격함."),
        (FLEET, "2대대 가동 불가 장비는 [21]대임."),
    ],
)
def test_what_the_table_leaves_open_is_neither_doubted_nor_proved(rows, marked):
    assert verdict(marked, rows) == "unchecked"


@pytest.mark.parametrize(
    ("rows", "marked"),
    [
        (LOG, "2대대는 [매복]에 조우함."),
        (LOG, "2대대는 전사와 부상이 [없음]."),
        (FLOOD, "가람시 이재민은 [84]명임."),
        (FAULTS, "2팀은 장애를 모두 [복구]하였음."),
        (table("부대,위치", "1대대,CG 412 873"), "1대대 위치는 [CG 873 412]임."),
    ],
)
def test_a_claim_that_an_untidy_cell_denies_is_doubted(rows, marked):
    assert verdict(marked, rows) in DOUBTED


@pytest.mark.parametrize(
    "rows",
    [
        table("일자,손실", "12.31,4", "1.2,6"),
        table("Date,손실", "3/4,4", "5/4,6"),
        table("수위,손실", "3.4,4", "3.5,6"),
    ],
)
def test_figures_are_no_dates_where_their_order_or_sense_is_unknown(rows):
    assert not Checker().sheet(rows).dated


@given(
    st.lists(st.tuples(st.integers(1, 3), st.integers(1, 30)), min_size=3, max_size=8), st.data()
)
def test_only_the_total_up_to_a_time_is_proved_as_of_it(events, data):
    lines = [f"{6 + at:02}:10,{unit}대대,{hurt}" for at, (unit, hurt) in enumerate(events)]
    rows, so_far = table("시각,부대,부상", *lines), list(accumulate(hurt for _, hurt in events))
    when, said = data.draw(st.integers(0, len(events) - 1)), data.draw(st.sampled_from(so_far))
    found = verdict(f"{6 + when:02}:10 기준 누적 부상은 [{said}]명임.", rows)
    assert (found == "proved") == (said == so_far[when])


def test_the_time_of_a_change_is_proved_only_by_the_row_that_changed():
    rows = table("시각,상태", "08:00,공격", "09:00,방어", "10:00,방어")
    found = [verdict(f"[{time}]에 방어로 전환함.", rows) for time in ("09:00", "10:00")]
    assert found == ["proved", "unchecked"]


def test_no_case_that_was_once_vouched_for_is_now():
    proved = []
    for case in map(json.loads, (CASES / "vouched.jsonl").read_text("utf-8").splitlines()):
        found = Checker().check(case["report"], Table.from_rows(case["rows"])).statements
        start = case["report"].find(case["wrong"])
        there = {s.verdict for s in found if s.start < start + len(case["wrong"]) and start < s.end}
        if there == {"proved"} and not any(one.verdict in DOUBTED for one in found):
            proved.append(case["report"])
    assert proved == []
