"""The chores that follow a run, however it ended, and those of `sitrep up` between runs."""

import logging
from collections.abc import Callable

from warehouse.history.garbage import collect_nightly
from warehouse.history.page import refresh_history, write_history
from warehouse.store.faults import describe
from warehouse.store.health import look
from warehouse.store.workspace import Workspace

log = logging.getLogger(__name__)


def tidy_after(workspace: Workspace, flow: str) -> None:
    if flow == "nightly":
        _try(workspace, collect_nightly, write_history)
    elif flow == "evaluate":
        _try(workspace, write_history)


def watch_over(workspace: Workspace) -> None:
    """Shows what goes wrong with no run to tell of it, such as a killed night or a lost model."""
    _try(workspace, look, refresh_history)


def _try(workspace: Workspace, *chores: Callable[[Workspace], object]) -> None:
    """A fault here must not fail a night that has done its work, nor stop the server."""
    for chore in chores:
        try:
            chore(workspace)
        except Exception as error:
            log.warning("The chore %s failed. %s", chore.__name__, describe(error))
