"""The nightly flow: from the inbox to releases and the morning's briefing."""

from prefect import flow

from flows.briefing import brief
from flows.data import ingest, split
from flows.documents import claims, index
from flows.models import Minutes, chosen, evaluate, train
from flows.runners import can_use_work_pool, train_in_work_pool
from flows.session import Failures, running
from sitrep.training.systems import in_waves, named
from tasks.data import watch_drift
from tasks.reports import check_reports


@flow(persist_result=False)
def nightly(
    only: str | None = None,
    minutes: Minutes | None = None,
    force: bool = False,
    home: str | None = None,
) -> None:
    """Ingest the inbox, split, train, evaluate, gate, check, write, and brief."""
    named(only)
    with running(home, only) as run, Failures(run) as failures:
        with failures.noting("ingest"):
            ingest()
        trusted = not failures.messages
        with failures.noting("split"):
            split()
        with failures.noting("drift"):
            watch_drift(run)
        with failures.noting("claims"):
            claims()
        if not trusted:
            run.step("train", "skipped", "Ingest failed, so the champions stay as they are.")
        for wave in map(",".join, in_waves(chosen(run, only)) if trusted else ()):
            with failures.noting("train"):
                if can_use_work_pool(run.workspace):
                    train_in_work_pool(
                        run.workspace, {"only": wave, "minutes": minutes, "force": force}
                    )
                else:
                    train(wave, minutes, force)
            with failures.noting("evaluate"):
                evaluate(wave, again=False)
        with failures.noting("check", "checker"):
            check_reports(run)
        with failures.noting("index"):
            index()
        with failures.noting("brief"):
            brief()
