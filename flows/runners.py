"""Where trainings run: in this process's children, on Ray, or in another Prefect work pool."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from prefect.client.orchestration import get_client
from prefect.deployments import run_deployment
from prefect.settings import get_current_settings
from prefect.states import Cancelling
from prefect.task_runners import TaskRunner, ThreadPoolTaskRunner

from sitrep.errors import SitrepError
from warehouse.workspace import Workspace


@contextmanager
def task_runner(workspace: Workspace) -> Iterator[TaskRunner[Any]]:
    settings = workspace.settings.training
    if settings.runner == "local":
        with ThreadPoolTaskRunner[Any](max_workers=settings.workers) as runner:
            yield runner
        return
    with _ray_environment(local=not settings.ray_address):
        try:
            from prefect_ray import RayTaskRunner
        except ImportError as error:
            raise SitrepError('runner = "ray" needs the extra: pip install ".[ray]".') from error
        options: dict[str, Any] = {}
        if not settings.ray_address:
            options = {"address": "local", "num_cpus": settings.workers}
            options |= {"_node_ip_address": "127.0.0.1", "include_dashboard": False}
        with RayTaskRunner(settings.ray_address, options) as ray_runner:
            yield ray_runner


@contextmanager
def _ray_environment(local: bool) -> Iterator[None]:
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
            yield
        finally:
            for name, value in before.items():
                os.environ.pop(name) if value is None else os.environ.update({name: value})


def can_use_work_pool(workspace: Workspace) -> bool:
    """Without a Prefect server there are no work pools, and training stays here."""
    return bool(workspace.settings.training.work_pool and get_current_settings().api.url)


def train_in_work_pool(workspace: Workspace, parameters: dict[str, Any]) -> None:
    """Run the `train/manual` deployment, and wait for it no longer than it may take."""
    settings = workspace.settings.training
    budget = 60 * (parameters["minutes"] or settings.minutes) * len(settings.seeds)
    limit = 2 * budget * len(workspace.settings.systems) + 1800
    run: Any = run_deployment("train/manual", parameters=parameters, timeout=limit, poll_interval=2)
    if not run.state.is_final():
        with get_client(sync_client=True) as client:
            client.set_flow_run_state(run.id, Cancelling(), force=True)
        raise SitrepError(
            f"No worker of the pool {settings.work_pool} finished the training in time."
        )
    if not run.state.is_completed():
        raise SitrepError(f"Training in the pool {settings.work_pool} failed: {run.state.message}")
