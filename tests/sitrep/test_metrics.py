import json
import re

import pytest
import sacrebleu

from sitrep import Table
from sitrep.example import Example
from sitrep.metrics.generation import TextMetrics
from sitrep.metrics.rouge import rouge_n
from sitrep.metrics.settings import MetricSettings
from sitrep.text.tokenizers import Tokenizer
from sitrep.writer.problem import TableToText


def values(metrics, counts):
    return {metric.name: metric.formula(counts[metric.name].sum(0)) for metric in metrics}


def test_summed_counts_give_sacrebleus_corpus_scores():
    texts = ["The Mill is a pub, near the river.", "Zizzi serves cheap French food."]
    references = [["The Mill is a pub by the river.", "A pub near the river."], ["Zizzi is cheap."]]
    columns = [[references[0][0], references[1][0]], [references[0][1], None]]
    metrics = TextMetrics(Tokenizer("13a", lowercase=True))
    found = values(metrics.metrics, metrics.count(texts, references))
    assert found["bleu"] == pytest.approx(
        sacrebleu.corpus_bleu(texts, columns, lowercase=True).score
    )
    assert found["chrf"] == pytest.approx(
        sacrebleu.CHRF(lowercase=True).corpus_score(texts, columns).score
    )


def test_identical_korean_texts_score_100_and_the_signature_names_the_analyser():
    text = "1대대는 0730에 대항군 전차 12대를 관측함."
    metrics = TextMetrics(Tokenizer())
    assert values(metrics.metrics, metrics.count([text], [[text]])) == pytest.approx(
        dict.fromkeys(("bleu", "rouge-4", "chrf", "exact"), 100)
    )
    assert "tok:kiwi-" in metrics.metrics[0].signature
    assert Tokenizer()(["전차를 관측함"])[0][:2] == ["전차", "를"]


def test_value_metrics_count_cells_however_they_are_spelled():
    table = Table.from_rows([{"시각": "0730", "부대": "1대대", "종류": "전차", "수량": "12"}])
    problem = TableToText(MetricSettings(tokenizer="whitespace"))
    example = Example(table, ("1대대는 0730에 전차 12대를 관측함.",))
    found = values(
        problem.metrics, problem.count([example], ["1대대는 07시 30분에 13대를 관측함."])
    )
    assert (found["value-precision"], found["value-recall"]) == pytest.approx((200 / 3, 50))


@pytest.mark.real_data
def test_rouge_n_agrees_with_the_original_script(shared):
    cases = (shared / "data/rouge/expected.jsonl").read_text(encoding="utf-8").splitlines()
    for case in map(json.loads, cases):
        candidate, *references = (
            re.findall("[a-z0-9]+", " ".join(t).lower())
            for t in (case["candidate"], *case["references"])
        )
        for n in (1, 2, 3, 4):
            wanted = case["average"][f"ROUGE-{n}"]
            assert rouge_n(candidate, references, n) == pytest.approx(
                (wanted["P"], wanted["R"], wanted["F"]), abs=1e-4
            )
