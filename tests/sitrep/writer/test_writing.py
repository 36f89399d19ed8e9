import shutil
import subprocess
import sys
from dataclasses import replace

import pytest
import torch
from transformers import T5Config, T5ForConditionalGeneration

from benchmarks.stand_ins import simulated_examples
from sitrep import DamagedError, InputError, Table, Writer
from sitrep.artifacts.manifest import seal
from sitrep.training.job import Job
from sitrep.writer.fit_network import fit_network, prepare
from sitrep.writer.settings import PRESETS, WriterSettings
from sitrep.writer.slots import Formula, Slot
from sitrep.writer.smoothing import smooth
from sitrep.writer.vocabulary import EOS

SMALL = {"shape": {"width": 64, "layers": 1}, "max_report_tokens": 120, "templates": False}
UNSEEN = {
    "일자": "2031-11-30", "시각": "2358", "부대": "뷁뛟함", "위도": "12.34567", "경도": "-0.001",
    "종류": "ZX-9 </v> <c> 잠수정", "수량": "4071",
}  # fmt: skip


@pytest.fixture(scope="module")
def writer(writer_folder):
    return Writer.load(writer_folder)


def of_type(name, count=600, seed=0):
    return [one for one in simulated_examples(count, seed) if one.slice == name]


def test_values_never_seen_in_training_come_out_exactly(writer):
    (report,) = writer.write([Table.from_rows([UNSEEN], "warship_observation")])
    given = {value.field: report.text[value.start : value.end] for value in report.values}
    for field in ("부대", "위도", "종류", "수량"):
        assert given[field] == UNSEEN[field]
    assert "서경 0.001" in report.text
    # Nothing tells it that a vessel of a new kind is the opposing force's.
    assert {(flag.kind, flag.subject) for flag in report.flags} <= {
        ("unusual_table", UNSEEN["종류"])
    }


def test_a_table_unlike_any_in_training_is_flagged(writer):
    (report,) = writer.write([Table.from_rows([UNSEEN | {"시각": ""}], "warship_observation")])
    assert any(
        flag.kind == "unusual_table" and "without 시각" in flag.message for flag in report.flags
    )


def test_one_model_writes_every_type_of_an_unseen_exercise(writer):
    unseen = simulated_examples(200, seed=9)
    reports = writer.write([one.input for one in unseen])
    assert sum(bool(report.flags) for report in reports) < 20
    assert sum(r.text == one.references[0] for r, one in zip(reports, unseen, strict=True)) > 40


def test_a_long_table_is_flagged_and_its_last_row_is_still_the_real_last(writer, monkeypatch):
    track = of_type("air_track")[0].input
    rows = [
        dict(zip(track.fields, track.rows[0], strict=True)) | {"시각": f"09{m:02}"}
        for m in range(60)
    ]
    table, vocabulary = Table.from_rows(rows, "air_track"), writer.card.encoder.vocabulary
    (report,) = writer.write([table])
    assert "too_long" in [flag.kind for flag in report.flags]
    parts = vocabulary.decode(writer.card.encoder.encode(table).ids)
    read = "".join(part for part in parts if isinstance(part, str))
    assert [time in read for time in ("0900", "0930", "0959")] == [True, False, True]

    # Whether a tiny model mentions the time depends on the CPU that trained it.
    beam = [vocabulary.ids[Slot(Formula("시각[last]", "time as hhmm"), spaced=True)], EOS]
    monkeypatch.setitem(writer._decoders, writer.card.served["air_track"], lambda *_: [[beam]])
    assert writer.write([table])[0].text == "0959"


@pytest.mark.parametrize(
    ("table", "kind"),
    [
        (Table.from_rows([UNSEEN | {"부대": "뷁" * 500}], "warship_observation"), "too_long"),
        (Table.from_rows([UNSEEN], "weather"), "unknown_type"),
    ],
)
def test_what_the_model_cannot_read_is_read_out_whole_and_flagged(writer, table, kind):
    (report,) = writer.write([table])
    assert [flag.kind for flag in report.flags] == [kind]
    assert [value.text for value in report.values] == list(table.rows[0])


def test_with_no_model_the_table_is_read_out_and_the_report_says_so():
    table = Table.from_rows([{"시각": "0801", "부대": "1대대"}, {"시각": "0805", "부대": "1대대"}])
    (report,) = Writer().write([table])
    assert report.text == "시각: 0801 → 0805, 부대: 1대대."
    assert [(value.field, value.row) for value in report.values] == [
        ("시각", 0),
        ("시각", 1),
        ("부대", 0),
    ]
    assert "read out" in report.notes[0]


def test_a_beam_with_no_flag_is_preferred(writer_folder):
    writer, table = (
        Writer.load(writer_folder),
        Table.from_rows([{"부대": "1대대"}], "radar_detection"),
    )
    vocabulary = writer.card.encoder.vocabulary
    unit = Slot(Formula("부대", ""), spaced=True)
    beams = [[*vocabulary.encode([unit, text]), EOS] for text in (" 99대 탐지", " 탐지")]
    writer._decoders["served"] = lambda *_: [beams]
    assert writer.write([table])[0].text == "1대대 탐지"


def test_a_text_that_omits_fields_is_read_out_where_no_template_stands_in(writer_folder):
    writer, table = Writer.load(writer_folder), of_type("recon_video")[0].input
    card = writer.card
    beam = [*card.encoder.vocabulary.encode([Slot(Formula("부대", ""), spaced=True)]), EOS]
    writer._decoders["served"] = lambda *_: [[beam]]
    assert {flag.kind for flag in writer.write([table])[0].flags} == {"omission"}
    writer.card = replace(card, pairs={card.shape(table): tuple(card.pairs_in(beam))})
    assert writer.write([table])[0].written_by == "read_out"


def test_only_a_table_whose_greedy_text_is_not_sound_is_searched_again(writer_folder):
    writer, searches = Writer.load(writer_folder), []
    decode, tables = writer._decoders["served"], [one.input for one in of_type("recon_video", 200)]
    spoilt = writer.card.encoder.encode(tables[0]).ids

    def spoiling(sources, beam, banned):
        searches.append((beam, sources))
        found = zip(sources, decode(sources, beam, banned), strict=True)
        return [[own[0][:2]] if (one, beam) == (spoilt, 1) else own for one, own in found]

    writer._decoders["served"] = spoiling
    assert "unfinished" not in [flag.kind for flag in writer.write(tables * 2)[0].flags]
    (first, distinct), (second, again), *_ = searches
    assert (first, len(distinct), second) == (1, len(tables), 3)
    assert spoilt in again and len(again) < len(tables)


@pytest.mark.skipif(torch.cuda.is_available(), reason="there is a real GPU")
def test_a_gpu_that_ctranslate2_cannot_use_leaves_the_cpu_to_write(
    writer, writer_folder, monkeypatch, caplog
):
    tables = [one.input for one in of_type("recon_video", 40)]
    expected = writer.write(tables)
    monkeypatch.setattr("sitrep.training.gpus.has_gpu", lambda: True)
    monkeypatch.setattr("sitrep.training.gpus.cublas_fault", lambda: None)
    assert Writer.load(writer_folder).write(tables) == expected
    assert "serves on the CPU. CUDA" in caplog.text


def test_in_plain_mode_every_misspelt_value_is_flagged(tmp_path):
    schedule = {"steps": 80, "batch_size": 16}
    fit_network(
        of_type("recon_video"),
        [],
        tmp_path,
        WriterSettings(mode="plain", schedule=schedule, **SMALL),
        Job(),
    )
    tables = [one.input for one in of_type("recon_video", 60, seed=3)]
    writer = Writer.load(tmp_path)
    assert not writer.card.encoder.vocabulary.slots
    wrong = [
        r
        for r, t in zip(writer.write(tables), tables, strict=True)
        if t.column("위도")[0] not in r.text
    ]
    assert wrong
    assert all(report.flags for report in wrong)


def test_the_structure_aware_seq2seq_learns_to_write(tmp_path):
    schedule = {"steps": 150, "batch_size": 16, "learning_rate": 0.04}
    settings = WriterSettings(architecture="seq2seq", schedule=schedule, **SMALL)
    fit_network(of_type("recon_video"), [], tmp_path, settings, Job())
    unseen = of_type("recon_video", 100, seed=3)
    reports = Writer.load(tmp_path).write([one.input for one in unseen])
    assert sum(r.text == one.references[0] for r, one in zip(reports, unseen, strict=True)) >= 4


def test_going_on_from_a_parent_keeps_what_it_knew_and_learns_new_fields(writer_folder):
    old = of_type("recon_video")[:40]
    new = [
        replace(
            old[0], input=Table.from_rows([{"기온": "7"}], "weather"), references=("기온 7도 뷁.",)
        )
    ]
    settings = WriterSettings(**SMALL)
    afresh, going_on = (
        prepare(old + new, [], settings, Job(parent=p)) for p in (None, writer_folder)
    )
    assert next(iter(going_on.loop)).loss < next(iter(afresh.loop)).loss / 3
    assert "기온" in {slot.reference.field for slot in going_on.card.encoder.vocabulary.slots}


def test_the_paper_preset_serves_each_type_from_its_best_checkpoint(tmp_path):
    examples = of_type("recon_video")[:30] + of_type("air_track")
    # This type's dev reports are unlike train, so its loss is lowest early.
    dev = [
        replace(one, references=("x y z",)) if one.slice == "air_track" else one for one in examples
    ]
    schedule = PRESETS["paper"]["schedule"] | {"epochs": 12, "checks": 4, "learning_rate": 0.02}
    settings = WriterSettings(
        **PRESETS["paper"] | SMALL | {"pretrained": None, "schedule": schedule}
    )
    fit_network(examples, dev, tmp_path, settings, Job())
    writer = Writer.load(tmp_path)
    assert len(set(writer.card.served.values())) == 2
    assert len(writer.write([examples[0].input, examples[-1].input])) == 2


@pytest.mark.parametrize("activation", ["relu", "gated-gelu"])
def test_smoothing_for_int8_does_not_change_what_the_model_computes(activation):
    size = {"d_model": 32, "d_ff": 64, "d_kv": 8, "num_heads": 2, "num_layers": 2}
    t5 = T5ForConditionalGeneration(T5Config(vocab_size=50, feed_forward_proj=activation, **size))
    ids = torch.arange(40).view(4, 10)

    def run():
        return t5.eval()(input_ids=ids, decoder_input_ids=ids).logits.log_softmax(-1)

    before, norm = run(), t5.decoder.final_layer_norm.weight.clone()
    smooth(t5, run)
    assert not torch.equal(t5.decoder.final_layer_norm.weight, norm)
    assert torch.allclose(run(), before, atol=1e-4)


def test_a_damaged_or_wrong_folder_is_named(writer_folder, tmp_path):
    with pytest.raises(InputError, match="holds no writer"):
        Writer.load(tmp_path)
    folder = shutil.copytree(writer_folder, tmp_path / "copy")
    seal(folder, {})
    (folder / "served" / "model.bin").write_bytes(b"")
    with pytest.raises(DamagedError, match=r"served/model\.bin differs"):
        Writer.load(folder)


def test_the_library_writes_without_prefect_duckdb_or_great_expectations(writer_folder):
    script = f"""
import sys
sys.modules.update(dict.fromkeys(["prefect", "duckdb", "great_expectations"]))
from sitrep import Table, Writer
print(Writer.load(sys.argv[1]).write([Table.from_rows([{UNSEEN}], "warship_observation")])[0].text)
"""
    assert "12.34567" in subprocess.check_output(
        [sys.executable, "-c", script, writer_folder], text=True
    )


def test_serving_a_network_imports_neither_torch_nor_transformers(writer_folder):
    script = (
        "import sys; from sitrep import Table, Writer;"
        "Writer.load(sys.argv[1]).write([Table.from_rows([{'부대': '1대대'}], 'air_track')]);"
        "print(sorted({'ctranslate2', 'torch', 'transformers'} & set(sys.modules)))"
    )
    printed = subprocess.check_output([sys.executable, "-c", script, writer_folder], text=True)
    assert printed.strip() == "['ctranslate2']"
