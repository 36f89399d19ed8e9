import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PRINT = (
    "from sitrep.artifacts.fingerprint import *; print(code_fingerprint('sitrep.writer.answers'))"
)


@pytest.mark.parametrize(
    ("edited", "retrains"),
    [
        ("sitrep/text/particles.py", True),
        ("sitrep/training/batches.py", True),
        ("sitrep/facts/words/ko.toml", True),
        ("sitrep/briefing/labels.toml", False),
        ("README.md", False),
        ("sitrep/metrics/gate.py", False),
        ("sitrep/simulator/logs.py", False),
    ],
)
def test_only_code_and_data_that_the_writer_uses_change_its_fingerprint(tmp_path, edited, retrains):
    shutil.copytree(ROOT / "sitrep", tmp_path / "sitrep")
    before = subprocess.check_output([sys.executable, "-c", PRINT], cwd=tmp_path)
    with (tmp_path / edited).open("a") as file:
        file.write("\nEDITED = 1\n")
    after = subprocess.check_output([sys.executable, "-c", PRINT], cwd=tmp_path)
    assert (before != after) == retrains
