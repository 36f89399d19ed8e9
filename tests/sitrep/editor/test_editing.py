"""Training and editing, with small real models on synthetic pairs."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.editor_data import pair, simulated, wikisplit
from benchmarks.editor_runs import judge
from sitrep.artifacts.manifest import seal
from sitrep.data.edit_requests import TASKS
from sitrep.editor.editor import TOO_LONG, Editor
from sitrep.editor.settings import PRESETS, EditorSettings
from sitrep.interface.errors import DamagedError, InputError
from sitrep.interface.options import overlaid
from sitrep.simulator.edits import simulate_edits
from sitrep.simulator.schedule import play
from sitrep.text.analyser import KiwiAnalyser
from sitrep.training.job import Job
from sitrep.training.systems import entry

REPORT = "3대대는 0730에 북위 37.111, 동경 127.222에서 대항군 전차 12대를 관측함."


def reports(seed, count):
    return [entry.report for log in play(seed, count, 10) for entry in log]


def corrections(old, new, count):
    drafts = [report for report in reports(1, 200) if old in report][:count]
    return [pair(draft, draft.replace(old, new), "correction") for draft in drafts]


def train(folder, pairs, steps, job=None, upstream=None, dev=(), **changes):
    chosen = overlaid(PRESETS["tiny"], {"schedule": {"steps": steps}} | changes)
    system = entry("editor").system(EditorSettings(**chosen))
    folder.mkdir(exist_ok=True)
    outcome = system.fit(pairs, dev, upstream or {}, folder, job or Job())
    return system.load(folder), outcome


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """It has all four tasks, and a new correction that most of its pairs leave undone."""
    folder = tmp_path_factory.mktemp("editor")
    train(folder, simulated(500) + corrections("관측함", "식별함", 25), 300, dev=simulated(30, 2))
    return folder


@pytest.fixture(scope="module")
def editor(folder):
    return Editor.load(folder)


def test_each_task_beats_copying(folder):
    model = entry("editor").system(EditorSettings()).load(folder)
    for task in TASKS:
        pairs = [one for one in simulated(120, 1) if one.slice == task]
        ours = judge(pairs, model.predict([one.input for one in pairs]), "whitespace")
        copy = judge(pairs, [one.input.text for one in pairs], "whitespace")
        assert ours["sari"] > copy["sari"] + 10 and ours["values-kept"] == 100, task


def test_a_repeated_correction_is_applied_to_new_reports_and_nothing_else_changes(editor):
    results = editor.edit(reports(2, 100))
    assert sum("관측함" in one.source for one in results) > 10
    assert sum(one.text == one.source.replace("관측함", "식별함") for one in results) >= 97


def test_a_long_text_is_edited_throughout_and_keeps_its_layout(editor):
    source = "  " + "\n\n".join([REPORT] * 40) + "\t"
    (result,) = editor.edit([source])
    assert result.text == source.replace("관측함", "식별함")
    assert {(source[e.start : e.end], e.replacement) for e in result.edits} == {
        ("관측함", "식별함")
    }


def test_a_sentence_that_is_too_long_stays_with_a_note(editor):
    long = "가 나 " * 300 + "관측함."
    (result,) = editor.edit([f"{long} {REPORT}"])
    assert result.text == f"{long} {REPORT.replace('관측함', '식별함')}"
    assert result.notes == (TOO_LONG,)


@settings(max_examples=25)
@given(st.lists(st.text(st.characters(max_codepoint=0xDFFF, categories=None)), max_size=3))
def test_unfamiliar_text_is_not_corrected(editor, texts):
    assert [one.text for one in editor.edit(texts)] == texts


def test_a_word_that_train_never_drops_is_not_dropped(editor):
    texts = [
        "05시 20분 느티골에서 의무대가 환자 아홉 명을 후송하였으며, 실종 1명·포로 2명 발생.",
        "북위 36도 10분, 동경 126도 05분에서 예인선을 발견하였음.",
    ]
    for task in TASKS:
        first, second = (one.text for one in editor.edit(texts, task))
        assert all(word in first for word in ("느티골에서", "환자 아홉", "실종 1명", "포로 2명"))
        assert "예인선을 발견" in second


def test_a_correction_alone_is_learned_and_other_tasks_say_that_they_were_not(tmp_path):
    model, _ = train(tmp_path, corrections("대항군", "적", 30), 60)
    assert model.editor.edit([REPORT])[0].text == REPORT.replace("대항군", "적")
    (result,) = model.editor.edit([REPORT], "fusion")
    assert result.text == REPORT and "has learned no fusion" in result.notes[0]


def test_an_editor_of_other_text_corrects_in_rounds_and_leaves_reports_alone(tmp_path):
    steps = [("먹었슴", "먹었음"), ("먹었음", "먹었다")]
    foods = ["밥을", "빵을", "사과를", "국수를"]
    pairs = [pair(f"{x} {a}.", f"{x} {b}.", "correction") for x in foods for a, b in steps]
    model, _ = train(tmp_path, pairs + pairs[1::2] * 3, 80, rounds=3)
    assert model.editor.edit(["빵을 먹었슴."])[0].text == "빵을 먹었다."
    assert not any(one.edits for one in model.editor.edit(reports(2, 60)))


@pytest.mark.parametrize("decoder", ["feedforward", "autoregressive"])
def test_a_sentence_that_could_be_split_in_three_places_is_split_in_one(tmp_path, decoder):
    clauses = ["Ann ran", "Bob sat", "Cy ate", "Di slept"]
    source = " and ".join(clauses) + "."
    targets = [f"{' and '.join(clauses[:at])}. {' and '.join(clauses[at:])}." for at in (1, 2, 3)]
    pairs = [pair(source, target, "splitting") for target in targets] * 5
    model, _ = train(tmp_path, pairs, 60, decoder=decoder)
    assert model.editor.edit([source], "splitting")[0].text in targets


def test_a_model_learns_to_swap(tmp_path):
    names = ["Ann", "Bob", "Cy", "Di"]
    pairs = [
        pair(f"{a} won the race. Then {b} left.", f"{b} left after {a} won the race.", "fusion")
        for a in names
        for b in names
    ]
    model, _ = train(tmp_path, pairs[1:], 60)
    assert model.predict([pairs[0].input]) == list(pairs[0].references)


def test_unconvertible_pairs_are_counted_and_coverage_is_recorded(tmp_path):
    pairs = [*corrections("대항군", "적", 6), pair("가 나", "가 다", "correction")]
    model, outcome = train(tmp_path, pairs, 1, partial_pairs=False)
    assert model.editor.card.pairs == {"converted": 6, "unconverted": 1}
    assert model.editor.card.coverage["frequency"] == {0: 0, 1: 6 / 7}
    assert "1 pairs need a phrase outside the vocabulary, and are left out" in outcome.notes


def test_a_resumed_training_gives_the_same_model(tmp_path):
    def stop(progress):
        if progress.step == 3:
            raise KeyboardInterrupt

    pairs, checkpoint = corrections("대항군", "적", 20), tmp_path / "checkpoint"
    schedule = {"steps": 6, "checkpoint_seconds": 0, "optimizer": "adamw", "learning_rate": 1e-4}
    train(tmp_path / "whole", pairs, 6, schedule=schedule)
    with pytest.raises(KeyboardInterrupt):
        train(tmp_path, pairs, 6, Job(checkpoint=checkpoint, on_progress=stop), schedule=schedule)
    _, outcome = train(tmp_path / "parts", pairs, 6, Job(checkpoint=checkpoint), schedule=schedule)
    whole, parts = ((tmp_path / n / "decoder.safetensors").read_bytes() for n in ("whole", "parts"))
    assert outcome.resumed_at and whole == parts


def test_training_goes_on_from_the_parents_weights_though_its_tags_have_moved(folder, tmp_path):
    pairs, test = simulated(200, 3), simulated(60, 1)
    child, _ = train(tmp_path, pairs, 1, Job(parent=folder))
    afresh, _ = train(tmp_path / "afresh", pairs, 1)
    ours, theirs = (
        judge(test, one.predict([pair.input for pair in test]), "whitespace")["sari"]
        for one in (child, afresh)
    )
    assert ours > theirs + 15
    old, new = ((one / "encoder" / "tokenizer.json").read_bytes() for one in (folder, tmp_path))
    assert old == new


@pytest.mark.parametrize("analyser", ["parser", "kiwi"])
def test_the_released_parser_travels_with_the_editor_unless_declined(
    tmp_path, monkeypatch, analyser
):
    (parser := tmp_path / "released").mkdir()
    (parser / "parser.json").write_text("{}")
    loaded = []
    for module in ("fit", "editor"):
        monkeypatch.setattr(
            f"sitrep.editor.{module}.load_analyser", lambda p: loaded.append(p) or KiwiAnalyser()
        )
    folder, pairs = tmp_path / "editor", corrections("대항군", "적", 4)
    model, _ = train(folder, pairs, 1, upstream={"parser": parser}, analyser=analyser)
    model.editor.edit([REPORT])
    assert loaded == ([parser, folder / "parser"] if analyser == "parser" else [None, None])


def test_mistakes_are_named(editor, tmp_path):
    with pytest.raises(InputError, match="holds no editor"):
        Editor.load(tmp_path)
    with pytest.raises(InputError, match="no task named merge"):
        editor.edit([REPORT], "merge")
    with pytest.raises(InputError, match="Text 2 has 100,001 characters"):
        editor.edit(["", "가" * 100_001])
    with pytest.raises(InputError, match="No pair is left"):
        train(tmp_path, [pair("가", " ", "correction")], 1)
    train(tmp_path, corrections("대항군", "적", 4), 1)
    seal(tmp_path, {})
    (tmp_path / "decoder.safetensors").write_bytes(b"")
    with pytest.raises(DamagedError):
        Editor.load(tmp_path)


def test_the_command_shows_a_diff_or_records(folder, cli, tmp_path):
    (path := tmp_path / "texts.txt").write_text(f"{REPORT}\n\n[bold] \x1b[2J\n", "cp949")
    code, out, errors = cli("edit", path, "--model", folder)
    marked = REPORT.replace("관측함", "[-관측함-]{+식별함+}")
    assert (code, out) == (0, f"{marked}\n\n[bold] \\x1b[2J\n")
    assert "1 of 3 lines changed" in errors
    record = json.loads(cli("edit", path, "--model", folder, "--format", "jsonl")[1].split("\n")[0])
    start = REPORT.index("관측함")
    assert record["source"] == REPORT and record["text"] == REPORT.replace("관측함", "식별함")
    assert record["edits"] == [{"start": start, "end": start + 3, "replacement": "식별함"}]
    assert "0 of 3" in cli("edit", path, "--model", folder, "--min-confidence", "1")[2]


def test_the_command_takes_pronouns_and_names_mistakes(folder, cli, tmp_path):
    (path := tmp_path / "texts.txt").write_text("수색팀이 이동함. 수색팀은 대기함.", "utf-8")
    out = cli("edit", path, "--model", folder, "--pronoun", "수색팀=해당 부대")[1]
    assert out == "수색팀이 이동함. [-수색팀은-]{+해당 부대는+} 대기함.\n"
    for options, cause in [((), "No editor has been released"), (("--pronoun", "x"), "NAME=")]:
        code, _, errors = cli("edit", path, *options)
        assert code and cause in errors


def test_metrics_count_edits_and_unchanged_texts():
    pairs = [pair("a b c d e", "a X c Y e", "correction"), pair("f g", "f g", "correction")]
    scores = judge(pairs, ["a X c d e", "f g"], "whitespace")
    assert (scores["exact"], scores["unchanged"], scores["f0.5"]) == (50, 50, 83.333)


def test_simulated_pairs_repeat_by_seed_and_cover_every_task(tmp_path):
    first, again = (simulate_edits(tmp_path / name, 60)[0].read_bytes() for name in "ab")
    pairs = simulated(60)
    assert first == again and len(pairs) == 60 and {one.slice for one in pairs} == set(TASKS)
    assert any(one.slice == "correction" and (one.input.text,) == one.references for one in pairs)


@pytest.mark.real_data
def test_copying_wikisplit_scores_the_published_sari(shared):
    pairs = wikisplit(shared, "validation")
    scores = judge(pairs, [one.input.text for one in pairs], "whitespace")
    parts = [scores[name] for name in ("sari", "sari-keep", "sari-add", "sari-delete")]
    assert parts == [34.182, 89.952, 5.64, 6.955]
