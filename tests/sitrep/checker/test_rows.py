"""Which rows a statement is about. The words in brackets are the false ones."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sitrep import Checker
from tests.sitrep.checker.test_verdicts import table

YEARLY = table("연도,사고(건)", "2023,9", "2022,7", "2021,12")
PATROLS = table("Year,Ship,Patrols", "2021,Aurora,12", "2022,Borealis,7", "2022,Cygnus,9")
CALLS = table("Date,Ship,Port", "2026-03-01,Aurora,Busan", "2026-03-02,Borealis,Mokpo")
DAYS = table("Date,Ship,Patrols", "2026-03-01,Aurora,3", "2026-03-02,Aurora,4", "2026-03-02,Vega,1")
MOVES = table(
    "시각,부대,지역,손실", "08:00,1대대,가평,3", "09:30,2대대,춘천,5", "11:00,1대대,양평,4"
)
SCORES = table("Team,Score", "Alpha,12", "Bravo,7")
REPAIRS = table("부대,비고", "1대대,전차 3대 정비 중", "2대대,트럭 12대 정비 중")
WRECKS = table(
    "일자,부대,장비,손실",
    "2026-03-01,1대대,전차,3",
    "2026-03-01,2대대,전차,1",
    "2026-03-02,1대대,전차,4",
    "2026-03-02,1대대,트럭,2",
    "2026-03-02,2대대,장갑차,5",
)
HITS = table(
    "Unit,Area,Kind,Count", "Alpha,Norwick,tank,4", "Bravo,Ashford,truck,6", "Alpha,Dunmore,truck,9"
)
TRACKS = table(
    "시각,함정,속력(kt),침로,상태",
    "08:00,광개토함,12,90,항해",
    "09:00,광개토함,18,135,항해",
    "10:00,광개토함,14,135,정박",
    "09:00,양만춘함,9,270,정박",
)
HARM = table("부대,전사,부상", "1대대,3,12", "2대대,0,7", "3대대,9,21")
POSTS = table("Ship,Period,Port", "Aurora,2019–2021,Busan", "Vega,2021–2024,Mokpo")


def statements(marked, rows, **given):
    return Checker(**given).check(re.sub(r"[\[\]]", "", marked), rows).statements


@pytest.mark.parametrize(
    ("rows", "text"),
    [
        (YEARLY, "2022년 사고는 7건임."),
        (YEARLY, "2022년도 사고는 7건임."),
        (YEARLY, "사고는 2021년에 가장 많았음."),
        (YEARLY, "2022년 이후 사고는 총 16건임."),
        (YEARLY, "사고는 2021년 12건에서 2023년 9건으로 감소하였음."),
        (YEARLY, "2021년 사고는 2022년보다 5건 많음."),
        (PATROLS, "In 2022, there were 16 patrols."),
        (PATROLS, "Aurora made 12 patrols in 2021 and Borealis made 7 in 2022."),
        (table("함정,취역", "광개토함,1998", "양만춘함,2000"), "양만춘함 취역은 2000년임."),
        (CALLS, "In 2026, Borealis reached Mokpo."),
        (CALLS, "Aurora reached Busan on 1 March and Borealis reached Mokpo on 2 March."),
        (CALLS, "Busan received Aurora and Mokpo received Borealis."),
        (CALLS, "Aurora passed Mokpo's Borealis."),
        (DAYS, "On 2 March, Aurora made 4 patrols."),
        (MOVES, "09:30, 2대대 손실은 5명임."),
        (MOVES, "1대대는 가평과 양평에 있음."),
        (MOVES, "가평의 1대대와 춘천의 2대대에 손실이 있음."),
        (SCORES, "Alpha's score of 12 was higher than Bravo's 7."),
        (SCORES, "Alpha beat Bravo by 5."),
        (WRECKS, "1대대와 2대대는 3월 2일 손실 11대"),
        (WRECKS, "1대대 전차 7대, 트럭 2대 손실"),
        (WRECKS, "3월 2일 1대대 6대, 2대대 5대 손실"),
        (WRECKS, "3월 1일\n- 1대대 손실 3대\n- 2대대 손실 1대\n3월 2일\n- 1대대 손실 6대"),
        (WRECKS, "1. 1대대\n 가. 전차 손실 7대\n 나. 트럭 손실 2대\n2. 2대대\n 가. 전차 손실 1대"),
        (WRECKS, "1대대\n- 손실 총 9대\n총 손실은 15대임."),
        (WRECKS, "1대대\n3월 1일\n- 손실 3대\n3월 2일\n- 손실 6대\n2대대\n- 손실 6대"),
        (HITS, "Alpha destroyed 4 tanks and 9 trucks."),
        (HITS, "In Norwick, Alpha destroyed 4 tanks. Bravo destroyed 6 trucks."),
        (HITS, "Alpha:\n- 4 tanks\n- 9 trucks\n\nThere were 15 trucks."),
        (TRACKS, "광개토함의 현재 속력은 14kt임."),
        (TRACKS, "광개토함은 현재 정박 중임."),
        (TRACKS, "광개토함 속력은 12~18kt임."),
        (TRACKS, "광개토함 속력 14kt, 침로 135도"),
        (HARM, "대대별 부상은 7~21명임."),
        (HARM, "2개 대대에서 전사자가 나옴."),
        (POSTS, "Vega served in 2021–2024."),
        (table("Team,%", "Alpha,55.1", "Bravo,40.2"), "Alpha had 55.1%."),
        (table("부대,손실", "1대대,4", "2대대,6", "1연대 소계,10"), "손실은 총 10명임."),
        (table("부대,손실", "1대대,4", "2대대,6", ",10"), "손실은 총 10명임."),
        (table("부대,손실", "1대대,4", "2대대,6", ",3"), "손실은 총 13명임."),
        (table("Losses per year", "1900", "2100"), "Losses were 4000 in total."),
        (table("Year,Fuel", "2021,2022", "2022,3100"), "In 2021, fuel was 2022."),
    ],
)
def test_a_true_sentence_is_proved(rows, text):
    assert {one.verdict for one in statements(text, rows)} == {"proved"}


@pytest.mark.parametrize(
    ("rows", "marked"),
    [
        (YEARLY, "2022년 사고는 [28]건임."),
        (YEARLY, "사고는 [2023년]에 가장 많았음."),
        (YEARLY, "[2024년] 사고는 9건임."),
        (YEARLY, "사고는 2021년 12건에서 2023년 9건으로 [증가]하였음."),
        (PATROLS, "In [2021], Borealis made 7 patrols."),
        (PATROLS, "There were [2021] patrols."),
        (CALLS, "On [1 March], Borealis reached Mokpo."),
        (CALLS, "Borealis reached Mokpo on [1 March]."),
        (CALLS, "Aurora reached Busan on 1 March and Borealis reached Mokpo on [1 March]."),
        (CALLS, "Aurora reached Busan and Borealis reached [Busan]."),
        (CALLS, "Aurora reached Busan and went on to [Mokpo]."),
        (DAYS, "On 2 March, Aurora made [7] patrols."),
        (MOVES, "[08:00], 2대대 손실은 5명임."),
        (MOVES, "[08시] 기준, 2대대는 춘천에 있음."),
        (MOVES, "1대대는 가평과 [춘천]에 있음."),
        (REPAIRS, "1대대는 전차 [12대]를 정비 중임."),
        (SCORES, "Alpha's score of 12 was higher than Bravo's [5]."),
        (SCORES, "Alpha scored 12 compared to Bravo's [12]."),
        (SCORES, "Alpha beat Bravo by [7]."),
        (MOVES, "2대대, [가평]에서 손실 3명"),
        (MOVES, "2대대 손실 5명, [08:00]"),
        (MOVES, "08:00\n[2대대] 손실 5명"),
        (WRECKS, "1대대 전차 7대, [장갑차] 5대"),
        (WRECKS, "1대대\n- [장갑차] 손실 5대"),
        (WRECKS, "1대대\n[장갑차] 손실 5대"),
        (WRECKS, "1대대\n- 손실 총 [15]대"),
        (WRECKS, "□ 1대대 손실 현황\n ○ 전차 [8]대"),
        (WRECKS, "3월 1일\n- 1대대 손실 3대\n- 2대대 손실 [6]대"),
        (HITS, "In Norwick, [Bravo] destroyed 6 trucks."),
        (HITS, "Bravo destroyed 6 [tanks]."),
        (TRACKS, "광개토함의 현재 속력은 [12]kt임."),
        (TRACKS, "광개토함은 현재 [항해] 중임."),
        (TRACKS, "광개토함은 현재 [동진] 중임."),
        (TRACKS, "광개토함은 계속 [항해]함."),
        (TRACKS, "광개토함 속력은 12~[14]kt임."),
        (HARM, "[3]개 대대에서 전사자가 나옴."),
        (HARM, "1대대 부상 [13]~15명"),
        (POSTS, "Vega served in [2019–2021]."),
        (table("Unit,Losses", "Alpha,4", "Bravo,6", "Total:,10"), "Losses were [20] in total."),
        (table("Unit,Losses,Notes", "Alpha,4,3 trucks burnt", "Bravo,9,"), "Alpha lost [3]."),
    ],
)
def test_the_false_words_are_doubted(rows, marked):
    at = marked.index("[")
    (there,) = (one for one in statements(marked, rows) if one.start <= at < one.end)
    assert there.verdict in ("contradicted", "unsupported")


@pytest.mark.parametrize(
    ("rows", "marked"),
    [
        (
            table("부대,비고", "1대대,이상 없음", "2대대,2026-03-01 교대"),
            "2대대는 [3월 1일] 교대함.",
        ),
        (table("Boat,Engine", "Aurora,320 hp diesel", "Vega,411 hp"), "Aurora has [320] hp."),
        (MOVES, "[11:00] 기준, 2대대 손실은 5명임."),
        (MOVES, "2대대 손실 5명. 시각은 [08:00]임."),
        (TRACKS, "광개토함 속력 12kt, 침로 [135]도"),
        (TRACKS, "광개토함은 18kt로 [동진]함."),
        (TRACKS, "08:00 광개토함 12kt, 09:00 [9]kt"),
        (HARM, "1대대 부상 10~[15]명"),
        (HARM, "부상은 3대대 21명, 2대대 7명, 1대대 12명 [순으로] 많음."),
        (MOVES, "1대대와 2대대는 [08:00]에 있음."),
        (SCORES, "Alpha scored 12 in [May]."),
        (MOVES, "[08:00]에 교전하였고, 2대대 손실은 5명임."),
    ],
)
def test_what_may_be_right_is_neither_doubted_nor_proved(rows, marked):
    at = marked.index("[")
    (there,) = (one for one in statements(marked, rows) if one.start <= at < one.end)
    assert there.verdict == "unchecked"


def test_a_wrong_year_is_corrected_in_the_reports_own_form():
    rows = table("연도,부대", "2021,1대대", "2022,2대대")
    assert statements("2021년에는 2대대가 참가함.", rows)[0].expected == "2022년"


def test_the_settings_can_say_that_a_column_holds_years():
    rows = table("Intake,Cadets", "2021,40", "2022,55")
    found = statements("In 2022, there were 55 cadets.", rows, roles={"Intake": "year"})
    assert [one.expression for one in found] == ["Intake[2]", 'Cadets[Intake = "2022"]']


@given(st.permutations(range(3)), st.integers(0, 2), st.integers(0, 2), st.sampled_from(", "))
def test_an_opening_time_passes_only_with_the_name_of_its_row(order, when, who, joint):
    lines = ["08:00,1대대,3", "09:30,2대대,5", "11:00,3대대,8"]
    rows = table("시각,부대,손실", *(lines[at] for at in order))
    (time, _, _), (_, name, lost) = lines[when].split(","), lines[who].split(",")
    found = statements(f"{time}{joint.strip()} {name} 손실은 {lost}명임.", rows)
    assert ({one.verdict for one in found} == {"proved"}) == (when == who)
