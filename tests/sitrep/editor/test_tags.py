"""Segmenting, converting and realizing, with no model."""

import re
from functools import cache
from itertools import pairwise
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sitrep.editor.alignment import common_subsequence
from sitrep.editor.conjugation import attach, canonical
from sitrep.editor.conversion import Converter, align
from sitrep.editor.difference import difference
from sitrep.editor.phrases import PhraseVocabulary, needed
from sitrep.editor.pronouns import Pronouns
from sitrep.editor.segmentation import segment
from sitrep.editor.tags import DELETE, KEEP, Phrase, Tag, realize
from sitrep.editor.units import Unit
from sitrep.interface.errors import InputError
from sitrep.text.analyser import KiwiAnalyser, Morpheme, Word

KIWI = KiwiAnalyser()
PIECES = re.split(
    r"\|",
    "적|전차|트럭|12대|BTR-80A|을|를|은|가|에서|으로|관측했다|관측하였고|이동했으며|식별됨|되었다|도왔고|"
    "걸어서|학생이다|의사였다|중임|않음|He|he|was|Paris|.|.|,|(|)| | | | |  |\n",
)
korean = st.lists(st.sampled_from(PIECES), min_size=1, max_size=12).map("".join).filter(str.strip)


class Guesser:
    """An analyser that is wrong almost everywhere."""

    has_syntax = False

    def analyse(self, sentences):
        return [[self._word(m) for m in re.finditer(r"\S+", text)] for text in sentences]

    def _word(self, match):
        random = Random(match[0].encode(errors="replace"))
        morphemes = tuple(
            Morpheme(
                random.choice([character, character, "하", "ㄴ", "었", "", "이"]),
                "x",
                random.choice(["noun", "verb", "ending", "ending", "particle", "copula"]),
                at + random.choice([0, 0, 0, -1, 1]) * (at > 0),
                at + 1,
            )
            for at, character in enumerate(match[0], match.start())
        )
        return Word(match[0], *match.span(), morphemes)


analysers = st.sampled_from([KIWI, None, Guesser()])


def tags_for(source, target, analyser=KIWI):
    return align(*segment([source, target], analyser))


def added(source, target):
    return list(map(str, needed(tags_for(source, target))))


@given(st.one_of(korean, st.text()), analysers)
def test_all_keep_returns_any_text_unchanged(text, analyser):
    (source,) = segment([text], analyser)
    assert realize(source, [KEEP] * len(source)) == text.strip()


@given(korean, korean, analysers)
def test_the_tags_of_any_pair_realize_its_target(old, new, analyser):
    source, target = segment([old, new], analyser)
    assert realize(source, align(source, target)) == new.strip()


@given(st.lists(st.tuples(korean, korean), min_size=1, max_size=4), st.integers(0, 6))
def test_a_convertible_pair_is_realized_with_known_phrases_alone(texts, size):
    pairs = [segment([old, f"{old[: len(old) // 2]} {new}"], KIWI) for old, new in texts]
    needs = [needed(align(*pair)) for pair in pairs]
    phrases = PhraseVocabulary.learn(needs, size, "coverage", 1).phrases
    for (source, target), own in zip(pairs, needs, strict=True):
        tags = Converter.of(phrases).convert(source, target, align(source, target))
        assert tags or not set(own) <= set(phrases)
        if tags:
            assert realize(source, tags) == target.text and set(needed(tags)) <= set(phrases)


@given(st.text("abc", max_size=9), st.text("abc", max_size=9))
def test_the_common_subsequence_is_a_longest_one(old, new):
    @cache
    def longest(i, j):
        if i == len(old) or j == len(new):
            return 0
        return max(longest(i + 1, j), longest(i, j + 1), (old[i] == new[j]) + longest(i + 1, j + 1))

    pairs = common_subsequence(old, new)
    assert len(pairs) == longest(0, 0) and all(old[i] == new[j] for i, j in pairs)
    assert all(a < c and b < d for (a, b), (c, d) in pairwise(pairs))


@given(st.one_of(korean, st.text()), st.one_of(korean, st.text()))
def test_edits_turn_the_source_into_the_text(source, text):
    for edit in reversed(difference(source, text)):
        source = source[: edit.start] + edit.replacement + source[edit.end :]
    assert source == text


@pytest.mark.parametrize(
    "forms",
    [
        "하 했 하나 함 합니다",
        "먹 먹었 먹으나 먹음 먹습니다",
        "돕 도왔 도우나 도움 돕습니다",
        "잡 잡았 잡으나 잡음 잡습니다",
        "걷 걸었 걸으나 걸음 걷습니다",
        "짓 지었 지으나 지음 짓습니다",
        "살 살았 사나 삶 삽니다",
        "그렇 그랬 그러나 그럼 그렇습니다",
        "모르 몰랐 모르나 모름 모릅니다",
        "따르 따랐 따르나 따름 따릅니다",
        "쓰 썼 쓰나 씀 씁니다",
        "오 왔 오나 옴 옵니다",
        "되 됐 되나 됨 됩니다",
        "기다리 기다렸 기다리나 기다림 기다립니다",
        "어렵 어려웠 어려우나 어려움 어렵습니다",
        "아니 아니었 아니나 아님 아닙니다",
    ],
)
def test_regular_and_irregular_stems_conjugate(forms):
    stem, *expected = forms.split()
    assert [attach(stem, canonical(e)) for e in ("았", "나", "ㅁ", "ㅂ니다")] == expected


def test_one_phrase_fuses_any_verb():
    assert added("적을 관측했다. 북으로 이동했다.", "적을 관측했고 북으로 이동했다.") == ["고"]
    for verb, joined in [("관측한다", "관측하며"), ("먹는다", "먹으며"), ("돕는다", "도우며")]:
        assert added(f"그것을 {verb}. 이동한다.", f"그것을 {joined} 이동한다.") == ["으며"]
    by_word = tags_for("관측했다. 이동했다.", "관측했고 이동했다.", None)
    assert list(map(str, needed(by_word))) == ["관측했고"]


def test_a_kept_particle_agrees_with_its_new_word():
    tags = tags_for("대항군이 이동함.", "부대가 이동함.")
    assert tags.count(KEEP) == len(tags) - 1
    (other,) = segment(["대항군을 공격함."], KIWI)
    assert realize(other, tags) == "부대를 공격함."


def test_a_wrong_particle_after_a_value_can_be_corrected():
    assert added("MiG-21 2대을 탐지함.", "MiG-21 2대를 탐지함.") == ["을/를"]


def test_text_beside_an_edit_keeps_its_spelling_and_spaces():
    (source,) = segment(["즉시  보고되었으며\t확인하였고 (됐다)"], KIWI)
    assert realize(source, [DELETE] + [KEEP] * (len(source) - 1)) == source.text[4:]


def test_tags_that_leave_an_ending_dangling_are_not_realized():
    (source,) = segment(["적을 보았다."], KIWI)
    tags = [DELETE if unit.kind == "stem" else KEEP for unit in source.units]
    assert realize(source, tags) is None


def test_swap_puts_the_second_sentence_first():
    source = "Dylan won the prize. Dylan is an American musician."
    tags = tags_for(source, "Dylan, an American musician, won the prize.")
    assert tags[4] == Tag("SWAP") and list(map(str, needed(tags))) == [","]


def test_a_split_capitalizes_without_a_phrase_for_the_word():
    assert added("It rained, and they left.", "It rained. They left.") == ["."]


def phrase(text):
    return Phrase(tuple(Unit(word, gap=" ") for word in text.split()))


def test_greedy_coverage_passes_over_frequent_phrases_that_complete_no_pair():
    needs = [[phrase("("), phrase(")")]] * 3 + [[phrase("and")]] * 2 + [[phrase("at 7")]] * 5
    frequent, greedy = (PhraseVocabulary.learn(needs, 1, c, 1) for c in ("frequency", "coverage"))
    assert (frequent.phrases, greedy.phrases) == ((phrase("("),), (phrase("and"),))
    assert greedy.coverage == {
        "frequency": {0: 0, 1: 0, 3: 0.5},
        "coverage": {0: 0, 1: 0.2, 3: 0.5},
    }


def test_a_pair_with_a_missing_phrase_still_teaches_its_split():
    source, target = segment(["a b , c d e", "a b . It really c x e"], None)
    converter, aligned = Converter.of([phrase(". It"), phrase(".")]), align(source, target)
    assert converter.convert(source, target, aligned) is None
    tags, unknown = converter.approximate(aligned)
    assert tags[2] == Tag("DELETE", phrase(". It")) and unknown == {4}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("수색팀이 이동함. 수색팀은 대기함.", "수색팀이 이동함. 해당 부대는 대기함."),
        (
            "3대대가 이동함. 13대대는 대기함. 3대대는 공격함.",
            "3대대가 이동함. 13대대는 대기함. 해당 부대는 공격함.",
        ),
        ("3대대가 이동함. 수색팀은 대기함. 3대대는 공격함.", None),
        ("Ada Byron wrote. Ada Byron left.", "Ada Byron wrote. She left."),
    ],
)
def test_a_repeated_name_becomes_its_pronoun_unless_that_is_ambiguous(text, expected):
    pronouns = Pronouns({"3대대": "해당 부대", "수색팀": "해당 부대", "Ada Byron": "she"})
    (source,) = segment([text], KIWI)
    assert realize(source, pronouns.tags(source)) == (expected or text)


def test_a_pronoun_cannot_bring_a_value():
    with pytest.raises(InputError, match="has no digit"):
        Pronouns({"수색팀": "3대대"})
