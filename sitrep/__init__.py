"""The sitrep library: load an exported release and write reports from plain tables.

>>> from sitrep import Table, Writer
>>> table = Table.from_rows([{"부대": "1대대", "수량": "12"}], report_type="ground_observation")
>>> Writer.load("exported/writer").write([table])[0].text  # doctest: +SKIP
"""

import os

from sitrep.errors import DamagedError, InputError, SitrepError
from sitrep.metrics.scoring import Score, score
from sitrep.table import Table
from sitrep.writer.linearize import linearize
from sitrep.writer.report import Flag, Report, Value
from sitrep.writer.writer import Writer

# The Hugging Face libraries read these when they are imported, which nothing above does.
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
os.environ.setdefault("HF_HUB_DISABLE_UPDATE_CHECK", "1")
os.environ.setdefault("DISABLE_SAFETENSORS_CONVERSION", "1")

__all__ = [
    "DamagedError",
    "Flag",
    "InputError",
    "Report",
    "Score",
    "SitrepError",
    "Table",
    "Value",
    "Writer",
    "linearize",
    "score",
]
