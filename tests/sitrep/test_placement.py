"""Every system trains and serves on a stand-in for a GPU. `make gpu-check` uses a real one."""

import pytest
import torch

from benchmarks.gpu_cases import CASES, Cases
from sitrep.training.job import Job
from tests.stand_in_device import DEVICE, stand_in_device

pytestmark = [
    pytest.mark.skipif(torch.cuda.is_available(), reason="there is a real GPU"),
    pytest.mark.filterwarnings("ignore:.*CUDA is not available"),
]
BY_CTRANSLATE2 = ("writer", "summarizer")


def test_the_stand_in_refuses_what_a_gpu_refuses():
    with stand_in_device():
        there, here = torch.ones(2, device=DEVICE), torch.ones(2)
        assert ((there * 2).device, there.cpu().device.type) == (DEVICE, "cpu")
        with pytest.raises(RuntimeError, match="on the device and on the CPU"):
            there + here
        with pytest.raises(TypeError):
            here.to(DEVICE).numpy()


@pytest.mark.parametrize("name", CASES)
def test_a_system_trains_and_serves_on_the_device(name, tmp_path):
    case = CASES[name](Cases(tmp_path, small=True))
    inputs = [one.input for one in case.examples[:3]]
    with stand_in_device() as device:
        assert case.fit(tmp_path, Job(checkpoint=tmp_path / "at.safetensors")).steps
        assert device.layers["cuda"] > device.layers["cpu"]
        device.layers.clear()
        answers = case.load(tmp_path).predict(inputs)
        assert set(device.layers) == (set() if name in BY_CTRANSLATE2 else {"cuda"})
    assert len(answers) == len(inputs)
