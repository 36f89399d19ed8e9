"""Report types whose wording is free start from a pretrained model."""

from dataclasses import replace
from random import Random
from shutil import rmtree

import pytest

from benchmarks.stand_ins import simulated_examples
from sitrep import Checker, Table, Writer
from sitrep.artifacts.downloads import PROSE
from sitrep.data.example import Example
from sitrep.facts.report import LOOSE_PROSE
from sitrep.metrics.settings import MetricSettings
from sitrep.training.job import Job
from sitrep.writer.card import Card
from sitrep.writer.encoding import TableEncoder
from sitrep.writer.fit import fit
from sitrep.writer.problem import TableToText
from sitrep.writer.prose import can_spell, of_loose_types
from sitrep.writer.prose_search import ProseSearch
from sitrep.writer.settings import WriterSettings
from sitrep.writer.style import study
from sitrep.writer.vetting import ENTAILMENT, Vetting, as_premise
from sitrep.writer.vocabulary import EOS, Vocabulary
from tests.checkpoints import entailment_model


def free(count):
    random, examples = Random(0), []
    for at in range(count):
        town = "".join(random.choices("bdklmnr", k=2)).title().replace("", "a")[1:]
        words = " ".join("".join(random.choices("aeilmnost", k=5)) for _ in range(4))
        table = Table.from_rows([{"town": town, "year": str(1900 + at)}], "note", str(at))
        examples.append(Example(table, (f"{town} was a {words} town in {1900 + at}.",)))
    return examples


def chosen(**prose):
    schedule = {"steps": 2, "checks": 1, "batch_size": 4, "accumulation": 1}
    return WriterSettings(
        prose={"pretrained": PROSE, "schedule": schedule} | prose,
        schedule=schedule,
        max_report_tokens=40,
        beam=1,
    )


def test_only_a_few_reports_in_free_wording_count_as_prose():
    studied = study(free(50), chosen())
    assert len(of_loose_types(studied, chosen()).reports) == 50
    assert of_loose_types(studied, chosen(most_reports=49)) is None
    assert of_loose_types(studied, chosen(pretrained="")) is None
    assert of_loose_types(study(simulated_examples(300), chosen()), chosen()) is None


def test_no_template_carries_one_tables_words_to_another(tmp_path):
    *known, new = free(51)
    fit(known, [], {}, tmp_path, WriterSettings(architecture="templates"), Job())
    (report,) = Writer.load(tmp_path).write([new.input])
    assert report.written_by == "read_out"
    problem = TableToText(MetricSettings())
    problem.adopt(tmp_path)
    assert not problem.count([new], ["It was a town in 1950."])["omissions"].any()


def test_nothing_in_a_models_loose_wording_is_shown_as_proved(tmp_path, monkeypatch):
    *known, new = free(51)
    fit(known, [], {}, tmp_path, WriterSettings(architecture="templates"), Job())
    writer = Writer.load(tmp_path)
    theirs = writer.check(f"{new.input.rows[0][0]} burnt down in 1950.", new.input)
    monkeypatch.setattr(writer, "_by_model", lambda _: [replace(theirs, written_by="model")])
    (report,) = writer.write([new.input])
    again = writer.checker.checked(report, writer.checker.sheet(new.input))
    assert report.text == theirs.text and LOOSE_PROSE in report.flags
    assert theirs.count("proved") and not report.count("proved") and not again.count("proved")


@pytest.mark.real_data
def test_an_english_model_is_not_given_korean_reports():
    assert can_spell(PROSE, study(free(5), chosen()))
    assert not can_spell(PROSE, study(simulated_examples(5), chosen()))


@pytest.mark.real_data
def test_prose_reads_new_fields_and_holds_the_model_that_vets_it(tmp_path):
    doubter = entailment_model(tmp_path / "doubter", (0.1, 0.8, 0.1))
    settings, tmp_path = chosen(entailment={"pretrained": str(doubter)}), tmp_path / "writer"
    outcome = fit(free(50), free(54)[50:], {}, tmp_path, settings, Job())
    rmtree(doubter)
    assert f"starts from {PROSE}" in outcome.notes[0]
    writer = Writer.load(tmp_path)
    table = Table.from_rows([{"village": "Norwick", "founded": "1887"}], "note")
    (report,) = writer.write([table])
    assert writer.card.encoder.encode(table).ids != writer.card.encoder.encode(free(1)[0].input).ids
    assert report.flags and not report.notes
    assert report.written_by == "read_out"
    assert (tmp_path / ENTAILMENT).is_dir()


@pytest.mark.parametrize(("odds", "flags"), [((0.8, 0.1, 0.1), 0), ((0.4, 0.5, 0.1), 1)])
def test_prose_passes_only_if_nothing_contradicts_it_and_the_table_bears_it_out(
    tmp_path, odds, flags
):
    texts = ["Norwick was built in 1900.", "Norwick was built in 1887."]
    vocabulary = Vocabulary({f" {word}": -1.0 for text in texts for word in text.split()})
    beams = [[*vocabulary.encode([f" {text}"]), EOS] for text in texts]
    card = Card(TableEncoder(vocabulary, {}, 64, reads_any_field=True), {}, 2, 1.0, 20)
    vet, checker = Vetting(entailment_model(tmp_path, odds)), Checker()
    search = ProseSearch(card, lambda *_: [beams], checker, vet)
    table = Table.from_rows([{"town": "Norwick", "built": "1887"}], "note")
    (report,) = search([checker.sheet(table)], [[EOS]])
    assert (report.text, len(report.flags)) == (texts[1 - flags], flags)


def test_a_premise_says_once_what_all_rows_share():
    rows = [
        {"town": "Norwick", "year": "1887", "note": ""},
        {"town": "Norwick", "year": "1900", "note": "fire"},
    ]
    assert (
        as_premise(Table.from_rows(rows, "note"))
        == "town: Norwick. year: 1887. year: 1900; note: fire."
    )
