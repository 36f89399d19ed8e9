"""What the deployments learn from the workspace: its place, and the pool that has the device."""

from prefect.client.orchestration import get_client
from prefect.client.schemas.actions import DeploymentUpdate, WorkPoolCreate
from prefect.exceptions import ObjectNotFound

from sitrep.interface.errors import SitrepError
from warehouse.store.workspace import Workspace

TRAINING = "train/manual"  # a released name
DEVICE_STAGES = ("claims", "train", "evaluate", "index", "brief")


def locate_workspace() -> dict[str, str]:
    """A step of prefect.yaml. Outside a workspace, the worker's own SITREP_HOME will count."""
    return {"home": str(Workspace.open().home)} if Workspace.find() else {}


def has_pool(name: str) -> bool:
    with get_client(sync_client=True) as client:
        try:
            client.read_work_pool(name)
        except ObjectNotFound:
            return False
    return True


def assign_training_pool(name: str) -> None:
    for stage in DEVICE_STAGES:
        assign_pool(name, stage)


def assign_pool(name: str, stage: str) -> None:
    """Move a stage's deployment to this pool, so that only sitrep.toml has to name it."""
    from prefect.workers.process import ProcessWorker

    with get_client(sync_client=True) as client:
        try:
            deployment = client.read_deployment_by_name(f"{stage}/manual")
        except ObjectNotFound as error:
            raise SitrepError(
                f"training.work_pool needs the deployment {stage}/manual. Deploy prefect.yaml."
            ) from error
        if deployment.work_pool_name == name:
            return
        if not has_pool(name):
            template = ProcessWorker.get_default_base_job_template()
            client.create_work_pool(
                WorkPoolCreate(name=name, type="process", base_job_template=template)
            )
        update = DeploymentUpdate(work_pool_name=name, work_queue_name="default")
        client.update_deployment(deployment.id, update)
