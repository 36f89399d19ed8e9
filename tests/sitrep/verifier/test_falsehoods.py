from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sitrep.table import Table
from sitrep.verifier.examples import of_report
from sitrep.verifier.reports.falsehoods import edited, falsehoods
from sitrep.verifier.reports.negation import negations
from sitrep.verifier.reports.tracing import Tracer
from sitrep.verifier.statement import Answer

TABLE = Table.from_rows(
    [{"부대": "1대대", "종류": "전차", "수량": "12", "방위": "045"}], "관측", "R1"
)
OTHER = Table.from_rows([{"부대": "수색중대", "종류": "트럭", "수량": "3", "방위": "180"}], "관측")
SENTENCE = "1대대는 북동쪽에서 대항군 전차 12대를 관측함."
TRACER = Tracer({"관측": ("방위",)})


def test_every_kind_of_mistake_is_made_with_agreeing_particles():
    made = set(falsehoods(TRACER.mentions(TABLE, SENTENCE), [OTHER], 200, Random(0)))
    changes = [
        ("12", "13"),
        ("대항군", "아군"),
        ("12대를", "12척을"),
        ("북동", "남"),
        ("전차", "트럭"),
    ]
    changes += [("관측함", "관측하지 않음"), ("12", "045")]
    assert {SENTENCE.replace(old, new) for old, new in changes} <= made
    assert "전차는 북동쪽에서 대항군 1대대 12대를 관측함." in made
    assert SENTENCE not in made


@pytest.mark.parametrize(
    ("sentence", "opposite"),
    [
        ("특이사항 없음.", "특이사항 있음."),
        ("대항군은 식별되지 않음.", "대항군은 식별됨."),
        ("현재 이동 중임.", "현재 이동 중이 아님."),
        ("적을 격파했다.", "적을 격파하지 못했다."),
        ("It is not kid friendly.", "It is kid friendly."),
        ("It serves tea.", "It does not serve tea."),
    ],
)
def test_a_negation_is_added_or_removed_and_never_doubled(sentence, opposite):
    made = [edited(sentence, [edit]) for edit in negations(sentence)]
    assert opposite in made
    assert not any(text.count("않") > 1 or text.count("not") > 1 for text in made)


def test_a_table_always_gives_the_same_balanced_examples():
    examples = of_report(TABLE, [f"{SENTENCE} 현재 이동 중임."], [OTHER])
    assert examples == of_report(TABLE, [f"{SENTENCE} 현재 이동 중임."], [OTHER])
    assert [Answer.loads(one.references[0]).label for one in examples] == [
        "supported",
        "refuted",
    ] * 2
    assert len({one.example_id for one in examples}) == 4


@given(st.lists(st.sampled_from([*SENTENCE.split(), "045", "İ", "<end>", "은", "\n", "-3"])))
def test_tokens_are_in_order_and_never_overlap(words):
    tokens = TRACER.tokens(TRACER.mentions(TABLE, " ".join(words)))
    edges = [edge for token in tokens for edge in (token.start, token.end)]
    assert edges == sorted(edges)
    assert [token.word for token in tokens].count("<end>") == 1
