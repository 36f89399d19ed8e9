"""Analysts' tools embed old versions of DuckDB. `make old-duckdb` puts them beside ours."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from benchmarks.history import MANUAL, Fabricator, documented_queries
from tests.workspaces import Home
from warehouse.store.database import open_published

COUNT_ROWS = """
import json, sys
sys.path.insert(0, sys.argv[1])
import duckdb
offline = {"autoinstall_known_extensions": False, "autoload_known_extensions": False}
connection = duckdb.connect(sys.argv[2], read_only=True, config=offline)
counts = [len(connection.execute(query).fetchall()) for query in json.load(sys.stdin)]
print(json.dumps([duckdb.__version__, counts]))
"""


@pytest.fixture(scope="module")
def counted(first_night, tmp_path_factory):
    """For a fabricated database and a real one, the rows that our DuckDB gives for each query."""
    folder = tmp_path_factory.mktemp("old")
    real = Home(shutil.copytree(first_night.path, folder / "real")).workspace
    in_shell = re.findall(r'sitrep sql "(.*?)"', MANUAL.read_text("utf-8"), re.DOTALL)
    counted = {}
    for workspace in (Fabricator(folder / "fabricated").add_nights(9), real):
        with open_published(workspace) as connection:
            queries = [f"FROM {view}" for (view,) in connection.execute("SHOW TABLES").fetchall()]
            queries += [*documented_queries().values(), *in_shell]
            counted[workspace.database] = {
                query: len(connection.execute(query).fetchall()) for query in queries
            }
    return counted


@pytest.mark.parametrize("version", ["1.1", "1.4"])
def test_every_view_and_documented_query_gives_as_many_rows(version, counted):
    if not (folder := Path(sys.prefix, f"duckdb-{version}")).is_dir():
        pytest.skip("needs `make old-duckdb`")
    for database, wanted in counted.items():
        done = subprocess.run(
            [sys.executable, "-c", COUNT_ROWS, folder, database],
            input=json.dumps(list(wanted)), capture_output=True, text=True, check=False,
        )  # fmt: skip
        assert done.returncode == 0, done.stderr
        used, counts = json.loads(done.stdout)
        assert used.startswith(f"{version}.")
        assert dict(zip(wanted, counts, strict=True)) == wanted
