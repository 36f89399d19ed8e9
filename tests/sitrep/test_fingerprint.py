import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PRINT = """
import json
from sitrep.training.systems import SYSTEMS
print(json.dumps({name: one.code("fit", "answers") for name, one in SYSTEMS.items()}))
"""


def fingerprints(folder):
    return json.loads(subprocess.check_output([sys.executable, "-c", PRINT], cwd=folder))


@pytest.fixture(scope="module")
def before():
    return fingerprints(ROOT)


def retrained(before, folder, *edited):
    shutil.copytree(ROOT / "sitrep", folder / "sitrep", ignore=shutil.ignore_patterns("*.pyc"))
    for name in edited:
        assert (folder / name).exists()
        with (folder / name).open("a") as file:
            file.write("\nEDITED = 1\n")
    return {name for name, after in fingerprints(folder).items() if after != before[name]}


@pytest.mark.parametrize(
    "edited",
    ["sitrep/text/particles.py", "sitrep/training/batches.py", "sitrep/facts/words/ko.toml"],
)
def test_code_and_data_that_the_writer_uses_change_its_fingerprint(before, tmp_path, edited):
    assert "writer" in retrained(before, tmp_path, edited)


def test_editing_the_readers_the_gate_the_page_or_the_simulator_retrains_nothing(before, tmp_path):
    edited = [
        "sitrep/reading/formats/delimited.py",
        "sitrep/reading/formats/csv_block.py",
        "sitrep/reading/reader.py",
        "sitrep/briefing/labels.toml",
        "sitrep/metrics/gate.py",
        "sitrep/simulator/logs.py",
    ]
    assert not retrained(before, tmp_path, *edited)
