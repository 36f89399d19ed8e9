"""Keeps the server of `sitrep up` free of dead runs and of a backlog of missed nights."""

import logging
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta

from prefect.client.orchestration import SyncPrefectClient, get_client
from prefect.client.schemas.filters import FlowRunFilter
from prefect.client.schemas.objects import FlowRun, StateType
from prefect.client.schemas.sorting import FlowRunSort
from prefect.events.actions import ChangeFlowRunState
from prefect.events.schemas.automations import AutomationCore, EventTrigger, Posture
from prefect.states import Cancelled, Crashed

from warehouse.store.runs import is_alive
from warehouse.store.workspace import Workspace

log = logging.getLogger(__name__)

_DIED = "Its process ended without a word."
_MISSED = "It was missed, and a later run catches up."
_AUTOMATION = "sitrep: crash runs that have gone silent"
_HEARTBEAT = "prefect.flow-run.heartbeat"
# Longer than Prefect's default heartbeat of 3 minutes, which other flows on the server may have.
_SILENCE = timedelta(minutes=4)


def crash_leftover_runs(workspace: Workspace) -> None:
    """For when no worker of ours runs. Crashing a run frees its deployment's concurrency slot."""
    with get_client(sync_client=True) as client:
        runs = list(_runs(client, StateType.PENDING, StateType.RUNNING, StateType.CANCELLING))
        alive = {run.id for run in runs if is_alive(workspace, str(run.id))}
        for run in runs:
            # A subflow in its parent's process holds no lock of its own.
            if run.id in alive or (alive and run.parent_task_run_id and not run.deployment_id):
                continue
            client.set_flow_run_state(run.id, Crashed(message=_DIED), force=True)
            log.info("The flow run %s had died, and is now marked crashed.", run.name)


def crash_silent_runs() -> None:
    """Have the server watch for runs that die with their worker, as on another host."""
    ends = (f"prefect.flow-run.{end}" for end in ("Completed", "Failed", "Cancelled", "Crashed"))
    trigger = EventTrigger(
        posture=Posture.Proactive,
        after={_HEARTBEAT},
        expect={_HEARTBEAT, *ends},
        for_each={"prefect.resource.id"},
        within=_SILENCE,
    )
    action = ChangeFlowRunState(state=StateType.CRASHED, message="Its heartbeat stopped.")
    with get_client(sync_client=True) as client:
        if not client.read_automations_by_name(_AUTOMATION):
            client.create_automation(
                AutomationCore(name=_AUTOMATION, trigger=trigger, actions=[action])
            )


def cancel_missed_runs() -> None:
    """Of the runs that a deployment's schedule missed, keep the latest."""
    now, kept = datetime.now(UTC), set()
    with get_client(sync_client=True) as client:
        for run in list(_runs(client, StateType.SCHEDULED)):
            if (
                not (run.auto_scheduled and run.expected_start_time)
                or run.expected_start_time > now
            ):
                continue
            if run.deployment_id in kept:
                client.set_flow_run_state(run.id, Cancelled(message=_MISSED), force=True)
            kept.add(run.deployment_id)


def _runs(client: SyncPrefectClient, *states: StateType) -> Iterator[FlowRun]:
    """The latest first."""
    chosen = FlowRunFilter.model_validate({"state": {"type": {"any_": states}}})
    offset = 0
    while page := client.read_flow_runs(
        flow_run_filter=chosen, sort=FlowRunSort.EXPECTED_START_TIME_DESC, offset=offset
    ):
        yield from page
        offset += len(page)
