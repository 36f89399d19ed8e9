import os
import shutil
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from cli.main import main
from sitrep.simulator.logs import simulate
from tests.workspaces import Home

# Tests run in two processes, and threads that wait for a busy core are slower than none.
os.environ.setdefault("OMP_NUM_THREADS", "1")

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--shared", type=Path, help="folder with the public data/ and logs/")


def pytest_collection_modifyitems(config, items):
    if config.getoption("--shared") is None:
        for item in items:
            if "real_data" in item.keywords:
                item.add_marker(pytest.mark.skip(reason="needs --shared FOLDER"))


@pytest.fixture(scope="session")
def shared(request):
    return request.config.getoption("--shared").resolve()


@pytest.fixture
def home(tmp_path):
    return Home.new(tmp_path / "작업 [1]'s")


@pytest.fixture(scope="session")
def first_night(tmp_path_factory):
    """A workspace after one real nightly run on a log with three exercises. Tests copy it."""
    home = Home.new(tmp_path_factory.mktemp("first night"))
    simulate(home.path / "inbox", reports=300, exercises=3)
    home.command("run")
    return home


@pytest.fixture
def trained(first_night, tmp_path):
    return Home(shutil.copytree(first_night.path, tmp_path / "moved"))


@pytest.fixture(scope="session")
def writer_folder(tmp_path_factory):
    """A tiny real writer, trained on synthetic tables."""
    from benchmarks.stand_ins import simulated_examples
    from sitrep.training.job import Job
    from sitrep.writer.fit import fit
    from sitrep.writer.settings import WriterSettings

    folder = tmp_path_factory.mktemp("writer")
    chosen = WriterSettings(
        max_source_tokens=260,
        shape={"width": 64, "layers": 1},
        schedule={"steps": 350, "batch_size": 16, "checks": 2},
    )
    examples = simulated_examples(900)
    fit(examples[::2], examples[1::20], folder, chosen, Job())
    return folder


@pytest.fixture
def cli(capsys, monkeypatch, tmp_path):
    """Runs a command in this process, and returns `(exit code, output, errors)`."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("SITREP_HOME", raising=False)

    def run(*arguments):
        capsys.readouterr()
        return (main(list(map(str, arguments))), *capsys.readouterr())

    return run
