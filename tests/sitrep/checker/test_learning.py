from random import Random

import pytest

from benchmarks.stand_ins import simulated_examples
from sitrep import Checker, Table
from sitrep.checker.learning import learn
from sitrep.checker.lexicon import Lexicon
from sitrep.data.example import Example

SHIP = {"부대": "달빛함", "종류": "초계함", "수량": "2", "침로": "090"}


def learned(make, count=30):
    random = Random(0)
    pairs = (make(random) for _ in range(count))
    return Checker(
        learn([Example(Table.from_rows(rows), (text,)) for rows, text in pairs], Lexicon())
    )


def verdict(checker, text, rows, word):
    statements = checker.check(text, Table.from_rows(rows)).statements
    return next((one.verdict for one in statements if one.text == word), None)


def test_a_trades_word_for_a_column_is_learned():
    def make(random):
        row = {"Name": "Ada", "PTS": random.randint(5, 40), "REB": random.randint(2, 20)}
        return [row], f"Ada had {row['REB']} rebounds."

    rows = [{"Name": "Bo", "PTS": 9, "REB": 4}]
    assert verdict(Checker(), "Bo had 9 rebounds.", rows, "9") == "unchecked"
    assert verdict(learned(make), "Bo had 9 rebounds.", rows, "9") == "contradicted"
    assert verdict(learned(make), "Bo had 4 rebounds.", rows, "4") == "proved"


def test_a_word_for_a_sum_is_learned_from_numbers_and_from_superlatives():
    def make(random):
        rows = [
            {"부대": f"{n}대대", "전사": random.randint(0, 30), "부상": random.randint(1, 30)}
            for n in (1, 2, 3)
        ]
        sums = [row["전사"] + row["부상"] for row in rows]
        worst = f" {rows[sums.index(max(sums))]['부대']}의 피해가 가장 큼." * (
            sums.count(max(sums)) == 1
        )
        return rows, f"사상자 {sum(sums)}명 발생.{worst}"

    checker = learned(make)
    rows = [{"부대": "1대대", "전사": 5, "부상": 1}, {"부대": "2대대", "전사": 2, "부상": 9}]
    assert verdict(checker, "사상자 17명 발생.", rows, "17") == "proved"
    assert verdict(checker, "사상자 10명 발생.", rows, "10") == "contradicted"
    assert verdict(checker, "1대대의 피해가 가장 큼.", rows, "1대대") == "contradicted"


def test_a_word_gets_the_condition_under_which_reports_use_it():
    def make(random):
        ordered = random.randint(50, 900)
        sent = random.choice((ordered, ordered - random.randint(1, 40)))
        return [{"주문": ordered, "출고": sent}], f"출고 {sent}개" + " 완불." * (sent == ordered)

    checker = learned(make)
    assert verdict(checker, "출고 70개 완불.", [{"주문": 70, "출고": 70}], "완불") == "proved"
    assert verdict(checker, "출고 70개 완불.", [{"주문": 90, "출고": 70}], "완불") == "contradicted"


def test_a_limit_holds_as_far_as_reports_have_shown_it():
    def make(random):
        speed = random.choice((5, 10, 30, 35))
        return [{"속력": speed}], f"{'고속' if speed > 20 else '저속'} 이동."

    checker = learned(make, 10)
    verdicts = [verdict(checker, "고속 이동.", [{"속력": n}], "고속") for n in (40, 20, 8)]
    assert verdicts == ["proved", "unchecked", "contradicted"]


def test_what_reports_say_beyond_their_tables_becomes_unchecked():
    def make(random):
        sold = random.randint(5, 40)
        return [{"Sold": sold}], f"We sold {sold}. The season record is {random.randint(50, 90)}."

    text, rows = "We sold 8. The season record is 77.", [{"Sold": 7}]
    assert verdict(Checker(), text, rows, "77") in ("contradicted", "unsupported")
    assert verdict(learned(make), text, rows, "77") == "unchecked"
    assert verdict(learned(make), text, rows, "8") == "contradicted"


def test_a_field_given_in_other_words_counts_as_given():
    def make(random):
        name, has_pets = f"Inn{random.randint(1, 99)}", random.random() < 0.5
        row = {"name": name} | ({"pets": "ok"} if has_pets else {})
        return [row], f"{name} is {'doglike' if has_pets else 'open'}."

    checker, table = learned(make, 80), Table.from_rows([{"name": "Inn1", "pets": "ok"}])
    assert not checker.check("Inn1 is doglike.", table).flags
    assert "omission" in [flag.kind for flag in checker.check("Inn1 is open.", table).flags]


@pytest.fixture(scope="module")
def checker():
    return Checker(learn(simulated_examples(700), Lexicon(), most=150))


@pytest.mark.parametrize(
    ("text", "kinds"),
    [
        ("달빛함은 동쪽으로 항해 중인 초계함 2척을 관측함.", []),
        ("달빛함은 남서쪽으로 항해 중인 초계함 2척을 관측함.", ["unsupported_direction"]),
        ("달빛함은 동쪽으로 항해 중인 초계함 2척과 어뢰정을 관측함.", ["unsupported_name"]),
        ("달빛함은 동쪽으로 항해 중인 초계함을 관측함.", ["omission"]),
    ],
)
def test_a_learned_checker_knows_directions_names_and_omissions(checker, text, kinds):
    report = checker.check(text, Table.from_rows([SHIP], "warship_observation"))
    assert [flag.kind for flag in report.flags] == kinds


def test_correct_reports_of_unseen_exercises_are_not_flagged(checker):
    unseen = simulated_examples(400, seed=5)
    assert [f for e in unseen for f in checker.check(e.references[0], e.input).flags] == []


def sighting(random):
    row = {"부대": f"{random.randint(1, 4)}대대", "종류": random.choice(("전차", "보병"))}
    row |= {"수량": random.randint(2, 40), "손실": random.randint(41, 60)}
    seen = f"적 {row['종류']} {row['수량']}{'대' if row['종류'] == '전차' else '명'}"
    return [row], f"{row['부대']}는 {seen} 발견. 손실은 {row['손실']}명임."


def test_sides_and_counters_are_learned_from_how_reports_use_them():
    checker, rows = learned(sighting), [{"부대": "1대대", "종류": "전차", "수량": 3, "손실": 50}]
    true = "1대대는 적 전차 3대 발견. 손실은 50명임."
    assert not checker.check(true, Table.from_rows(rows)).flags
    for right, wrong, word in (
        ("1대대", "적 1대대", "적"),
        ("적 전차", "아군 전차", "아군"),
        ("3대 ", "3척 ", "3"),
        ("50명", "50대", "50"),
    ):
        assert verdict(checker, true.replace(right, wrong), rows, word) == "unsupported"
