"""The sitrep library: each system, loaded from an exported release, on plain tables and texts.

>>> from sitrep import Table, Writer
>>> table = Table.from_rows([{"부대": "1대대", "수량": "12"}], report_type="ground_observation")
>>> Writer.load("exported/writer").write([table])[0].text  # doctest: +SKIP
"""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

from sitrep.interface.former_names import keep_former_names

if TYPE_CHECKING:
    from sitrep.checker.checker import Checker
    from sitrep.data.documents import Claim, Document
    from sitrep.data.table import Table
    from sitrep.editor.difference import Edit
    from sitrep.editor.editor import Edited, Editor
    from sitrep.facts.report import Flag, Report, Statement, Value
    from sitrep.interface.errors import DamagedError, InputError, SitrepError
    from sitrep.metrics.scoring import Score, score
    from sitrep.parser.parser import Parser
    from sitrep.search.index import Hit, Index, build_index
    from sitrep.summarizer.profile import Profile
    from sitrep.summarizer.summarizer import Summarizer
    from sitrep.summarizer.summary import Summary
    from sitrep.verifier.verdict import Check, Evidence, Verdict
    from sitrep.verifier.verifier import Verifier
    from sitrep.writer.linearize import linearize
    from sitrep.writer.writer import Writer

# The Hugging Face libraries read these when they are imported.
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
os.environ.setdefault("HF_HUB_DISABLE_UPDATE_CHECK", "1")
os.environ.setdefault("DISABLE_SAFETENSORS_CONVERSION", "1")
os.environ.setdefault("USE_HUB_KERNELS", "NO")  # or a model on a GPU fetches code from the hub

keep_former_names(
    __name__,
    {
        "sitrep.interface": "errors options progress pages spreadsheet",
        "sitrep.data": "table documents example splitting",
        "sitrep.artifacts": "cards folders manifest fingerprint pretrained",
        "sitrep.reading": "assembly",
        "sitrep.training": "systems",
    },
)
keep_former_names(
    "sitrep.retriever",
    {
        "sitrep.search": "card dense fusion index index_files lexical passages towers vectors",
        "sitrep.text": "terms",
    },
)
keep_former_names("sitrep.verifier", {"sitrep.text": "tfidf", "sitrep.training": "stages"})
keep_former_names("sitrep.writer", {"sitrep.writer": "heat_map:explain_page"})
keep_former_names("sitrep.text", {"sitrep.text": "bert_checkpoints:published"})
keep_former_names("sitrep.editor", {"sitrep.data": "request:edit_requests"})

# A name's module is imported when it is first used, so that one system does not wait for all.
_HOMES = {
    "checker.checker": "Checker",
    "data.documents": "Claim Document",
    "editor.difference": "Edit",
    "editor.editor": "Edited Editor",
    "interface.errors": "DamagedError InputError SitrepError",
    "facts.report": "Flag Report Statement Value",
    "metrics.scoring": "Score score",
    "parser.parser": "Parser",
    "search.index": "Hit Index build_index",
    "summarizer.profile": "Profile",
    "summarizer.summarizer": "Summarizer",
    "summarizer.summary": "Summary",
    "data.table": "Table",
    "verifier.verdict": "Check Evidence Verdict",
    "verifier.verifier": "Verifier",
    "writer.linearize": "linearize",
    "writer.writer": "Writer",
}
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


def __getattr__(name: str) -> Any:
    for module, names in _HOMES.items():
        if name in names.split():
            return getattr(import_module(f"sitrep.{module}"), name)
    raise AttributeError(f"module 'sitrep' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*globals(), *__all__]
