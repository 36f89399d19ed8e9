"""Run with `pytest --noconftest` on a host that has only the library's dependencies."""

from itertools import islice

import pytest
import torch

from benchmarks.stand_ins import KE_T5_BASE, random_checkpoint, simulated_examples
from sitrep import Writer
from sitrep.training.job import Job
from sitrep.writer.fit_network import fit_network, prepare
from sitrep.writer.settings import PRESETS, WriterSettings

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA GPU")


@pytest.fixture(scope="module")
def settings(tmp_path_factory):
    """The gpu preset on random weights of KE-T5-base's size, with a vocabulary made here."""
    import sentencepiece

    folder = tmp_path_factory.mktemp("checkpoint")
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=(one.references[0] for one in simulated_examples(500)),
        model_prefix=str(folder / "made"),
        vocab_size=500,
        hard_vocab_limit=False,
        pad_id=0,
        eos_id=1,
        unk_id=2,
        bos_id=-1,
        minloglevel=2,
    )
    random_checkpoint(folder, folder / "made.model", **KE_T5_BASE)
    schedule = PRESETS["gpu"]["schedule"] | {"steps": 30, "checks": 2, "warmup_steps": 5}
    return WriterSettings(**PRESETS["gpu"] | {"pretrained": str(folder), "schedule": schedule})


def test_a_model_trained_on_the_gpu_is_served_on_the_cpu(settings, tmp_path):
    examples, steps = simulated_examples(500), []
    fit_network(examples, examples[::20], tmp_path, settings, Job(on_progress=steps.append))
    assert torch.cuda.max_memory_allocated() > 1e9
    assert steps[-1].loss < steps[0].loss / 2
    assert Writer.load(tmp_path).write([examples[0].input])[0].text


def test_the_batch_is_split_when_the_device_runs_out_of_memory(settings, caplog):
    loop = prepare(simulated_examples(500), [], settings, Job()).loop
    torch.cuda.empty_cache()
    torch.cuda.set_per_process_memory_fraction(6e9 / torch.cuda.mem_get_info()[1])
    try:
        assert len(list(islice(loop, 4))) == 4
    finally:
        torch.cuda.set_per_process_memory_fraction(1.0)
    assert "Out of memory" in caplog.text
