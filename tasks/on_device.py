"""Runs work that loads a model. On a GPU it runs in a child, whose end frees the memory."""

import logging
import pickle
import sys
from collections.abc import Callable
from pathlib import Path
from typing import ParamSpec, TypeVar

from sitrep.interface.errors import SitrepError
from sitrep.training import gpus
from tasks.children import child_of, device_slot, end_with_parent, environments, killed_by
from warehouse.store.faults import describe, is_lasting
from warehouse.store.workspace import Workspace

log = logging.getLogger(__name__)

P = ParamSpec("P")
T = TypeVar("T")

_CALL, _RESULT = "call", "result"


def on_device(workspace: Workspace, work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    """The child waits for the device as a training does. All that crosses over is pickled."""
    if not gpus.has_gpu():
        return work(*args, **kwargs)
    with workspace.staging() as area, device_slot(workspace) as (slot, lock):
        (area / _CALL).write_bytes(pickle.dumps((work, args, kwargs)))
        training = workspace.settings.training
        env = next(environments(slot, training.workers, training.processes, joined=False))
        with child_of(__name__, str(area), env, lock) as child:
            code = child.wait()
        if code:
            raise RuntimeError(f"The process on the GPU failed: {killed_by(code) or code}")
        result, error = pickle.loads((area / _RESULT).read_bytes())
    if error:
        raise error
    return result


def _main(area: Path) -> None:
    end_with_parent()
    work, args, kwargs = pickle.loads((area / _CALL).read_bytes())
    result: object = None
    fault: Exception | None = None
    try:
        result = work(*args, **kwargs)
    except Exception as error:
        if not is_lasting(error):
            log.exception("The work on the GPU failed.")
        fault = (SitrepError if is_lasting(error) else RuntimeError)(describe(error))
    (area / _RESULT).write_bytes(pickle.dumps((result, fault)))


if __name__ == "__main__":
    _main(Path(sys.argv[1]))
