import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sitrep.text.sentences import sentence_spans, split_sentences

WRAPPED = "The battalion crossed the river before dawn and reached the\nEastern Ridge at noon."


@pytest.mark.parametrize(
    "sentences",
    [
        ["북위 37.300, 동경 127.100에서 관측함.", "현재 이동 중임."],
        ["2026. 3. 14. 훈련을 시작했다.", "’26. 3. 15. 09:00에 끝났다."],
        ["훈련은 3. 14.(토)부터 3. 16.까지다.", "2026.3.20. 강평한다."],
        ['그는 "멈춰라. 쏘지 마라."라고 했다.', "모두 멈췄다!", "왜 그랬을까?"],
        ['"멈춰라." 라고 했다.', "“알겠다.”", "그가 답했다."],
        ["전차(사진 참조. 2쪽)를 식별함.", "(이상 없음.)", "끝."],
        ["위치는 37.5N.", "속력은 12kt.", "3대가 남았다."],
        ["Lt. Col. Kim met J. R. Smith, e.g. at No. 5.", "He said no.", "Then he left."],
        ["It was sold in the U.S. market.", "We follow plan B.", "The U.S. agreed."],
        ["See www.example.com or Fig. 2... it helps.", "it is good.", "it is bad."],
        [WRAPPED, "It rested."],
        ["도로가 끊겼다.[3]", "유류는 40드럼이다.(비축분 포함)", "식량은 넉넉하다."],
        ["중대장은 '정지. 엎드려.'라고 외쳤다.", "검열은 25. 11. 2. 끝났다."],
        ["적 전차 3대 관측함", "2대대는 대기 중임", "특이사항 없음", "교량을 구축함", "끝"],
        ["구축함 2척과 상륙함 3척, 구조함 한 척이 출항하였음", "이상 없음 확인 후 복귀함"],
        ["보급이 끝났습니다", "차량은 갔다 왔다", "늦었다 해도 문제는 없어요", "끝"],
        ["조치:", "1. 경계 강화", "2. 탄약 보급"],
    ],
)
def test_sentences_part_only_at_their_ends(sentences):
    assert split_sentences(" ".join(sentences)) == sentences


@pytest.mark.parametrize(
    "lines",
    [
        ["1. 개요", "가. 적 전차 3대 식별", "2.1. 조치", "- 사격 요청", "① 대기"],
        ["# A heading that is long enough to look like a wrapped line", "Text follows."],
        ["1대대 0730 철원 북방 3km 지점에서 적 전차 12대 식별 및 보고 완료"] * 3,
        ["상황 보고", "적이 접근했다."],
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_headings_and_items_of_a_list_stand_alone(lines, newline):
    assert split_sentences(newline.join(lines)) == lines


def test_a_missing_space_after_a_korean_sentence_is_forgiven():
    assert split_sentences("관측함.2대대는 대기함.보고서.txt 참조") == [
        "관측함.",
        "2대대는 대기함.",
        "보고서.txt 참조",
    ]


@given(st.text('가다함 \n\r.!?"()1A.a-…\ud800'))
def test_spans_are_in_order_and_lose_only_white_space(text):
    spans = sentence_spans(text)
    edges = [edge for span in spans for edge in span]
    assert edges == sorted(edges)
    assert all(text[a:b] and text[a:b] == text[a:b].strip() for a, b in spans)
    assert "".join("".join(text[a:b] for a, b in spans).split()) == "".join(text.split())


@pytest.mark.parametrize("piece", [".", "(", '"a', " ", "1. ", "\n", "A."])
def test_a_long_run_of_one_thing_takes_no_quadratic_time(piece):
    started = time.process_time()
    sentence_spans(piece * 40_000 + "x")
    assert time.process_time() - started < 2
