"""Small workspaces and the commands over them, for tests."""

import csv
import gzip
import io
import json
import os
import subprocess
import sys
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from zipfile import ZipFile

import pyarrow.parquet as pq

from cli.main import main
from cli.workspaces import create
from schemas.records import RECORDS
from sitrep.reading.assembly import TableKey
from tests.sharing import on_shared_server, prefect_address
from warehouse.datasets.admission import settle
from warehouse.datasets.snapshots import take_snapshot
from warehouse.intake.arrivals import inbox_offers
from warehouse.intake.ingestion import Intake
from warehouse.intake.tables import Located, load_tables
from warehouse.store.catalogue import Catalogue
from warehouse.store.database import open_published, publish
from warehouse.store.engine import rows
from warehouse.store.records import Records
from warehouse.store.workspace import Workspace

QUICK = """
preset = "tiny"
[ingest]
settle_seconds = 0
[metrics]
tokenizer = "whitespace"
[writer]
{writer}
max_report_tokens = 80
shape = {{ width = 64, layers = 1 }}
schedule = {{ steps = {steps}, batch_size = 16, checks = 2, checkpoint_seconds = 0.2 }}
"""
HEADER = ["exercise_id", "report_id", "report_type", "부대", "수량", "report"]


class Home:
    """A workspace, driven without Prefect except by its commands."""

    def __init__(self, path: Path):
        self.path = path

    @classmethod
    def new(cls, path, settings=""):
        create(Workspace(path), "tiny")
        return cls(path).configure(settings)

    def configure(self, settings="", steps=120, systems=("writer",), writer=""):
        settings += "" if "[training]" in settings else "\n[training]"
        trained = f"[training]\nsystems = {json.dumps(systems)}"
        text = QUICK.format(steps=steps, writer=writer) + settings.replace("[training]", trained)
        (self.path / "sitrep.toml").write_text(text, encoding="utf-8")
        return self

    @property
    def workspace(self):
        return Workspace.open(self.path)

    @property
    def records(self):
        return Records(self.workspace)

    def put(self, name, lines, header=HEADER):
        path = self.path / "inbox" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([header, *lines])
        return path

    def ingest(self):
        receipts = list(Intake(self.records)(inbox_offers(self.workspace)))
        self.splitting = settle(self.records)
        return {Path(receipt.file).name: receipt for receipt in receipts}

    def sql(self, query):
        publish(self.workspace)
        with open_published(self.workspace) as connection:
            return [tuple(row.values()) for row in rows(connection, query)]

    def tables(self):
        catalogue = Catalogue(self.records)
        files = [version.file_id for version in catalogue.live("logs")]
        keys = self.sql("SELECT source, exercise_id, example_id FROM splits")
        return load_tables(self.workspace, catalogue, [Located(TableKey(*k), files) for k in keys])

    def snapshot(self, system="writer"):
        return take_snapshot(self.workspace, system)[0]

    def references(self):
        held = self.snapshot().held("train", "dev", "gate", "audit")
        examples = (one.example for one in held)
        return {(one.input.exercise_id, one.example_id): one.references for one in examples}

    def command(self, *arguments, code=0):
        """Runs in this process, on the shared Prefect server. Returns `(output, errors)`."""
        out, err = io.StringIO(), io.StringIO()
        with on_shared_server(), redirect_stdout(out), redirect_stderr(err):
            ended = main(["--home", str(self.path), *map(str, arguments)])
        assert ended == code, err.getvalue()
        assert "Traceback" not in err.getvalue()
        return out.getvalue(), err.getvalue()

    def start(self, *arguments, own_server=False, **options):
        """Starts a child process, which takes seconds longer than `command`."""
        command = [sys.executable, "-m", "cli.main", "--home", self.path, *map(str, arguments)]
        env = os.environ | ({} if own_server else {"PREFECT_API_URL": prefect_address()})
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        return subprocess.Popen(command, env=env, **pipes | options)

    def command_apart(self, *arguments):
        """As `command`, in a child process: it has its own locks, caches and hash seed."""
        process = self.start(*arguments)
        out, err = process.communicate(timeout=600)
        assert process.returncode == 0, err
        assert "Traceback" not in err
        return out, err

    def files_with(self, word):
        """Those outside the inbox that hold it, in any form that sitrep stores text in."""

        def content(path):
            if path.suffix == ".parquet":
                return str(pq.read_table(path).to_pydict()).encode()
            if path.suffix == ".docx":
                return ZipFile(path).read("word/document.xml")
            if path.suffix == ".gz":
                return gzip.decompress(path.read_bytes())
            if path.suffix != ".duckdb":
                return path.read_bytes()
            with open_published(self.workspace) as connection:
                tables = (
                    connection.sql(f"FROM record.{name}").to_arrow_table() for name in RECORDS
                )
                return str([table.to_pydict() for table in tables]).encode() + path.read_bytes()

        forms = word.encode(), json.dumps(word)[1:-1].encode(), word.encode("utf-32-le")
        paths = (path for path in self.path.rglob("*") if path.is_file())
        named = {path.relative_to(self.path).as_posix(): content(path) for path in paths}
        found = (name for name, own in named.items() if any(form in own for form in forms))
        return sorted(name for name in found if not name.startswith("inbox/"))

    def last_steps(self):
        """The last run's `{step: (outcome, reason)}`."""
        last = "SELECT arg_max(run_id, started_at) FROM runs"
        query = f"SELECT step, outcome, reason FROM steps WHERE run_id = ({last})"
        return {step: rest for step, *rest in self.sql(f"{query} ORDER BY recorded_at")}


def json_lines(text):
    return [json.loads(line) for line in text.splitlines()]
