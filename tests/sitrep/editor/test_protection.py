import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sitrep.data.edit_requests import TASKS
from sitrep.editor.conversion import align
from sitrep.editor.protection import violation
from sitrep.editor.review import Review
from sitrep.editor.segmentation import segment
from sitrep.editor.tags import DELETE, KEEP, Phrase, Tag
from sitrep.editor.units import Unit
from sitrep.text.analyser import KiwiAnalyser


@pytest.mark.parametrize("task", TASKS)
@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("전차 12대를 관측함.", "전차 13대를 관측함."),
        ("전차 12대를 관측함.", "전차 12문을 관측함."),
        ("07시 30분 관측함.", "30분 관측함."),
        ("오전 7시에 관측함.", "오후 7시에 관측함."),
        ("북위 36.1에 있음.", "남위 36.1에 있음."),
        ("거리 5 km임.", "거리 5 m임."),
        ("기온 -5도임.", "기온 5도임."),
        ("K-9 관측함.", "K 9 관측함."),
        ("북동쪽으로 이동함.", "북쪽으로 이동함."),
        ("전차 두 대를 관측함.", "전차 세 대를 관측함."),
        ("전차 3대와 트럭 5대임.", "전차 5대와 트럭 3대임."),
        ("병력 삼십 명임.", "병력 사십 명임."),
        ("병력 약 30명임.", "병력 30명임."),
        ("어제 관측함.", "오늘 관측함."),
        ("Thirty ships left.", "Forty ships left."),
        ("식별되지 않음.", "식별됨."),
        ("특이사항 있음.", "특이사항 없음."),
        ("기종은 미식별임.", "기종은 식별임."),
        ("비무장 선박임.", "무장 선박임."),
        ("It did not move.", "It did move."),
    ],
)
def test_no_task_may_change_a_value_or_a_negation(source, text, task):
    assert violation(source, text, task)


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("대항군 전차 12대을 관측함.", "적 전차 12대를 식별함."),
        ("침로 055도로 기동함.", "침로 055도임."),
        ("손실은 5명임. 집계함.", "손실은 5명이며 집계함."),
        ("안 움직임.", "움직이지 않음."),
        ("3대대는 관측함. 3대대는 이동함.", "3대대는 관측했고 이동함."),
        ("He left in 1990. She came in 1980.", "She came in 1980 and he left in 1990."),
    ],
)
def test_rewording_around_values_is_allowed(source, text):
    assert violation(source, text, "fusion") is None


def test_only_shortening_may_drop_a_value():
    source, text = "0730에 전차 2대와 트럭 2대를 관측함.", "0730에 전차 2대와 트럭을 관측함."
    assert [task for task in TASKS if not violation(source, text, task)] == ["shortening"]


def reviewed(source, target, confidence=1.0, task="correction"):
    source, target = segment([source, target], KiwiAnalyser())
    return Review(task, 0.5)(source, align(source, target), [confidence] * len(source))


def test_a_harmful_edit_is_left_out_and_the_others_are_applied():
    text, notes = reviewed("대항군 전차 12대를 관측함.", "적 전차를 관측함.")
    assert text == "적 전차 12대를 관측함."
    assert notes == ["An edit was not applied, because it would drop 12대."]


def test_two_edits_cannot_move_a_negation():
    source = "전차는 안 움직이고 트럭은 움직임."
    assert reviewed(source, "전차는 움직이고 트럭은 안 움직임.")[0] == source


def test_below_the_threshold_the_text_stays():
    assert reviewed("대항군이 이동함.", "적이 이동함.", 0.49) == ("대항군이 이동함.", [])


@pytest.mark.parametrize(
    ("source", "target"),
    [
        ("적을 격퇴하였다. 피해는 없음.", "적을 격퇴하였다 피해는 없음."),
        ("적을 격퇴하였음.", "적을 격퇴하고."),
        ("주력은 2소대(전차 4대)임.", "주력은 2소대(전차 4대임."),
        ("실종 3명·포로 8명 발생.", "실종 3명·8명 발생."),
        ("실종 3명, 포로 8명임.", "실종 포로 8명임."),
        ("외항에서 예인선 두 척을 봄.", "외항에서 두 척을 봄."),
        ("느티골에서 적과 교전함.", "느티골 적과 교전함."),
        ("09시 10분 느티골에서 교전함.", "09시 10분에서 교전함."),
    ],
)
def test_a_cut_that_breaks_a_sentence_or_parts_a_phrase_is_left_out(source, target):
    text, notes = reviewed(source, target, task="shortening")
    assert text == source and notes


@pytest.mark.parametrize(
    ("source", "target"),
    [
        ("느티골 일대에서 계속 교전함.", "느티골에서 교전함."),
        ("적의 전차를 느티골에서 보았음.", "적 전차를 봄."),
        ("적을 격퇴하였음. 피해는 없음.", "적을 격퇴하였고 피해는 없음."),
        ("2소대(전차 4대)가 이동함.", "2소대가 이동함."),
        ("북위 37.1에서 북위 37.2로 이동함.", "북위 37.2로 이동함."),
    ],
)
def test_whole_phrases_may_go(source, target):
    assert reviewed(source, target, task="shortening") == (target, [])


def test_a_split_keeps_a_word_that_train_never_drops():
    source, target = segment(["Ann left and sadly Bob stayed.", "Ann left. Bob stayed."], None)
    review = Review("splitting", 0, frozenset({"and"}))
    text, _ = review(source, align(source, target), [1.0] * len(source))
    assert text == "Ann left. Sadly Bob stayed."


ENDINGS = [Phrase((Unit(form, "ending"),)) for form in ("음", "었", "고")]


@given(st.data())
def test_whatever_the_tags_a_verb_stays_a_word(data):
    (source,) = segment(["적과 교전하였음. 적은 퇴각함."], KiwiAnalyser())
    choices = [KEEP, DELETE, *(Tag(act, own) for act in ("KEEP", "DELETE") for own in ENDINGS)]
    tags = [
        data.draw(st.sampled_from(choices)) if unit.kind.endswith("ending") else KEEP
        for unit in source.units
    ]
    text, _ = Review("correction", 0)(source, tags, [1.0] * len(source))
    assert re.fullmatch(r"적과 교전(함|(하였|했)었*음)\. 적은 퇴각(함|했었*음)\.", text)


WILD = [KEEP, KEEP, DELETE, Tag("KEEP", Phrase(gap="")), Tag("DELETE", Phrase((Unit("."),)))]


@given(st.data())
def test_whatever_the_tags_the_values_stay(data):
    values = ["0730", "36.481", "T-80", "12대", "않"]
    report = "0730에 북위 36.481에서 T-80 12대를 관측했으나 이동하지 않음."
    (source,) = segment([report], KiwiAnalyser())
    tags = data.draw(st.lists(st.sampled_from(WILD), min_size=len(source), max_size=len(source)))
    text, _ = Review("correction", 0)(source, tags, [1.0] * len(source))
    assert [text.count(value) for value in values] == [1] * len(values)
