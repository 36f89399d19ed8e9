import pytest

from sitrep.data.example import Example
from sitrep.metrics.settings import MetricSettings
from sitrep.parser.problem import Parsing
from sitrep.text.conllu import Sentence, Token, read_sentence

PROBLEM = Parsing(MetricSettings())


def block(*words):
    return Sentence(
        tuple(
            Token(form, tuple(lemma.split("+")), tuple(xpos.split("+")), "X", *arc)
            for form, lemma, xpos, *arc in words
        )
    ).conllu()


SUBJECT, VERB = ("적이", "적+이", "N+J", 2, "nsubj"), ("왔다", "오+았+다", "V+P+E", 0, "root")
GOLD = block(SUBJECT, VERB, (".", ".", "S", 2, "punct"))


def scores(prediction, gold=GOLD):
    counts = PROBLEM.count([Example("", (gold,))], [prediction])
    return {m.name: round(m.formula(counts[m.name].sum(0))) for m in PROBLEM.metrics}


def test_a_wrong_label_head_or_tag_costs_its_own_metrics():
    found = block(("적이", "적+이", "N+X", 2, "obj"), VERB, (".", ".", "S", 1, "punct"))
    assert scores(found) == {
        "morpheme-f1": 83, "tag-accuracy": 67, "uas": 67, "las": 33, "word-f1": 100,
    }  # fmt: skip


def test_a_word_that_is_cut_wrongly_is_wrong_and_so_are_its_dependents():
    found = block(SUBJECT, ("왔다.", "오+았+다+.", "V+P+E+S", 0, "root"))
    assert scores(found) == {
        "morpheme-f1": 100, "tag-accuracy": 40, "uas": 0, "las": 0, "word-f1": 40,
    }  # fmt: skip


def test_subtypes_of_relations_are_ignored():
    assert scores(GOLD.replace("nsubj", "nsubj:pass"))["las"] == 100


@pytest.mark.parametrize("prediction", ["", "no tree", GOLD.replace("적", "아")])
def test_an_unreadable_answer_or_one_for_another_text_scores_nothing(prediction):
    assert set(scores(prediction).values()) == {0}


def test_a_reference_without_heads_counts_for_morphemes_alone():
    gold = block(SUBJECT[:3], VERB[:3])
    counts = PROBLEM.count([Example("", (gold,))], [block(SUBJECT, VERB)])
    assert counts["las"].tolist() == [[0, 0]]
    assert counts["morpheme-f1"].tolist() == [[10, 10]]


@pytest.mark.parametrize(
    ("text", "heads"), [("적이 왔다.", [2, 0, 2]), ("?!", [0, 1]), ("(적)", [2, 0, 2])]
)
def test_the_baseline_is_a_chain(text, heads):
    assert [token.head for token in read_sentence(PROBLEM.baseline([text])[0]).tokens] == heads
