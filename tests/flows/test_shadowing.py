"""A module of the user's never takes the place of one of ours."""

import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PACKAGES = ("tasks", "schemas", "warehouse", "sitrep")


@pytest.fixture
def crowded(tmp_path):
    for name in PACKAGES:
        (tmp_path / f"{name}.py").write_text(f"raise SystemExit('the wrong {name}.py')\n")
    return tmp_path


def test_our_packages_win_even_when_the_users_folder_is_first_on_the_path(crowded):
    code = f"import flows, {', '.join(PACKAGES)}"
    subprocess.run([sys.executable, "-c", code], cwd=crowded, check=True)


def test_the_root_prefect_yaml_is_the_one_that_a_workspace_gets():
    assert (ROOT / "prefect.yaml").read_text() == (ROOT / "cli/templates/prefect.yaml").read_text()
