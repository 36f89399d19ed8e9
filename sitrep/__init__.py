"""The sitrep library: each system, loaded from an exported release, on plain tables and texts.

>>> from sitrep import Table, Writer
>>> table = Table.from_rows([{"부대": "1대대", "수량": "12"}], report_type="ground_observation")
>>> Writer.load("exported/writer").write([table])[0].text  # doctest: +SKIP
"""

import os

from sitrep.checker.checker import Checker
from sitrep.documents import Claim, Document
from sitrep.editor.difference import Edit
from sitrep.editor.editor import Edited, Editor
from sitrep.errors import DamagedError, InputError, SitrepError
from sitrep.facts.report import Flag, Report, Statement, Value
from sitrep.metrics.scoring import Score, score
from sitrep.parser.parser import Parser
from sitrep.retriever.index import Hit, Index, build_index
from sitrep.summarizer.profile import Profile
from sitrep.summarizer.summarizer import Summarizer
from sitrep.summarizer.summary import Summary
from sitrep.table import Table
from sitrep.verifier.verdict import Check, Evidence, Verdict
from sitrep.verifier.verifier import Verifier
from sitrep.writer.linearize import linearize
from sitrep.writer.writer import Writer

# The Hugging Face libraries read these when they are imported, which nothing above does.
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
os.environ.setdefault("HF_HUB_DISABLE_UPDATE_CHECK", "1")
os.environ.setdefault("DISABLE_SAFETENSORS_CONVERSION", "1")

__all__ = [
    "Check",
    "Checker",
    "Claim",
    "DamagedError",
    "Document",
    "Edit",
    "Edited",
    "Editor",
    "Evidence",
    "Flag",
    "Hit",
    "Index",
    "InputError",
    "Parser",
    "Profile",
    "Report",
    "Score",
    "SitrepError",
    "Statement",
    "Summarizer",
    "Summary",
    "Table",
    "Value",
    "Verdict",
    "Verifier",
    "Writer",
    "build_index",
    "linearize",
    "score",
]
