from itertools import combinations
from math import log

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import chi2_contingency

from sitrep.data.documents import Document
from sitrep.summarizer.corpus import SentencePool
from sitrep.summarizer.methods import lexrank, signatures, textrank
from sitrep.summarizer.methods.context import Context
from sitrep.summarizer.summarizer import Summarizer

UNTRAINED = (
    *(
        "importance",
        "consensus",
        "lead",
        "features",
        "signatures",
        "textrank",
        "lexrank",
        "graphsum",
    ),
    *("clustering", "discourse", "templates", "opinosis"),
)
NOUNS = ["tank", "river", "bridge", "convoy", "radar", "ridge", "fuel", "storm", "the", "12"]
TEXTS = st.lists(st.lists(st.sampled_from(NOUNS), min_size=1, max_size=9).map(" ".join), min_size=1)
BRIDGE = [
    "Lunch was served late.",
    "Engineers repaired the river bridge.",
    "The convoy crossed the repaired river bridge.",
    "A storm delayed the convoy at the bridge.",
    "Somebody lost a glove.",
]

summarize = Summarizer().summarize


def texts(summary):
    return [sentence.text for sentence in summary.sentences]


def dense_pagerank(weights):
    count = len(weights)
    np.fill_diagonal(weights, 0)
    steps = np.array([row / row.sum() if row.any() else np.ones(count) / count for row in weights])
    return np.linalg.solve(np.eye(count) - 0.85 * steps.T, np.full(count, 0.15 / count))


@given(TEXTS)
def test_the_graph_methods_equal_pagerank_on_the_dense_matrix(lines):
    corpus = SentencePool.of([Document("", "\n".join(lines))], lines=True)
    terms = [wording.terms for wording in corpus.wordings]
    overlaps = [
        [len({*a} & {*b}) / (log(max(len(a), 2)) + log(max(len(b), 2))) for b in terms]
        for a in terms
    ]
    cosines = (corpus.vectors @ corpus.vectors.T).toarray()
    for method, weights in ((textrank, np.array(overlaps)), (lexrank, cosines)):
        assert method.score(corpus, Context()) == pytest.approx(dense_pagerank(weights), abs=1e-6)


@given(TEXTS, st.sampled_from(UNTRAINED), st.integers(1, 5), st.integers(1, 30))
def test_a_summary_keeps_its_budget_and_points_into_its_source(lines, method, sentences, words):
    text = "\n".join(lines)
    summary = summarize(text, method=method, sentences=sentences, words=words, lines=True)
    assert len(summary.sentences) <= sentences and len(summary.text.split()) <= words
    assert all(a != b for a, b in combinations(texts(summary), 2))
    assert summary.sentences or summary.notes
    for one in summary.sentences:
        assert 0 < one.score <= 1
        assert one.start is None or one.text == text[one.start : one.end] == lines[one.index]


@pytest.mark.parametrize("method", UNTRAINED)
def test_empty_single_and_all_duplicate_inputs_give_sensible_results(method):
    for empty in ("", [], " \n", "... !"):
        assert summarize(empty, method=method).notes == ("There is no text.",)
    for one in ("1대대는 전차 12대를 관측함.", "The battery is good."):
        assert summarize(one, method=method).text == one
        (kept,) = summarize([one] * 6, method=method).sentences
        assert (kept.text, kept.index) == (one, 0)


@pytest.mark.parametrize("method", [name for name in UNTRAINED[:10] if name != "lead"])
def test_the_main_topic_is_found(method):
    assert "bridge" in summarize("\n".join(BRIDGE), method=method, sentences=1, lines=True).text


def test_lead_takes_each_documents_opening_and_passes_over_headings():
    documents = [
        Document("a", "1. 개요\n비가 왔다. 길이 막혔다."),
        Document("b", "배가 떠났다. 끝났다."),
    ]
    found = summarize(documents, method="lead", sentences=2).sentences
    assert [(s.text, s.source, s.index) for s in found] == [
        ("비가 왔다.", "a", 1),
        ("배가 떠났다.", "b", 3),
    ]


def test_features_follow_the_title():
    text = "\n".join(["Rain fell on the hill.", "Fuel ran low in camp.", "Wind bent the mast."])
    for title, index in (("Fuel", 1), ("Wind", 2)):
        summary = summarize(Document("", text, title), method="features", sentences=1, lines=True)
        assert summary.sentences[0].index == index


def test_signatures_are_the_g_test_and_follow_the_background():
    corpus = SentencePool.of([Document("", "tank tank tank river")])
    wanted = chi2_contingency([[3, 1], [5, 95]], correction=False, lambda_="log-likelihood")
    found = signatures.log_likelihood_ratios(corpus, {"tank": 5, "river": 95})
    assert found == pytest.approx([wanted.statistic, 0])
    text = "Tanks crossed fields. Ships left ports."
    for known, new in (("Tanks crossed fields. ", "Ships"), ("Ships left ports. ", "Tanks")):
        assert new in summarize(text, method="signatures", sentences=1, background=known * 9).text


def test_clustering_takes_one_sentence_of_each_topic():
    lines = [f"Tank column moved {way}." for way in ("north", "south", "east", "west", "on")]
    lines += ["Harbour fog lifted early.", "Harbour fog lifted late."]
    found = texts(summarize(lines, method="clustering", sentences=2))
    assert [text.split()[0] for text in found] == ["Tank", "Harbour"]


@pytest.mark.parametrize(
    ("text", "index"),
    [
        ("보급이 늦었다. 도로가 막혔다. 따라서 공격을 미뤘다.", 2),
        ("날이 맑았다. 장비가 낡았다. 예를 들어 무전기 장비가 낡았다.", 1),
        ("The plan looked sound. However, the bridge was out. For example, one span fell.", 1),
    ],
)
def test_discourse_prefers_the_nucleus(text, index):
    assert summarize(text, method="discourse", sentences=1).sentences[0].index == index
