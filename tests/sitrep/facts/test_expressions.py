import subprocess
import sys
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sitrep import InputError, Table
from sitrep.facts.evaluation import evaluate
from sitrep.facts.expressions import Call, Field, Literal
from sitrep.facts.forms import spell
from sitrep.facts.sheet import Sheet
from sitrep.facts.syntax import parse


def sheet(*lines, roles=None):
    fields, *rows = (line.split(",") for line in lines)
    return Sheet(Table.from_rows([dict(zip(fields, row, strict=True)) for row in rows]), roles)


LOSSES = sheet("시각,부대,전사,부상", "0735,7대대,25,1", "0710,1대대,12,4", "0802,3대대,9,")
TRACK = sheet(
    "일자,시각,위도,경도,속력(kt),침로",
    "2026-03-15,00:20,37.4,126.125,18,270",
    "2026-03-14,23:50,37.5,126.25,12,225",
)


def says(text, on, form=""):
    return spell(evaluate(parse(text), on), form)


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ('전사[부대 = "1대대"]', "12"),
        ("부대[1]", "7대대"),
        ("부대[first]", "1대대"),
        ("부대[last]", "3대대"),
        ("부대[most(전사)]", "7대대"),
        ("total(전사)", "46"),
        ("mean(전사)", "15.33"),
        ("most(전사) - least(전사)", "16"),
        ("count(rows[전사 > 10])", "2"),
        ("total(부상[filled])", "5"),
        ("부대[missing(부상)]", "3대대"),
        ('total(전사[부대 in ("1대대", "3대대")])', "21"),
        ('list(부대[시각 >= "07:30"])', "7대대, 3대대"),
        ("duration(시각)", "3120"),
        ("falling(전사) or tie(전사)", "false"),
        ("all(전사 > 0) and none(전사 = 10)", "true"),
    ],
)
def test_an_expression_gives_its_value(expression, expected):
    assert says(expression, LOSSES) == expected


@pytest.mark.parametrize(
    "expression",
    ["전사", "total(부상)", "부대[most(부상)]", "부대[4]", "없는칸", "전사[1] / 0", "total(부대)"],
)
def test_one_over_a_missing_cell_or_rows_that_differ_has_no_value(expression):
    assert says(expression, LOSSES) is None


def test_a_tie_has_no_one_leader_and_a_name_in_two_rows_adds_up():
    table = sheet("부대,손실", "1대대,10", "3대대,15", "1대대,8", "5대대,15")
    assert says("부대[most(손실)]", table) is None
    assert says("tie(손실)", table) == "true"
    assert says("부대[most(손실, 부대)]", table) == "1대대"
    assert says("distinct(부대)", table) == "3"


def test_a_totals_row_is_no_record():
    table = sheet("부대,손실", "3대대,13", "1대대,12", "합계,25")
    assert [says(one, table) for one in ("total(손실)", "count(rows)")] == ["25", "2"]


@pytest.mark.parametrize(
    ("expression", "form", "expected"),
    [
        ("duration(시각)", "in min", "30"),
        ("위도[first]", "position as D도 MM분", "37도 30분"),
        ("경도[last]", "position as DDD°MM'SS\"H", "126°07'30\"E"),
        ("위도[last]", "position as DD:MM.MH", "37:24.0N"),
        ("일자[first]", "date as M월 D일(W)", "3월 14일(토)"),
        ("moment(일자[first], 시각[first])", "date as DDhhmmZ MON YY", "142350Z MAR 26"),
        ("시각[first]", "time as A k시[ mm분]", "오후 11시 50분"),
        ("most(`속력(kt)`)", "in km/h | rounded to 0 decimals", "33"),
        ("distance(rows)", "rounded to 1 decimals", "15.7"),
        ("bearing(rows)", "compass point", "남서"),
        ("침로[last]", "compass motion", "서진"),
        ("count(rows)", "words in ko", "두"),
        ("12000", "groups in ko", "1만 2천"),
    ],
)
def test_a_value_takes_each_form_and_a_track_passes_midnight(expression, form, expected):
    assert says(expression, TRACK, form) == expected


def test_times_with_no_date_pass_midnight_too():
    assert says("duration(시각)", sheet("시각", "2350", "0020"), "in min") == "30"
    assert says("duration(시작, 끝)", sheet("시작,끝", "23:30,01:00"), "in min") == "90"


def test_roles_are_inferred_and_settings_overrule_them():
    lines = ("ETA,Lat,COG,Cargo (t),Ship No,값", "0730,1.2,90,12,4711,1200")
    roles = [column.role[:2] for column in sheet(*lines).columns.values()]
    assert roles == [
        ("time", ""),
        ("latitude", "latitude"),
        ("heading", "deg"),
        ("number", "t"),
        ("name", ""),
        ("number", ""),
    ]
    assert sheet(*lines, roles={"값": "time"}).columns["값"].role.kind == "time"


NAMES = st.text(
    st.characters(exclude_categories=["Cs", "Mn", "Mc"], max_codepoint=0x24F),
    min_size=1,
    max_size=6,
) | st.sampled_from(["rows", "first", "병력 손실"])
FIELDS = st.builds(Field, NAMES, st.lists(st.sampled_from(["first", 2]), max_size=2).map(tuple))
LEAVES = FIELDS | st.builds(Literal, NAMES | st.integers(-99, 99).map(Decimal))


def branches(inner):
    operators = st.sampled_from(["+", "-", "/", "=", "<=", "and", "or"])
    both = st.builds(Call, operators, st.tuples(inner, inner))
    return both | st.builds(Call, st.sampled_from(["total", "not", "most"]), st.tuples(inner))


@given(st.recursive(LEAVES, branches, max_leaves=6))
def test_an_expression_reads_back_from_its_text_and_never_fails_to_evaluate(expression):
    assert parse(str(expression)) == expression
    evaluate(expression, LOSSES)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("total(전사", r"has its end where \)"),
        ("__import__(1)", "no function __import__"),
        ("전사[0]", "picks no rows"),
        ("전사 +", "a field or a value"),
        ("(" * 300, "200 words"),
    ],
)
def test_a_mistake_is_named(text, said):
    with pytest.raises(InputError, match=said):
        parse(text)


def test_the_checker_needs_no_torch():
    code = "import sys; from sitrep import Checker, Table; Checker().check('1명', Table.from_rows([{'a': 1}])); assert 'torch' not in sys.modules"  # noqa: E501
    subprocess.run([sys.executable, "-c", code], check=True)
