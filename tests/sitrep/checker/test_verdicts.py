import json
from pathlib import Path
from unicodedata import normalize

import pytest

from sitrep import Checker, InputError, Table, Writer

CASES = Path(__file__).parents[3] / "benchmarks/cases"


def table(*lines):
    fields, *rows = (line.split(",") for line in lines)
    return Table.from_rows([dict(zip(fields, row, strict=True)) for row in rows])


LOSSES = table("부대,손실", "1대대,12", "7대대,25", "3대대,9")
SUPPLY = table("품목,청구량,수령량", "경유,4000,3200")


def verdicts(text, rows, **given):
    return {one.text: one for one in Checker(**given).check(text, rows).statements}


@pytest.mark.parametrize(
    ("text", "wrong", "right"),
    [
        ("1대대 손실이 25명으로 가장 많음.", "1대대", "7대대"),
        ("손실은 총 25명임.", "25", "46"),
        ("총 아흔 명", "아흔", "마흔여섯"),
        ("7대대 손실은 3명임.", "3", "25"),
        ("7대대는 교전하였고, 손실은 12명임.", "12", "25"),
        ("3대대는 교전함. 이 부대의 손실은 25명임.", "25", "9"),
    ],
)
def test_a_value_that_stands_elsewhere_in_the_table_is_contradicted(text, wrong, right):
    statement = verdicts(text, LOSSES)[wrong]
    assert (statement.verdict, statement.expected) == ("contradicted", right)
    flag = next(flag for flag in Checker().check(text, LOSSES).flags if flag.subject == wrong)
    assert flag.kind.startswith("unsupported_") and f"the table gives {right}" in flag.message


def test_a_difference_is_proved_with_its_expression():
    statement = verdicts("7대대 손실이 1대대보다 13명 많음.", LOSSES)["13"]
    assert statement.verdict == "proved"
    assert statement.expression == '손실[부대 = "7대대"] - 손실[부대 = "1대대"]'


@pytest.mark.parametrize("text", ["포로 25명을 잡음.", "내일 25명이 합류할 예정임."])
def test_a_value_that_matches_only_by_coincidence_is_not_proved(text):
    assert verdicts(text, LOSSES)["25"].verdict == "unchecked"


def test_a_verb_a_cause_and_a_sentence_with_no_value_are_unchecked():
    found = verdicts("7대대는 안개 때문에 후퇴함. 사기는 높은 편.", LOSSES)
    assert {one.verdict for one in found.values()} == {"unchecked"}
    assert {"때문", "후퇴함"} <= found.keys() and len(found) == 3


@pytest.mark.parametrize(
    ("rows", "text", "word", "verdict"),
    [
        (("1대대,12", "3대대,12"), "1대대 손실이 가장 많음.", "1대대", "contradicted"),
        (("1대대,9", "3대대,", "4대대,4"), "손실은 총 13명임.", "13", "unsupported"),
        (("1대대,9", "3대대,", "4대대,4"), "확인된 손실은 총 13명임.", "13", "proved"),
        (("1대대,10", "3대대,-4"), "손실은 총 6명임.", "6", "unsupported"),
        (("1대대,10", "1대대,8", "3대대,5"), "1대대 손실은 10명임.", "10", "contradicted"),
        (("1대대,10", "1대대,8", "3대대,5"), "3개 부대가 교전함.", "3", "contradicted"),
        (("1대대,12", "3대대,13", "합계,25"), "손실은 총 50명임.", "50", "contradicted"),
        (("1대대,12", "3대대,9"), "9대대 손실은 9명임.", "9대대", "unsupported"),
        (("1대대,12", "3대대,9"), "1대대 손실은 12명이 아님.", "12", "contradicted"),
    ],
)
def test_ties_blanks_and_repeated_names_are_never_vouched_for_wrongly(rows, text, word, verdict):
    assert verdicts(text, table("부대,손실", *rows))[word].verdict == verdict


FIRES = table(
    "시각,공격부대,표적,발사",
    "08:00,청룡대대,백호대대,10",
    "11:30,맹호대대,청룡대대,6",
    "14:00,청룡대대,맹호대대,8",
)
STOCK = table("품목,상태,잔량,단위", "경유,정상,3800,L", "소총탄,부족,900,발")
SHIPS = table(
    "vessel,position,robbers", "Aurora,01:12.5N / 103:33E,4", "Castor,05:40.2S / 106:50E,2"
)
LEG = table("시각,위도,경도", "0543,36.7,128.3", "0540,36.6,128.4", "0533,36.5,128.6")
CLIMB = table("시각,고도(m),수량", "0710,300,2", "0720,500,2")
PORTS = table("port,line,calls", "Busan,Ferry,3", "Ulsan,Tanker,5")
REPEATED = table("부대,손실", "8대대,5", "8대대,19", "5대대,8")


@pytest.mark.parametrize(
    ("rows", "true", "false"),
    [
        (FIRES, "청룡대대가 백호대대를 공격함.", "백호대대가 청룡대대를 공격함."),
        (FIRES, "오전에는 총 16발을 발사함.", "오전에는 총 24발을 발사함."),
        (STOCK, "경유 잔량은 3,800L임.", "경유 잔량은 3,800톤임."),
        (STOCK, "소총탄은 정상 상태가 아님.", "경유는 정상 상태가 아님."),
        (LOSSES, "1대대 손실은 20명에 못 미침.", "1대대 손실은 12명에 못 미침."),
        (
            LOSSES,
            "1대대와 7대대는 각각 12명, 25명의 손실.",
            "1대대와 7대대는 각각 25명, 12명의 손실.",
        ),
        (LOSSES, "7대대 손실은 1대대의 약 2배임.", "1대대 손실은 7대대의 약 2배임."),
        (PORTS, "Busan Ferry had 3 calls.", "Ulsan Ferry had 3 calls."),
        (REPEATED, "부대별 최대 손실은 24명임.", "부대별 최대 손실은 19명임."),
        (SHIPS, "Castor: Posn: 05:40.2S - 106:50E.", "Castor: Posn: 01:12.5N - 106:50E."),
        (
            LEG,
            "0533 북위 36.5, 동경 128.6에서 0540 북위 36.6, 동경 128.4로 이동함.",
            "0543 북위 36.7, 동경 128.3에서 0533 북위 36.5, 동경 128.6으로 이동함.",
        ),
        (
            LEG,
            "0533 북위 36.5, 동경 128.6에서 0543 북위 36.7, 동경 128.3으로 이동함.",
            "0533 북위 36.5, 동경 128.6에서 0533 북위 36.7, 동경 128.3으로 이동함.",
        ),
        (
            CLIMB,
            "헬기 2대가 0710 고도 300m에서 0720 고도 500m로 이동함.",
            "헬기 2대가 0710 고도 500m에서 0720 고도 500m로 이동함.",
        ),
        (
            CLIMB,
            "헬기 2대가 0710 고도 300에서 0720 고도 500으로 이동함.",
            "헬기 2대가 0710 고도 500에서 0720 고도 500으로 이동함.",
        ),
    ],
)
def test_the_same_cells_make_a_true_sentence_and_a_false_one(rows, true, false):
    passed, doubted = (Checker().check(text, rows) for text in (true, false))
    assert passed.count("proved") and not passed.flags
    assert doubted.flags


@pytest.mark.parametrize("text", ["화랑부대 손실은 46명임.", "46명을 구조하였음."])
def test_a_strange_name_or_verb_keeps_a_total_from_being_proved(text):
    assert verdicts(text, LOSSES)["46"].verdict == "unchecked"


@pytest.mark.parametrize(
    ("cell", "right", "wrong"),
    [
        ("37.5N", "북위 37.5", "37.5S"),
        ("고도 500m", "500m", "500km"),
        ("5", "값:5도", "값:-5도"),
        ("K-21 장갑차", "K-21", "K-210"),
    ],
)
def test_a_changed_letter_or_sign_is_flagged(cell, right, wrong):
    rows = Table.from_rows([{"값": cell}])
    assert [bool(Checker().check(text, rows).flags) for text in (right, wrong)] == [False, True]


TRACK = table(
    "일자,시각,위도,고도,종류",
    "2026-03-14,0801,37.456,1200,K-21 장갑차",
    "2026-03-14,0805,37.520,900,",
)


@pytest.mark.parametrize(
    ("text", "field", "row", "derived"),
    [
        ("0805", "시각", 1, None),
        ("08시 01분", "시각", 0, "time as hh시 mm분"),
        ("3월 14일", "일자", 0, "date as M월 D일"),
        ("북위 37.46", "위도", 0, "unsigned | rounded to 2 decimals"),
        ("고도 1,200", "고도", 0, "thousands marks"),
        ("고도 합계 2100", "고도", None, "total"),
        ("총 2회", None, None, "row count"),
        ("K-21", "종류", 0, "part 1"),
    ],
)
def test_a_value_is_traced_to_its_cell_and_how_it_was_derived(text, field, row, derived):
    report = Checker().check(text, TRACK)
    assert [(v.field, v.row, v.derived) for v in report.values] == [(field, row, derived)]
    assert not report.flags


def test_the_settings_give_words_their_meaning_and_fields_their_units():
    words = {"결손": "청구량 - 수령량", "완비": "청구량 = 수령량"}
    found = verdicts("결손 800L. 완비.", SUPPLY, words=words)
    assert (found["800"].verdict, found["완비"].verdict) == ("proved", "contradicted")
    assert verdicts("수령량 3.2kL", SUPPLY, roles={"수령량": "L"})["3.2"].verdict == "proved"
    with pytest.raises(InputError, match="결손"):
        Checker(words={"결손": "청구량 -"})
    with pytest.raises(InputError, match="cannot be furlongs"):
        Checker(roles={"수령량": "furlongs"})


def test_decomposed_hangul_is_read_and_an_overlong_report_is_flagged_unchecked():
    assert verdicts(normalize("NFD", "7대대 손실 25명"), LOSSES)["25"].verdict == "proved"
    assert verdicts("７대대\xa0손실\xa0２５명", LOSSES)["２５"].verdict == "proved"
    report = Checker().check("1대대 " * 30_000, LOSSES)
    assert ([f.kind for f in report.flags], report.count("unchecked")) == (["too_long"], 1)


def test_many_reports_are_judged_as_each_would_be():
    pairs = [(f"7대대 손실 {number}명.", LOSSES) for number in range(500)]
    assert Checker().check_all(pairs)[20:30] == [Checker().check(*pair) for pair in pairs[20:30]]


def misjudged(path):
    for case in map(json.loads, path.read_text(encoding="utf-8").splitlines()):
        report = Checker().check(case["report"], Table.from_rows(case["rows"]))
        doubted = [s for s in report.statements if s.verdict in ("contradicted", "unsupported")]
        start = case["report"].find(case["wrong"] or "")
        is_caught = any(
            s.start < start + len(case["wrong"] or "") and start < s.end for s in doubted
        )
        if is_caught != bool(case["wrong"]) or (doubted and not case["wrong"]):
            yield case["report"]


def test_the_development_cases_are_all_judged_rightly():
    assert list(misjudged(CASES / "development.jsonl")) == []


@pytest.mark.real_data
def test_the_shared_cases_are_all_judged_rightly(shared):
    assert list(misjudged(shared / "statements/cases.jsonl")) == []


@pytest.mark.parametrize(
    ("rows", "verdict"),
    [
        (("부대,손실", "1대대,12", "7대대,25"), "unchecked"),
        (("아군부대,손실", "1대대,12", "7대대,25"), "unsupported"),
        (("부대,상대부대,손실", "1대대,61연대,12"), "unsupported"),
        (("부대,피아,손실", "1대대,아군,12", "7대대,적군,25"), "contradicted"),
        (("부대,피아,손실", "1대대,적군,12", "7대대,아군,25"), "proved"),
    ],
)
def test_a_side_before_a_name_is_judged_by_what_the_table_shows(rows, verdict):
    assert verdicts("적 1대대 손실은 12명임.", table(*rows))["적"].verdict == verdict


@pytest.mark.parametrize(
    ("text", "is_flagged"),
    [
        ("1대대 부상은 12대임.", True),
        ("1대대 부상은 1대임.", True),
        ("1대대는 병력 12대를 잃음.", True),
        ("1대대 부상은 12명임.", False),
        ("1대대 차량이 12명을 후송함.", False),
    ],
)
def test_people_are_not_counted_as_things(text, is_flagged):
    report = Checker().check(text, table("부대,부상", "1대대,12", "7대대,5"))
    assert bool(report.flags) == is_flagged


def test_a_number_after_a_name_counts_its_rows_and_not_the_names():
    rows = table("기종,비행장", *["Mirage F1,Wunstorf"] * 3)
    for text in ("Mirage F1 3대가 착륙함.", "Wunstorf 비행장에 3회 착륙함."):
        assert verdicts(text, rows)["3"].verdict == "proved"


def test_a_measure_holds_for_the_figures_listed_after_it():
    rows = table("수위,유량", "5,9", "2,1", "7,4")
    found = verdicts("유량은 최초 9, 최종 4이며 최저 2임.", rows)
    assert [found[one].verdict for one in "942"] == ["proved", "proved", "contradicted"]


def test_exponents_decimal_commas_and_date_serials_are_read():
    rows = Table.from_rows([{"일자": "46095", "거리_km": "2,5", "고도_m": "2.5e2"}])
    found = verdicts("3월 14일 거리는 2.5km, 고도는 250m임.", rows)
    assert {one.verdict for one in found.values()} == {"proved"}
    assert verdicts("거리는 25km임.", rows)["25"].expected == "2.5"


def test_beside_a_decimal_comma_a_thousands_mark_proves_nothing():
    rows = Table.from_rows([{"거리_km": "2,5"}, {"거리_km": "1,250"}])
    assert verdicts("거리는 최대 1,250km임.", rows)["1,250"].verdict != "proved"


def test_a_wide_read_out_is_judged_cell_by_cell():
    rows = Table.from_rows([{f"c{n}": n * row % 7 or "" for n in range(60)} for row in (1, 2, 3)])
    (report,) = Writer().write([rows])
    assert Checker().check(report.text, rows).statements == report.statements
    changed = Checker().check(report.text.replace("c1: 1 → 2", "c1: 1 → 3"), rows)
    wrong = [one for one in changed.statements if one.verdict != "proved"]
    assert [(one.text, one.expected) for one in wrong] == [("3", "2")]


@pytest.mark.parametrize(("loss", "total"), [(37, "37"), (4, "41")])
def test_a_unit_that_is_named_like_a_total_counts_unless_its_row_adds_up(loss, total):
    rows = table("부대,손실", "1대대,12", "7대대,25", f"합계,{loss}")
    assert (
        verdicts(f"손실은 총 {total}명임.", rows, roles={"부대": "name"})[total].verdict == "proved"
    )
