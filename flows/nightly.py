"""The nightly flow: from the inbox to releases and the morning's briefing."""

from prefect import flow

from flows.briefing import brief
from flows.data import ingest, split
from flows.device_pool import DevicePool
from flows.documents import claims, index
from flows.models import Minutes, chosen, evaluate, train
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
        pool = DevicePool(run.workspace)
        with failures.noting("ingest"):
            ingest()
        trusted = not failures.messages
        with failures.noting("split"):
            split()
        with failures.noting("drift"):
            watch_drift(run)
        with failures.noting("claims"):
            pool.run(claims)
        if not trusted:
            run.step("train", "skipped", "Ingest failed, so the champions stay as they are.")
        for wave in map(",".join, in_waves(chosen(run, only)) if trusted else ()):
            with failures.noting("train"):
                pool.run(train, only=wave, minutes=minutes, force=force)
            with failures.noting("evaluate"):
                pool.run(evaluate, only=wave, again=False)
        with failures.noting("check", "checker"):
            check_reports(run)
        with failures.noting("index"):
            pool.run(index)
        with failures.noting("brief"):
            pool.run(brief)
