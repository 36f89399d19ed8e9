"""Where trainings run: in this process's children, on Ray, or in another Prefect work pool."""

import logging
import os
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import Any
from uuid import UUID

from prefect.client.orchestration import SyncPrefectClient, get_client
from prefect.deployments import run_deployment
from prefect.settings import get_current_settings
from prefect.states import Cancelled, Cancelling, State
from prefect.task_runners import TaskRunner, ThreadPoolTaskRunner

from flows import TEMPORARY_SERVER
from flows.deployments import TRAINING, assign_training_pool
from sitrep.interface.errors import SitrepError
from warehouse.store.workspace import Workspace

log = logging.getLogger(__name__)

_PICK_UP_SECONDS = 900


@contextmanager
def task_runner(workspace: Workspace) -> Iterator[TaskRunner[Any]]:
    settings = workspace.settings.training
    if settings.runner == "local":
        with ThreadPoolTaskRunner[Any](max_workers=settings.workers) as runner:
            yield runner
        return
    with _ray_environment(local=not settings.ray_address) as home:
        try:
            from prefect_ray import RayTaskRunner
            from prefect_ray.context import remote_options
        except ImportError as error:
            raise SitrepError('runner = "ray" needs the extra: pip install ".[ray]".') from error
        options: dict[str, Any] = {"runtime_env": {"worker_process_setup_hook": _worker_setup()}}
        if not settings.ray_address:
            options |= {"address": "local", "num_cpus": settings.workers, "_temp_dir": home}
            options |= {"_node_ip_address": "127.0.0.1", "include_dashboard": False}
            options |= {"object_store_memory": 100 << 20}  # tasks pass only references
        with (
            RayTaskRunner(settings.ray_address, options) as ray_runner,
            remote_options(scheduling_strategy="SPREAD"),
        ):
            yield ray_runner


def _worker_setup() -> Callable[[], None]:
    """Ray puts this folder first on its workers' path, where a tasks.py would shadow ours."""
    here, ours = str(Path.cwd()), str(Path(__file__).parent.parent)

    # Nested, so that it is sent as code and needs no import of ours to run.
    def set_up() -> None:
        sys.path[:] = [folder for folder in sys.path if folder != here or folder == ours]
        import_module("flows")

    return set_up


@contextmanager
def _ray_environment(local: bool) -> Iterator[str]:
    """Ray asks cloud metadata addresses where it is, unless HOME has a bootstrap file."""
    with tempfile.TemporaryDirectory(prefix="sitrep-ray-") as home:
        Path(home, "ray_bootstrap_config.yaml").write_text("{}\n")
        cache = os.environ.get("XDG_CACHE_HOME") or str(Path.home() / ".cache")
        # The trainer picks its own GPUs, so Ray must not hide them.
        changes = {"HOME": home, "XDG_CACHE_HOME": cache, "RAY_ACCEL_ENV_VAR_OVERRIDE_ON_ZERO": "0"}
        if local:
            changes["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"
        before = {name: os.environ.get(name) for name in changes}
        os.environ.update(changes)
        try:
            yield home
        finally:
            for name, value in before.items():
                os.environ.pop(name) if value is None else os.environ.update({name: value})


def can_use_work_pool(workspace: Workspace) -> bool:
    """Without a lasting Prefect server there are no work pools, and training stays here."""
    has_server = get_current_settings().api.url and TEMPORARY_SERVER not in os.environ
    return bool(workspace.settings.training.work_pool and has_server)


def train_in_work_pool(workspace: Workspace, parameters: dict[str, Any]) -> None:
    """Run the training deployment, and wait for it no longer than it may take."""
    settings = workspace.settings.training
    pool = str(settings.work_pool)
    assign_training_pool(pool)
    log.info("Training goes to the work pool %s.", pool)
    budget = 60 * (parameters["minutes"] or settings.minutes) * len(settings.seeds)
    limit = 2 * budget * len(workspace.settings.systems) + 1800
    run: Any = run_deployment(
        TRAINING, parameters=parameters | {"home": str(workspace.home)}, timeout=0
    )
    with get_client(sync_client=True) as client:
        try:
            state = _final_state(client, run.id, pool, limit)
        except BaseException:  # this night is cancelled, or has waited long enough
            if not (last := client.read_flow_run(run.id).state) or not last.is_final():
                ending: State = Cancelled() if _is_waiting(last) else Cancelling()
                client.set_flow_run_state(run.id, ending, force=True)
            raise
    if not state.is_completed():
        raise SitrepError(f"Training in the pool {pool} failed: {state.message}")


def _final_state(client: SyncPrefectClient, run_id: UUID, pool: str, limit: float) -> State:
    began = time.monotonic()
    while not (state := client.read_flow_run(run_id).state) or not state.is_final():
        if time.monotonic() - began > (_PICK_UP_SECONDS if _is_waiting(state) else limit):
            missed = "took" if _is_waiting(state) else "finished"
            raise SitrepError(f"No worker of the pool {pool} {missed} the training in time.")
        time.sleep(1)
    return state


def _is_waiting(state: State | None) -> bool:
    return not state or state.is_scheduled()
