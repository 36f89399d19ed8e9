"""Any expression over any table, in any form, is proved; with its value changed, contradicted.

The sentences are put together here, and their values are computed here too.
"""

from datetime import date, timedelta
from decimal import ROUND_HALF_UP, Decimal

from hypothesis import assume, given, settings
from hypothesis import strategies as st

from sitrep import Checker, Table
from sitrep.facts.data import Moment, Quantity
from sitrep.facts.forms import spell

KOREAN = {
    "fields": ("시각", "부대", "결과"),
    "amounts": ("전사", "부상", "입원", "후송인원", "탑승자"),
    "names": ("1대대", "11대대", "백호중대", "수송2중대", "갈매기편대", "K9-1"),
    "results": ("명중", "불발"),
    "forms": ("", "thousands marks", "words in ko", "groups in ko"),
    "cell": "{name}의 {field}은 {value} 명임.",
    "total": "{field} 합계는 {value} 명임.",
    "mean": "{field}은 평균 {value} 명임.",
    "most": "최대 {field}은 {value} 명임.",
    "least": "최저 {field}은 {value} 명임.",
    "difference": "{name} {field}이 {other}보다 {value} 명 많음.",
    "count": "기록은 총 {value} 건임.",
    "filtered": "{result} {value} 건.",
    "distinct": "{value} 개 부대가 참가함.",
    "duration": "{value}분 동안 이어짐.",
    "share": "{name} {field}은 전체의 {value}%임.",
    "leader": "{field}은 {value}가 가장 많음.",
}
ENGLISH = {
    "fields": ("Time", "Unit", "Outcome"),
    "amounts": ("Casualties", "Patients", "Trucks", "Pallets loaded"),
    "names": ("Amber", "Bronze Two", "North Gate", "MV Lotus", "Kestrel", "TF-9"),
    "results": ("delayed", "punctual"),
    "forms": ("", "thousands marks", "words in en"),
    "cell": "{name} had {value} {field}.",
    "total": "There were {value} {field} in total.",
    "mean": "The average was {value} {field}.",
    "most": "The maximum was {value} {field}.",
    "least": "The minimum was {value} {field}.",
    "difference": "{name} had {value} more {field} than {other}.",
    "count": "The log has {value} records.",
    "filtered": "It was {result} {value} times.",
    "distinct": "In all, {value} units took part.",
    "duration": "It lasted {value} minutes.",
    "share": "{name} accounted for {value}% of the {field}.",
    "leader": "{value} had the most {field}.",
}
OPERATIONS = list(KOREAN)[5:]


def verdict_on(value, sentence, table):
    text = sentence.replace("{value}", value)
    at = sentence.index("{value}")
    return next(s for s in Checker().check(text, table).statements if s.start <= at < s.end)


def half_up(number, places):
    return Decimal(number).quantize(Decimal(10) ** -places, ROUND_HALF_UP)


@settings(max_examples=400)
@given(st.sampled_from([KOREAN, ENGLISH]), st.sampled_from(OPERATIONS), st.data())
def test_an_amount_is_proved_and_a_changed_one_is_contradicted(words, operation, data):
    def several(values, size):
        return data.draw(st.lists(values, min_size=size, max_size=size, unique=True))

    size = data.draw(st.integers(2, 5))
    names = several(st.sampled_from(words["names"]), size)
    field, other_field = several(st.sampled_from(words["amounts"]), 2)
    amounts = several(st.integers(2, 60) | st.integers(2, 30_000), size)
    minutes = several(st.integers(360, 900), size)
    results = [data.draw(st.sampled_from(words["results"])) for _ in names]
    rows = [
        dict(zip(words["fields"], (f"{m // 60:02}:{m % 60:02}", name, result), strict=True))
        | {field: amount, other_field: data.draw(st.integers(0, 60))}
        for m, name, result, amount in zip(minutes, names, results, amounts, strict=True)
    ]
    top, bottom = amounts.index(max(amounts)), amounts.index(min(amounts))
    about = {"name": names[top], "other": names[bottom], "result": results[0]}
    sentence = words[operation].format(field=field.lower(), value="{value}", **about)
    table = Table.from_rows(rows)
    if operation == "leader":
        assert verdict_on(names[top], sentence, table).verdict == "proved"
        wrong = verdict_on(names[bottom], sentence, table)
        assert (wrong.verdict, wrong.expected) == ("contradicted", names[top])
        return
    value = {
        "cell": amounts[top],
        "total": sum(amounts),
        "mean": half_up(Decimal(sum(amounts)) / size, 1),
        "most": max(amounts),
        "least": min(amounts),
        "difference": max(amounts) - min(amounts),
        "count": size,
        "filtered": results.count(results[0]),
        "distinct": size,
        "duration": max(minutes) - min(minutes),
        "share": half_up(Decimal(100 * max(amounts)) / sum(amounts), 1),
    }[operation]
    form = (
        ""
        if operation in ("mean", "share", "duration")
        else data.draw(st.sampled_from(words["forms"]))
    )
    right, changed = (spell(Quantity(Decimal(one)), form) for one in (value, value + 7))
    assume(right and changed and right != "one")
    assert verdict_on(right, sentence, table).verdict == "proved"
    wrong = verdict_on(changed, sentence, table)
    assert wrong.verdict == "contradicted"
    assert verdict_on(wrong.expected, sentence, table).verdict == "proved"


MOMENTS = [
    "time as hh시 mm분", "time as A k시[ m분]", "time as hh:mm", "time as hhmm", "time as k:mm aa",
    "date as M월 D일", "date as DD.MM.YYYY", "date as YYYY-MM-DD", "date as MMMM Do, YYYY",
    "date as D MMM YYYY", "date as DDhhmmZ MON YY", "date as W요일", "date as WWWW",
]  # fmt: skip


@settings(max_examples=200)
@given(st.dates(date(2001, 1, 1), date(2060, 1, 1)), st.integers(0, 1439), st.sampled_from(MOMENTS))
def test_a_moment_is_proved_in_each_form(day, minute, form):
    clock = f"{minute // 60:02}:{minute % 60:02}"
    table = Table.from_rows([{"일자": day, "시각": clock, "함명": "달빛함"}])
    right, changed = (
        Moment(day, 60 * minute),
        Moment(day + timedelta(1), 60 * ((minute + 7) % 1440)),
    )
    assert verdict_on(spell(right, form), "달빛함 {value} 도착.", table).verdict == "proved"
    wrong = verdict_on(spell(changed, form), "달빛함 {value} 도착.", table)
    assert wrong.verdict == "contradicted"
    assert verdict_on(wrong.expected, "달빛함 {value} 도착.", table).verdict == "proved"


PLACES = [
    ("위도", "latitude", "{side} {value}", "position as D도 MM분", "3"),
    ("위도", "latitude", "{side} {value}", "unsigned | rounded to 2 decimals", "0.1"),
    ("위도", "latitude", "{value}", "position as DD:MM.MH", "0.1"),
    ("경도", "longitude", "{value}", "position as DDD°MM'SS\"H", "0.01"),
    ("침로", "deg", "{value}쪽으로", "compass point", "90"),
    ("침로", "deg", "{value} 중", "compass motion", "90"),
    ("침로", "deg", "heading {value}", "compass point in en", "90"),
    ("속력(kt)", "kt", "약 {value}km/h", "in km/h | rounded to 0 decimals", "30"),
]


@settings(max_examples=200)
@given(st.sampled_from(PLACES), st.decimals(1, 80, places=4), st.booleans())
def test_a_position_a_heading_and_a_speed_are_proved_in_each_form(place, number, is_south):
    field, unit, sentence, form, change = place
    sign = -1 if is_south and unit.endswith("tude") else 1
    right, changed = (Quantity(sign * one, unit) for one in (number, number + Decimal(change)))
    table = Table.from_rows([{"함명": "달빛함", field: right.number}])
    sentence = sentence.replace("{side}", spell(right, "hemisphere") or "")
    assert verdict_on(spell(right, form), sentence, table).verdict == "proved"
    assert verdict_on(spell(changed, form), sentence, table).verdict == "contradicted"


PIECES = [
    *KOREAN["names"], *KOREAN["amounts"], "총", "가장 많음", "보다", "없음", "중", "각각", "증가",
    "에서", "로", "부터", "까지", "12", "3", "명", "건", "%", "km", "07시", "(", ")", ",", ".", "-",
    "않음", "the", "of", "more than", "he", "first", "북위 37", "남하", "율", "전량", "\n", " ",
]  # fmt: skip
CELLS = st.sampled_from(
    ["", "0", "12", "-3", "3.5", "미상", "07:00", "1대대", "합계", "yes", "9" * 40]
)


@settings(max_examples=300)
@given(
    st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=25).map("".join),
    st.lists(
        st.dictionaries(st.sampled_from(["시각", "부대", "전사", "부상", "위도"]), CELLS),
        max_size=5,
    ),
)
def test_any_text_over_any_table_is_judged_and_no_digit_goes_without_a_verdict(text, rows):
    report = Checker().check(text, Table.from_rows(rows))
    edges = [at for one in report.statements for at in (one.start, one.end)]
    assert edges == sorted(edges)
    assert all(report.text[one.start : one.end] == one.text for one in report.statements)
    marked = {
        at for one in (*report.statements, *report.values) for at in range(one.start, one.end)
    }
    assert all(at in marked for at, own in enumerate(report.text) if own in "0123456789")
    assert bool(report.flags) == bool(report.count("contradicted", "unsupported"))
