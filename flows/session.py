"""Makes a flow, with all the flows that it calls, one recorded run."""

import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from uuid import uuid4

from prefect.runtime import deployment, flow_run

from flows.aftermath import tidy_after
from sitrep.interface.errors import SitrepError
from tasks.notices import notify
from warehouse.store.faults import describe
from warehouse.store.runs import Run, mark_crashed, recorded, unannounced_crashes
from warehouse.store.workspace import Workspace

log = logging.getLogger(__name__)

_current: ContextVar[Run | None] = ContextVar("run", default=None)


@contextmanager
def running(home: str | None, only: str | None = None, name: str = "") -> Iterator[Run]:
    """`name` is for a run that is no flow of Prefect's."""
    if outer := _current.get():
        yield outer
        return
    run = Run(Workspace.open(home), str(uuid4() if name else flow_run.id))
    name = name or str(flow_run.flow_name)
    if deployment.id:  # a worker starts in an empty folder, and settings may hold relative paths
        os.chdir(run.workspace.home)
    try:
        mark_crashed(run.workspace)
        for run_id in unannounced_crashes(run.workspace):
            log.warning("The run %s died, and is now marked crashed.", run_id)
            notify(Run(run.workspace, run_id), "crashed", "A run died without finishing.")
        with recorded(run, name, only):
            _current.set(run)
            yield run
    except Exception as error:
        notify(run, "failed", describe(error))
        raise
    finally:
        _current.set(None)
        tidy_after(run.workspace, name)


class Failures:
    """Lets a flow go on past a failed part, and fail at its end."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self.messages: list[str] = []

    @contextmanager
    def noting(self, step: str, system: str = "") -> Iterator[None]:
        try:
            yield
        except Reported as error:
            self.messages.append(str(error))
        except Exception as error:
            self.messages.append(describe(error))
            self._run.step(step, "failed", describe(error), system)

    def __enter__(self) -> "Failures":
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        if self.messages and kind is None:
            raise Reported(" ".join(dict.fromkeys(self.messages)))


class Reported(SitrepError):
    """Failures that are in the run's record already."""
