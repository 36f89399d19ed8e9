"""Where trainings run: in this process's children, or on Ray."""

import os
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import Any

from prefect.task_runners import TaskRunner, ThreadPoolTaskRunner

from flows.device_pool import DevicePool
from sitrep.interface.errors import SitrepError
from warehouse.store.workspace import Workspace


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
    return bool(DevicePool(workspace).name)


def train_in_work_pool(workspace: Workspace, parameters: dict[str, Any]) -> None:
    DevicePool(workspace).send("train", parameters)
