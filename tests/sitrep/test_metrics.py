import gzip
import json
import re

import pytest
import sacrebleu

from sitrep import InputError, Table, score
from sitrep.data.example import Example
from sitrep.metrics.generation import TextMetrics
from sitrep.metrics.rouge import rouge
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


@pytest.mark.parametrize("tokenizer", ["morpheme", "whitespace", "character"])
@pytest.mark.parametrize("metric", ["bleu", "rouge-2", "rouge-l", "rouge-s", "rouge-su4", "sari"])
def test_a_text_that_is_its_reference_scores_100(metric, tokenizer):
    text, source = "1대대는 0730에 대항군 전차 12대를 관측함.", "1대대가 전차를 보았다."
    found = score(metric, [text], [[text]], sources=[source], tokenizer=tokenizer)
    assert found.value == pytest.approx(100)


def test_rouge_l_takes_the_subsequence_and_precision_is_of_the_candidate():
    found = score("rouge-l", ["a x b y c"], [["a b c d"]], tokenizer="whitespace")
    assert found.parts == pytest.approx({"precision": 60, "recall": 75})


@pytest.mark.parametrize(
    ("metric", "references", "cause"),
    [
        ("meteor", [["a"]], "no metric named"),
        ("sari", [["a"]], "source"),
        ("bleu", ["a"], "a list"),
    ],
)
def test_what_cannot_be_scored_is_refused(metric, references, cause):
    with pytest.raises(InputError, match=cause):
        score(metric, ["a"], references, tokenizer="whitespace")


@pytest.mark.real_data
@pytest.mark.parametrize("pooling", ["average", "best"])
def test_rouge_agrees_with_the_original_script(shared, pooling):
    cases = (shared / "data/rouge/expected.jsonl").read_text(encoding="utf-8").splitlines()
    assert len(cases) == 104
    for case in map(json.loads, cases):
        candidate, *references = (
            [re.findall("[a-z0-9]+", sentence.lower()) for sentence in text]
            for text in (case["candidate"], *case["references"])
        )
        for name, wanted in case[pooling].items():
            found = rouge(name.lower(), candidate, references, pooling)
            assert found == pytest.approx([wanted[key] for key in "PRF"], abs=5e-5), case["id"]


@pytest.mark.real_data
def test_copying_the_source_has_the_known_sari_on_wikisplit(shared):
    with gzip.open(shared / "data/wikisplit/validation.tsv.gz", "rt", encoding="utf-8") as file:
        sources, targets = zip(*(line.rstrip("\n").split("\t") for line in file), strict=True)
    found = score("sari", sources, [[t] for t in targets], sources=sources, tokenizer="whitespace")
    assert found.value == pytest.approx(34.182, abs=5e-4)
    assert found.parts == pytest.approx({"keep": 89.952, "add": 5.640, "delete": 6.955}, abs=5e-4)
