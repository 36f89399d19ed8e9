"""The nightly flow: from the inbox to a release and the night's reports."""

from prefect import flow

from flows.data import ingest, split, write
from flows.models import Minutes, chosen, evaluate, train
from flows.runners import can_use_work_pool, train_in_work_pool
from flows.session import Failures, running
from tasks.data import watch_drift


@flow(persist_result=False)
def nightly(
    only: str | None = None,
    minutes: Minutes | None = None,
    force: bool = False,
    home: str | None = None,
) -> None:
    """Ingest the inbox, split, train, evaluate, gate, and write the missing reports."""
    chosen(only)
    with running(home) as run, Failures(run) as failures:
        with failures.noting("ingest"):
            ingest()
        trusted = not failures.messages
        split()
        with failures.noting("drift"):
            watch_drift(run)
        if trusted:
            with failures.noting("train"):
                if can_use_work_pool(run.workspace):
                    train_in_work_pool(
                        run.workspace, {"only": only, "minutes": minutes, "force": force}
                    )
                else:
                    train(only, minutes, force)
            with failures.noting("evaluate"):
                evaluate(only, again=False)
        else:
            run.step("train", "skipped", "Ingest failed, so the champions stay as they are.")
        with failures.noting("write", "writer"):
            write()
