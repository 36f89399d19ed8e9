"""Sends the stages that run models to the work pool of the host that has the device."""

import logging
import os
import time
from typing import Any
from uuid import UUID

from prefect import Flow
from prefect.client.orchestration import SyncPrefectClient, get_client
from prefect.deployments import run_deployment
from prefect.settings import get_current_settings
from prefect.states import Cancelled, Cancelling, State

from flows import TEMPORARY_SERVER
from flows.deployments import assign_pool
from sitrep.interface.errors import SitrepError
from warehouse.datasets.claims import due_documents
from warehouse.models.indexes import awaits_encoding
from warehouse.store.records import Records
from warehouse.store.workspace import Workspace

log = logging.getLogger(__name__)

_PICK_UP_SECONDS = 900
_STAGE_SECONDS = 12 * 3600  # of a stage that has no time budget


class DevicePool:
    """With no `training.work_pool`, or no lasting Prefect server, every stage runs here."""

    def __init__(self, workspace: Workspace) -> None:
        has_server = get_current_settings().api.url and TEMPORARY_SERVER not in os.environ
        self.name = (workspace.settings.training.work_pool or "") if has_server else ""
        self._workspace = workspace
        self._has_no_worker = False

    def run(self, flow: Flow[..., Any], **parameters: Any) -> None:
        """What the pool fails at runs here, unless it is too heavy. The morning needs its page."""
        if self.name and self._has_work(flow.name):
            try:
                return self.send(flow.name, parameters)
            except SitrepError as error:
                if self._is_heavy(flow.name):
                    raise
                log.warning("%s So %s runs on this host.", error, flow.name)
        return flow(**parameters)

    def _has_work(self, stage: str) -> bool:
        records = Records(self._workspace)
        if stage == "claims":
            return bool(due_documents(records))
        return stage != "index" or awaits_encoding(records)

    def _is_heavy(self, stage: str) -> bool:
        named = self._workspace.settings.language_model
        return stage == "train" or (stage == "claims" and bool(named.model) and not named.url)

    def send(self, stage: str, parameters: dict[str, Any]) -> None:
        """Run the stage's deployment, and wait for it no longer than it may take."""
        if self._has_no_worker:
            raise self._untaken()
        assign_pool(self.name, stage)
        log.info("The stage %s goes to the work pool %s.", stage, self.name)
        parameters = parameters | {"home": str(self._workspace.home)}
        run: Any = run_deployment(f"{stage}/manual", parameters=parameters, timeout=0)
        with get_client(sync_client=True) as client:
            try:
                state = self._final_state(client, run.id, stage, self._limit(stage, parameters))
            except BaseException:  # this night is cancelled, or has waited long enough
                if not (last := client.read_flow_run(run.id).state) or not last.is_final():
                    ending: State = Cancelled() if _is_waiting(last) else Cancelling()
                    client.set_flow_run_state(run.id, ending, force=True)
                raise
        if not state.is_completed():
            raise SitrepError(f"The stage {stage} failed in the pool {self.name}: {state.message}")

    def _limit(self, stage: str, parameters: dict[str, Any]) -> float:
        if stage != "train":
            return _STAGE_SECONDS
        settings = self._workspace.settings
        minutes = parameters["minutes"] or settings.training.minutes
        return 2 * 60 * minutes * len(settings.training.seeds) * len(settings.systems) + 1800

    def _final_state(
        self, client: SyncPrefectClient, run_id: UUID, stage: str, limit: float
    ) -> State:
        began = time.monotonic()
        while not (state := client.read_flow_run(run_id).state) or not state.is_final():
            waited = time.monotonic() - began
            if _is_waiting(state) and waited > _PICK_UP_SECONDS:
                self._has_no_worker = True
                raise self._untaken()
            if waited > limit:
                raise SitrepError(f"The pool {self.name} did not finish the stage {stage} in time.")
            time.sleep(1)
        return state

    def _untaken(self) -> SitrepError:
        return SitrepError(f"No worker of the pool {self.name} took its work in time.")


def _is_waiting(state: State | None) -> bool:
    return not state or state.is_scheduled()
