import json
import shutil
from random import Random

import pytest

from sitrep.artifacts.manifest import seal
from sitrep.data.documents import Document
from sitrep.data.example import Example
from sitrep.interface.errors import DamagedError, InputError
from sitrep.interface.options import overlaid
from sitrep.metrics.settings import MetricSettings
from sitrep.parser import settings as parser
from sitrep.simulator.treebank import simulate_treebank
from sitrep.summarizer.card import Card
from sitrep.summarizer.experiment import METHODS, METRICS
from sitrep.summarizer.problem import Summarization
from sitrep.summarizer.settings import METHOD_NAMES, PRESETS, SummarizerSettings
from sitrep.summarizer.summarizer import Summarizer
from sitrep.text.conllu import read_sentences
from sitrep.training.job import Job
from sitrep.training.systems import entry
from sitrep.writer.report import Report
from sitrep.writer.writer import Writer

ASIDES = ["Rain fell all day.", "Rain slowed the day.", "Lunch came late.", "The road was wet."]
PROBLEM = Summarization(MetricSettings(tokenizer="13a"))


def example(seed):
    random = Random(seed)
    count = random.randint(100, 999)
    text = " ".join([*random.sample(ASIDES, 3), f"Scouts counted {count} tanks at dusk."])
    return Example(Document(str(seed), text), (f"Scouts report {count} tanks.",))


TRAIN, DEV, TEST = (
    list(map(example, seeds)) for seeds in (range(40), range(40, 46), range(50, 56))
)


def fitted(folder, dev=DEV, job=None, **settings):
    system = entry("summarizer").system(SummarizerSettings(**settings))
    return system.fit(TRAIN, dev, {}, folder, job or Job())


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    folder = tmp_path_factory.mktemp("summarizer")
    neural = {"shape": {"width": 32, "layers": 1}, "schedule": {"steps": 80, "batch_size": 4}}
    return folder, fitted(folder, neural=neural)


def test_the_best_method_on_dev_serves_and_beats_the_baseline(trained):
    folder, outcome = trained
    card = Card.load(folder)
    assert card.dev_scores.keys() == set(METHOD_NAMES) - {"predicates"}
    assert card.knows_logs is False
    assert card.dev_scores[card.method] == max(card.dev_scores.values())
    assert outcome.notes[0].startswith(f"{card.method} serves")
    assert any("predicates needs a parser" in note for note in outcome.notes)
    model, inputs = (
        entry("summarizer").system(SummarizerSettings()).load(folder),
        [e.input for e in TEST],
    )
    ours, lead = (
        PROBLEM.gate_metric.formula(PROBLEM.count(TEST, predict(inputs))["rouge-su4"].sum(0))
        for predict in (model.predict, PROBLEM.baseline)
    )
    assert ours > lead + 30
    assert model.strangeness([Document("", "Submarines counted.")]) == {"unknown_tokens": 0.5}


def test_the_classifier_finds_what_the_references_took(trained):
    document = TEST[0].input
    assert "Rain" in Summarizer().summarize(document, sentences=1).text
    assert "Scouts" in Summarizer.load(trained[0]).summarize(document, method="supervised").text


def test_the_neural_model_rewords_and_copies_a_number_it_never_saw(trained):
    text = "Lunch came late. Scouts counted 48,213 tanks at dusk."
    summary = Summarizer.load(trained[0]).summarize(text, method="neural")
    assert (summary.text, summary.sentences[0].index) == ("Scouts report 48,213 tanks.", 1)


@pytest.mark.parametrize(
    ("said", "fault"), [("Scouts report 7 tanks.", "7"), ("Paju fell.", "paju")]
)
def test_the_checker_refuses_a_number_or_a_name_that_the_input_lacks(
    trained, monkeypatch, said, fault
):
    monkeypatch.setattr(Writer, "write", lambda self, tables: [self.check(said, tables[0])])
    summary = Summarizer.load(trained[0]).summarize(TEST[0].input, method="neural")
    assert summary.method == "importance"
    assert "checker refused" in summary.notes[0] and fault in summary.notes[0]


def test_a_long_input_is_condensed_for_the_neural_model_with_a_note(trained, monkeypatch):
    monkeypatch.setattr(Writer, "write", lambda self, tables: [Report("Scouts counted tanks.")])
    documents = [one.input for one in TRAIN]
    assert (
        "of 160 sentences"
        in Summarizer.load(trained[0]).summarize(documents, method="neural").notes[0]
    )


def test_with_no_dev_or_no_time_the_first_method_serves(tmp_path):
    methods = ("lexrank", "lead")
    assert "no dev" in fitted(tmp_path, dev=[], methods=methods).notes[0]
    outcome = fitted(tmp_path, job=Job(minutes=1e-9), methods=methods)
    assert (Card.load(tmp_path).method, outcome.ended_by) == ("lexrank", "time")


def test_the_paper_presets_lstm_trains_and_a_missing_checkpoint_spares_the_rest(tmp_path):
    small = {"shape": {"width": 32}, "schedule": {"steps": 2}}
    fitted(
        tmp_path / "a", [], **overlaid(PRESETS["paper"], {"methods": ["neural"], "neural": small})
    )
    assert Summarizer.load(tmp_path / "a").summarize(TEST[0].input).text
    missing = {"pretrained": str(tmp_path / "absent")}
    outcome = fitted(tmp_path / "b", methods=("neural", "lead"), neural=missing)
    assert outcome.notes[0].startswith("lead serves") and "not trained" in outcome.notes[1]


def test_a_lone_method_that_cannot_run_is_an_error(tmp_path):
    with pytest.raises(InputError, match="needs a parser"):
        fitted(tmp_path, methods=("predicates",))


def test_a_trained_parser_serves_predicates_from_the_summarizers_own_folder(tmp_path):
    from sitrep.parser.fit import fit

    (treebank,) = simulate_treebank(tmp_path, 150)
    trees = read_sentences(treebank.read_text(encoding="utf-8"))
    small = overlaid(parser.PRESETS["tiny"], {"schedule": {"steps": 150}})
    (tmp_path / "parser").mkdir()
    gold = [Example(tree.text, (tree.conllu(),)) for tree in trees]
    fit(gold, [], {}, tmp_path / "parser", parser.SETTINGS(**small), Job())
    system = entry("summarizer").system(SummarizerSettings(methods=("predicates",)))
    system.fit(TRAIN, [], {"parser": tmp_path / "parser"}, tmp_path / "model", Job())
    shutil.rmtree(tmp_path / "parser")
    reports = [f"{unit}대대는 전차를 관측함." for unit in (1, 3)]
    assert (
        Summarizer.load(tmp_path / "model").summarize(reports).text
        == "1대대와 3대대는 전차를 관측함."
    )


def test_a_folder_of_something_else_or_a_changed_one_is_refused(tmp_path):
    with pytest.raises(InputError, match="holds no summarizer"):
        Summarizer.load(tmp_path)
    fitted(tmp_path, methods=("lead",))
    seal(tmp_path, {})
    (tmp_path / "summarizer.json").write_text(json.dumps({"method": "lexrank"}))
    with pytest.raises(DamagedError):
        Summarizer.load(tmp_path)


def test_the_judge_scores_identical_korean_100_and_counts_invented_numbers():
    text = "1대대는 전차 12대를 관측함. 현재 이동 중임."
    problem, examples = Summarization(MetricSettings()), [Example(Document("", text), (text,))] * 2
    counts = problem.count(examples, [text, text.replace("12", "13")])
    assert {metric.formula(counts[metric.name][0]) for metric in problem.metrics} == {100}
    assert counts["value-precision"][1].tolist() == [1, 2]


def test_presets_and_the_experiment_are_whole():
    assert all(SummarizerSettings(**preset).methods for preset in PRESETS.values())
    assert {SummarizerSettings(**one.changes).methods[0] for one in METHODS.values()} == {
        *METHOD_NAMES
    }
    assert set(METRICS) <= {metric.name for metric in PROBLEM.metrics}
