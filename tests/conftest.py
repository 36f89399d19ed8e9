import os
import shutil
from contextlib import ExitStack
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from cli.main import main
from sitrep.simulator.logs import simulate
from tests import sharing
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


# What `make test-quick` leaves out. These start first, and in this order, so that no process
# is left alone with a long file at the end.
SLOW = (
    "flows/",
    "sitrep/writer/test_pretrained.py",
    "sitrep/writer/test_writing.py",
    "warehouse/test_splits.py",
    "warehouse/test_intake.py",
    "sitrep/editor/test_editing.py",
    "warehouse/test_analysts.py",
    "warehouse/test_briefings.py",
    "cli/test_serve.py",
    "sitrep/briefing/test_page.py",
    "sitrep/verifier/test_verifying.py",
    "warehouse/test_reports.py",
    "warehouse/test_history_page.py",
    "warehouse/test_corrections.py",
    "sitrep/parser/test_parsing.py",
    "sitrep/summarizer/test_training.py",
    "warehouse/test_stored_formats.py",
)


def pytest_addoption(parser):
    parser.addoption("--shared", type=Path, help="folder with the public data/ and logs/")


def pytest_configure(config):
    if not hasattr(config, "workerinput"):
        stack = ExitStack()
        stack.enter_context(sharing.opened())
        config.add_cleanup(stack.close)


@pytest.hookimpl(tryfirst=True)  # before -m reads the marks
def pytest_collection_modifyitems(config, items):
    items.sort(key=_turn)
    for item in items:
        if _turn(item) < len(SLOW) or {"first_night", "writer_folder"} & set(item.fixturenames):
            item.add_marker(pytest.mark.slow)
        if "real_data" in item.keywords and config.getoption("--shared") is None:
            item.add_marker(pytest.mark.skip(reason="needs --shared FOLDER"))


def _turn(item):
    name = item.nodeid.removeprefix("tests/")
    return next((turn for turn, slow in enumerate(SLOW) if name.startswith(slow)), len(SLOW))


@pytest.fixture(scope="session")
def shared(request):
    return request.config.getoption("--shared").resolve()


@pytest.fixture
def home(tmp_path):
    return Home.new(tmp_path / "작업 [1]'s")


@pytest.fixture(scope="session")
def first_night():
    """A workspace after one real nightly run on a log with three exercises. Tests copy it."""

    def fill(folder):
        home = Home.new(folder)
        simulate(home.path / "inbox", reports=300, exercises=3)
        home.command("run")

    return Home(sharing.once("first night", fill))


@pytest.fixture
def trained(first_night, tmp_path):
    return Home(shutil.copytree(first_night.path, tmp_path / "moved"))


@pytest.fixture(scope="session")
def writer_folder():
    """A tiny real writer, trained on synthetic tables. No template stands in for its network."""
    from benchmarks.stand_ins import simulated_examples
    from sitrep.training.job import Job
    from sitrep.writer.fit_network import fit_network
    from sitrep.writer.settings import WriterSettings

    chosen = WriterSettings(
        templates=False,
        max_source_tokens=260,
        shape={"width": 64, "layers": 1},
        schedule={"steps": 350, "batch_size": 16, "checks": 2},
    )

    def fill(folder):
        examples = simulated_examples(900)
        fit_network(examples[::2], examples[1::20], folder, chosen, Job())

    return sharing.once("writer", fill)


@pytest.fixture
def cli(capsys, monkeypatch, tmp_path):
    """Runs a command in this process, and returns `(exit code, output, errors)`."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("SITREP_HOME", raising=False)

    def run(*arguments):
        capsys.readouterr()
        return (main(list(map(str, arguments))), *capsys.readouterr())

    return run
