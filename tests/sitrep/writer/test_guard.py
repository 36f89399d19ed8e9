import pytest
from hypothesis import given
from hypothesis import strategies as st
from sitrep.writer.bearings import learn_bearings
from sitrep.writer.guard import Guard
from sitrep.writer.template import Slot, realize

from benchmarks.stand_ins import simulated_examples
from sitrep import Report, Table, Writer
from sitrep.example import Example
from sitrep.writer import corpus
from sitrep.writer.references import Reference

TRACK = Table.from_rows(
    [
        {
            "일자": "2026-03-14",
            "시각": "0801",
            "부대": "1대대",
            "위도": "37.456",
            "고도": "1200",
            "종류": "K-21 장갑차",
        },
        {"일자": "2026-03-14", "시각": "0805", "부대": "1대대", "위도": "37.520", "고도": "900"},
    ]
)
SHIP = {"부대": "달빛함", "종류": "초계함", "수량": "2", "침로": "090"}


def learned(examples):
    bearings = learn_bearings((one.input, text) for one in examples for text in one.references)
    found = corpus.find_all_mentions(examples, bearings)
    return Guard.learn([report for own in found for report in own], bearings), found


@pytest.fixture(scope="module")
def guard():
    return learned(simulated_examples(1200))[0]


@pytest.mark.parametrize(
    ("text", "field", "row", "derived"),
    [
        ("0805", "시각", 1, None),
        ("08시 01분", "시각", 0, "time as hh시 mm분"),
        ("3월 14일", "일자", 0, "date as M월 D일"),
        ("37.46", "위도", 0, "rounded to 2 decimals"),
        ("1,200", "고도", 0, "thousands marks"),
        ("2100", "고도", None, "total"),
        ("2", None, None, "row count"),
        ("K-21", "종류", 0, "part 1"),
    ],
)
def test_a_value_is_traced_to_its_cell_and_how_it_was_derived(text, field, row, derived):
    report = Writer().check(f"값은 {text}임.", TRACK)
    (value,) = report.values
    assert (value.text, value.start, value.field, value.row, value.derived) == (
        text,
        3,
        field,
        row,
        derived,
    )
    assert not report.flags


@pytest.mark.parametrize(
    "text",
    [
        "37.457",
        "137.456",
        "37.4560",
        "-900",
        "14대",
        "1명",
        "21",
        "K-22",
        "K-210",
        "08시 02분",
        "12:01",
    ],
)
def test_a_number_that_only_resembles_a_cell_is_flagged(text):
    assert Writer().check(f"값은 {text}임.", TRACK).flags[0].kind.startswith("unsupported_")


@pytest.mark.parametrize(
    ("cell", "right", "wrong"),
    [
        ("37.5N", "북위 37.5", "37.5S"),
        ("고도 500m", "500m", "500km"),
        ("5", "기온:5도", "기온:-5도"),
    ],
)
def test_a_changed_letter_or_sign_is_flagged(cell, right, wrong):
    table = Table.from_rows([{"값": cell}])
    assert [bool(Writer().check(text, table).flags) for text in (right, wrong)] == [False, True]


def test_a_number_with_fewer_decimals_than_the_rounding_is_given_as_it_is():
    slot = Slot(Reference("값", form="rounded to 2 decimals"), False)
    assert realize([slot], Table.from_rows([{"값": "37.5"}])).text == "37.5"


def test_a_digit_that_the_model_glues_to_a_referenced_value_is_flagged():
    report = Guard().check(realize(["고도 1", Slot(Reference("고도"), False)], TRACK), TRACK)
    assert (report.text, report.values) == ("고도 11200", ())
    assert "11200" in report.flags[0].message


def test_a_reference_to_a_missing_cell_leaves_a_visible_gap():
    report = realize(["속도", Slot(Reference("속도"), True)], TRACK)
    assert (report.text, report.flags[0].kind) == ("속도 [?]", "missing_cell")


@given(st.text("0123456789.,- 대K시", max_size=30))
def test_spans_are_exact_and_no_digit_is_both_untraced_and_unflagged(text):
    report = Writer().check(text, TRACK)
    assert all(text[value.start : value.end] == value.text for value in report.values)
    traced = {at for value in report.values for at in range(value.start, value.end)}
    assert report.flags or all(at in traced for at, c in enumerate(text) if c.isdigit())


@pytest.mark.parametrize(
    ("text", "kinds"),
    [
        ("달빛함은 동쪽으로 항해 중인 초계함 2척을 관측함.", []),
        (
            "달빛함은 남서쪽으로 항해 중인 초계함 2척을 관측함.",
            ["unsupported_direction", "omission"],
        ),
        ("달빛함은 동쪽으로 항해 중인 초계함 2척과 어뢰정을 관측함.", ["unsupported_name"]),
        ("달빛함은 동쪽으로 항해 중인 초계함을 관측함.", ["omission"]),
    ],
)
def test_a_learned_guard_knows_directions_names_and_omissions(guard, text, kinds):
    report = guard.check(Report(text), Table.from_rows([SHIP], "warship_observation"))
    assert [flag.kind for flag in report.flags] == kinds


def test_correct_reports_of_unseen_exercises_are_not_flagged(guard):
    unseen = simulated_examples(400, seed=5)
    assert [f for e in unseen for f in guard.check(Report(e.references[0]), e.input).flags] == []


def test_templates_give_back_their_reports_with_the_simulators_own_particles():
    guard, found = learned(simulated_examples(600, seed=2))
    for entry, (report,) in zip(
        corpus.make_templates(found, guard.aligner, bool), found, strict=True
    ):
        assert realize(entry.templates[0], entry.table).text == report.text


def test_equal_cells_are_told_apart_by_the_words_around_them():
    def example(tanks, losses):
        table = Table.from_rows([{"전차": tanks, "손실": losses}])
        return Example(table, (f"손실 {losses}명, 전차 {tanks}대.",))

    guard, _ = learned([example(n, n + 10) for n in range(2, 9)])
    twins = example(7, 7)
    assert [v.field for v in guard.check(Report(twins.references[0]), twins.input).values] == [
        "손실",
        "전차",
    ]


def test_a_field_given_in_other_words_counts_as_given():
    def example(number):
        cells = {"name": f"Pub{number}"} | ({"kids": "yes"} if number % 2 else {})
        return Example(
            Table.from_rows([cells]), (f"Pub{number} is {'friendly' if number % 2 else 'open'}.",)
        )

    guard, _ = learned(list(map(example, range(60))))
    assert not guard.check(Report("Pub1 is friendly."), example(1).input).flags
    assert guard.check(Report("Pub1 is open."), example(1).input).flags[0].kind == "omission"
