from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.parser_data import treebank
from benchmarks.parser_oracle import learn_restorer, recovered, replay
from sitrep.parser.categories import learn_categories
from sitrep.parser.derivations import derive, tree_of
from sitrep.parser.restoration import Restorer
from sitrep.parser.segments import morpheme_spans, segments_of
from sitrep.parser.spacing import naturally_spaced
from sitrep.parser.states import LABELS, States
from sitrep.parser.syllables import BORDER, Grams
from sitrep.parser.transitions import Actions
from sitrep.parser.trees import ROOT, Tree, crossing, restored, uncrossed
from sitrep.text.conllu import Sentence, Token, read_sentence


def token(form, lemma, xpos, head=0, relation="root"):
    return Token(form, tuple(lemma.split("+")), tuple(xpos.split("+")), "X", head, relation)


def sentence_of(tree):
    arcs = zip(*tree, strict=True)
    return Sentence(tuple(token("적", "적", "NNG", head + 1, label) for head, label in arcs))


@st.composite
def trees(draw, labels=("conj", "obj", "flat")):
    order = draw(st.permutations(range(draw(st.integers(1, 9)))))
    heads = [ROOT] * len(order)
    for count, word in enumerate(order[1:], 1):
        heads[word] = draw(st.sampled_from(order[:count]))
    return Tree(heads, [draw(st.sampled_from(labels)) for _ in heads])


def test_the_oracle_gives_the_trace_in_the_papers_table_2():
    words = (
        token("고향은", "고향+은", "NNG+JX", 2, "tpc"),
        token("서울이다", "서울+이+다", "NNP+VCP+EF"),
    )
    [derivation] = derive([Sentence(words)], (), {})
    assert " ".join(map(str, derivation.actions)) == (
        "Split(NNG) Merge Split(JX) Word Shift Split(NNP) Merge Split(VCP) Split(EF) Word Shift "
        "LeftArc(tpc) Shift RightArc(root)"
    )


@given(st.lists(trees(), min_size=1, max_size=4))
def test_the_oracle_builds_any_tree_once_it_is_uncrossed(batch):
    derivations = derive(map(sentence_of, batch), ["conj"], {})
    assert not any(crossing(one.tree.heads) for one in derivations)
    assert replay(derivations) == [restored(one.tree) for one in derivations]


@given(trees())
def test_a_tree_without_crossings_comes_back_whole(tree):
    plain = Tree(uncrossed(tree, ()).heads, tree.labels)
    changed = uncrossed(plain, ["conj"])
    if not any("^" in label for label in changed.labels):
        assert restored(changed) == plain


@pytest.mark.parametrize("reversible", [(), ("conj",)])
def test_an_arc_over_the_first_conjunct_comes_back(reversible):
    tree = Tree([3, 2, ROOT, 2], ["dislocated", "obj", "root", "conj"])
    assert crossing(tree.heads) == [0]
    assert restored(uncrossed(tree, reversible)) == tree


@given(trees(("conj <", "obj", "obj ^conj <", "obj ^obj", "conj < ^obj")))
def test_any_predicted_labels_restore_to_a_tree(tree):
    back = tree_of(read_sentence(sentence_of(restored(tree)).conllu()))
    assert set(back.labels) <= {"conj", "obj"}


def test_a_state_shows_the_labels_of_children_siblings_and_grandchildren():
    tree = Tree([1, 3, 3, ROOT, 3, 3, 5], ["a", "b", "c", "root", "d", "e", "f"])
    [derivation] = derive([sentence_of(tree)], (), {})
    actions = Actions(derivation.actions)
    states, row = States([Grams([]).read([derivation.text])[0].borders], actions), np.array([0])
    for action in derivation.actions[:-2]:
        states.apply(row, np.array([actions.ids[action]]))
    names = list(actions.labels)
    assert [names[label] for label in states.features(row)[0, LABELS]] == [*"bcaedf", *[""] * 6]


@pytest.mark.parametrize(
    ("word", "surfaces", "spans"),
    [
        (("흘렸다", "흘리+었+다", "V+P+E"), ["흘렸", "다"], [(0, 2), (1, 2), (0, 1)]),
        (("팔", "팔+ㄹ", "V+E"), ["팔"], [(0, 1), (0, 1)]),
        (("사과다", "사과+이+다", "N+C+E"), ["사과", "다"], [(0, 2), (0, 1), (0, 1)]),
        (("해본다", "하+어+보+ㄴ다", "V+E+X+E"), ["해", "본다"], [(0, 1), (0, 1), (0, 1), (0, 2)]),
    ],
)
def test_contracted_morphemes_share_their_syllables(word, surfaces, spans):
    segments = segments_of(token(*word))
    assert [segment.surface for segment in segments] == surfaces
    assert [span for segment in segments for span in morpheme_spans(segment)] == spans


@given(st.text("가간나ㄴ", min_size=1), st.lists(st.text("가간나ㄴ", min_size=1), min_size=1))
def test_any_word_is_covered_by_its_segments(form, morphemes):
    segments = segments_of(Token(form, tuple(morphemes), ("T",) * len(morphemes)))
    assert "".join(segment.surface for segment in segments) == form
    assert [morpheme for segment in segments for morpheme in segment.morphemes] == morphemes
    for segment in segments:
        assert segment.morphemes
        assert all(0 <= a < b <= len(segment.surface) for a, b in morpheme_spans(segment))


def test_restoration_carries_over_to_unseen_syllables_and_heeds_neighbours():
    seen = [
        token("흘렸다", "흘리+었+다", "VV+EP+EF"),
        token("들어", "듣+어", "VV+EC"),
        token("들고", "들+고", "VV+EC"),
    ]
    restore = Restorer.learn(Counter(map(segments_of, seen)))
    assert restore("튕겼", "VV+EP", "", "다") == ("튕기", "었")
    assert (restore("들", "VV", "", "어"), restore("들", "VV", "", "고")) == (("듣",), ("들",))
    assert len(restore("ABC", "VV+EP", "", "")) == 2


def test_attached_punctuation_changes_only_the_border_feature():
    texts = ["(적) 12대, 왔다.", "( 적 ) 12대 , 왔다 ."]
    attached, spaced = Grams([]).extended(texts, 100).read(texts)
    assert (attached.features[:, :BORDER] == spaced.features[:, :BORDER]).all()
    assert (attached.borders != spaced.borders).sum() == 4


def test_punctuation_is_attached_as_people_write_it():
    forms = ["그는", '"', "적", "(", "전차", ")", "이다", '"', "라고", "했다", "."]
    tokens = (token(form, form, "J" if form in ("이다", "라고") else "N") for form in forms)
    spaced = naturally_spaced(Sentence(tuple(tokens)), {"J": "particle"})
    assert spaced.text == '그는 "적(전차)이다"라고 했다.'


def test_categories_are_learned_for_any_tag_set():
    words = (token("전차가", "전차+가", "t1+t2"), token("왔다", "오+았+다", "t3+t4+t4"))
    learned = learn_categories([Sentence(words)])
    assert learned == {"t1": "noun", "t2": "particle", "t3": "verb", "t4": "ending"}


@pytest.mark.real_data
def test_the_oracle_recovers_held_out_gsd(shared):
    restorer = learn_restorer(treebank(shared, "gsd", "train"))
    assert min(recovered(treebank(shared, "gsd", "dev"), restorer).values()) >= 99


@pytest.mark.real_data
def test_the_oracle_recovers_kaist(shared):
    sentences = treebank(shared, "kaist", "dev")
    assert min(recovered(sentences, learn_restorer(sentences)).values()) >= 99
