"""Run with `pytest --noconftest` on a host that has only the library's dependencies."""

from itertools import islice

import pytest
import torch

from benchmarks.gpu_cases import Cases
from sitrep import Writer
from sitrep.training.job import Job
from sitrep.writer.fit_network import prepare

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA GPU")


@pytest.fixture(scope="module")
def case(tmp_path_factory):
    return Cases(tmp_path_factory.mktemp("checkpoint"), small=False).writer()


def test_a_model_is_trained_and_served_on_the_gpu(case, tmp_path):
    steps = []
    case.fit(tmp_path, Job(on_progress=steps.append))
    assert torch.cuda.max_memory_allocated() > 1e9
    assert steps[-1].loss < steps[0].loss / 2
    writer = Writer.load(tmp_path / "model")
    assert writer.write([case.examples[0].input])[0].text
    assert writer._decoders["served"]._translator.device == "cuda"


def test_the_batch_is_split_when_the_device_runs_out_of_memory(case, caplog):
    loop = prepare(case.examples, [], case.system.settings, Job()).loop
    torch.cuda.empty_cache()
    torch.cuda.set_per_process_memory_fraction(6e9 / torch.cuda.mem_get_info()[1])
    try:
        assert len(list(islice(loop, 4))) == 4
    finally:
        torch.cuda.set_per_process_memory_fraction(1.0)
    assert "Out of memory" in caplog.text
