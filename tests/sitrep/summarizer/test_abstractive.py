import re

import pytest

from sitrep.summarizer.summarizer import Summarizer
from sitrep.text.analyser import Morpheme, Word, sejong_category

# A word is morphemes:head:relation, with heads from 1 as in CoNLL-U.
TREES = {
    "1대대는 철원에서 숨어 있던 전차 3대를 격파했다": "1/SN+대대/NNG+는/JX:7:dislocated "
    "철원/NNP+에서/JKB:7:obl 숨/VV+어/EC:6:acl 있/VX+던/ETM:3:aux 전차/NNG:6:compound "
    "3/SN+대/NNB+를/JKO:7:obj 격파/NNG+하/XSV+다/EF:0:root",
    "그리고 수색중대는 화천에서 전차 3대를 격파했다": "그리고/MAJ:6:cc 수색중대/NNG+는/JX:6:nsubj "
    "화천/NNP+에서/JKB:6:obl 전차/NNG:5:compound 3/SN+대/NNB+를/JKO:6:obj "
    "격파/NNG+하/XSV+다/EF:0:root",
    "공병은 다리를 놓았고 도로를 고쳤다": "공병/NNG+은/JX:3:nsubj 다리/NNG+를/JKO:3:obj "
    "놓/VV+고/EC:0:root 도로/NNG+를/JKO:5:obj 고치/VV+다/EF:3:conj",
    "공병은 철탑을 고쳤다": "공병/NNG+은/JX:3:nsubj 철탑/NNG+을/JKO:3:obj 고치/VV+다/EF:0:root",
    "비가 오면 부대는 멈춘다": "비/NNG+가/JKS:2:nsubj 오/VV+면/EC:4:advcl 부대/NNG+는/JX:4:nsubj "
    "멈추/VV+다/EF:0:root",
    "부대는 철원에서 쏘지 않았다": "부대/NNG+는/JX:3:nsubj 철원/NNP+에서/JKB:3:obl "
    "쏘/VV+지/EC:0:root 않/VX+다/EF:3:aux",
    "포대는 화천에서 쏘지 않았다": "포대/NNG+는/JX:3:nsubj 화천/NNP+에서/JKB:3:obl "
    "쏘/VV+지/EC:0:root 않/VX+다/EF:3:aux",
}


class GivenTrees:
    has_syntax = True

    def analyse(self, sentences):
        return [list(map(self.word, re.finditer(r"\S+", s), TREES[s].split())) for s in sentences]

    def word(self, match, parse):
        spelled, head, relation = parse.split(":")
        parts = (part.split("/") for part in spelled.split("+"))
        morphemes = tuple(Morpheme(f, t, sejong_category(t), *match.span()) for f, t in parts)
        return Word(match[0], *match.span(), morphemes, int(head) - 1, relation)


def written(documents, method, sentences=9):
    summary = Summarizer(parser=GivenTrees()).summarize(
        documents, method=method, sentences=sentences
    )
    assert summary.method == method
    assert all(one.start is None for one in summary.sentences)
    return [one.text for one in summary.sentences]


def test_predicates_are_compressed_and_merged():
    trees = list(TREES)
    assert written(trees[:1], "predicates") == ["1대대는 철원에서 전차 3대를 격파했다"]
    assert written(trees[:2], "predicates") == ["1대대와 수색중대는 전차 3대를 격파했다"]
    assert written(trees[2:4], "predicates") == [
        "공병은 다리를 놓았다.",
        "공병은 도로와 철탑을 고쳤다",
    ]
    assert written([*trees[:2], trees[4]], "predicates", 1)[0].startswith("1대대와")


def test_a_condition_or_a_denial_is_never_widened():
    assert written(list(TREES)[4:], "predicates") == list(TREES)[4:]


def test_a_template_gathers_reports_of_one_kind_and_adds_no_counts_up():
    reports = [
        "1대대는 0730에 철원에서 북쪽으로 이동하는 전차 12대를 관측함.",
        "08시 10분 화천에서 수색중대가 전차 3대를 관측함.",
        "3대대는 0900에 양구에서 전차를 관측하지 못함.",
        "적군이 접근하면 4대대는 진지를 옮긴다.",
    ]
    assert written(reports, "templates") == [
        "0730과 08시 10분에 1대대와 수색중대는 철원과 화천에서 전차를 관측함(보고 2건)."
    ]


def test_a_template_leaves_an_earlier_clauses_place_out():
    assert written("1대대는 철원에서 출발한 전차를 관측함.", "templates") == [
        "1대대는 전차를 관측함."
    ]


def test_a_template_gathers_opinions_of_a_thing():
    reviews = ["The room was clean.", "Our room was clean and noisy!", "If the room was big, fine."]
    assert written(reviews, "templates") == ["The room was clean but noisy."]


def test_the_word_graph_stitches_what_many_say_into_a_new_sentence():
    reviews = [
        "The screen is bright, as my son said.",
        "I like it and the screen is really bright.",
        "The screen is sharp.",
        "Well, the screen is sharp, I think.",
        "The screen is purple.",
    ]
    assert written(reviews, "opinosis") == ["The screen is bright and sharp."]


def test_the_word_graph_does_not_jump_over_a_negation():
    reviews = ["The food is not good.", "Sadly, the food is not good.", "The pool is good."]
    assert written(reviews, "opinosis") == ["The food is not good."]


def test_the_word_graph_finds_what_korean_reports_share():
    reports = [f"{unit}대대는 {unit}시에 대항군 전차 3대를 관측함." for unit in (1, 2, 3)]
    assert written(reports, "opinosis", 1) == ["대항군 전차 3대를 관측함."]


@pytest.mark.parametrize("method", ["templates", "opinosis", "predicates"])
def test_with_nothing_to_write_sentences_are_extracted_and_a_note_says_so(method):
    summary = Summarizer(parser=GivenTrees()).summarize("Tanks moved.", method=method)
    assert (summary.text, summary.method) == ("Tanks moved.", "importance")
    assert "wrote nothing" in summary.notes[0]
