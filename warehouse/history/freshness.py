"""Tells whether `out/history.html` still says what is true of the health, without rendering it."""

from pathlib import Path

from sitrep.artifacts.fingerprint import fingerprint
from warehouse.store.health import Finding
from warehouse.store.workspace import Workspace

_HEAD = 1000


def page_path(workspace: Workspace) -> Path:
    return workspace.out / "history.html"


def health_mark(found: list[Finding]) -> str:
    """It stands in the head of the page."""
    return fingerprint(sorted(one.in_full for one in found))


def page_disagrees(workspace: Workspace, found: list[Finding]) -> bool:
    """Where there is no page, nobody is misled."""
    try:
        with page_path(workspace).open("rb") as page:
            return health_mark(found).encode() not in page.read(_HEAD)
    except FileNotFoundError:
        return False
