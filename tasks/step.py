"""How every task is declared."""

from functools import partial
from typing import Any

from prefect import task
from prefect.cache_policies import NO_CACHE
from prefect.states import State

from warehouse.store.faults import is_lasting


def _may_pass(task: Any, task_run: Any, state: State) -> bool:
    return not (isinstance(state.data, BaseException) and is_lasting(state.data))


# Prefect's cache sees neither a changed file nor a changed helper; our fingerprints do that job.
step = partial(
    task,
    cache_policy=NO_CACHE,
    persist_result=False,
    retries=2,
    retry_delay_seconds=[1, 5],
    retry_condition_fn=_may_pass,
)
