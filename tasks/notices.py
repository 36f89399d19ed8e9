"""Tells people what a run found: Prefect artifacts, and the user's webhook."""

import json
import logging
import re
import time
from collections.abc import Sequence
from http.client import HTTPException
from urllib.request import Request, urlopen

from prefect.artifacts import create_markdown_artifact, create_table_artifact
from prefect.context import TaskRunContext

from sitrep.metrics.gate import Ruling
from warehouse.intake.ingestion import Receipt
from warehouse.models.evaluations import Evaluation
from warehouse.store.runs import Run

log = logging.getLogger(__name__)

_RETRY_DELAYS = (0, 1, 5)


def show_validation(receipts: Sequence[Receipt]) -> None:
    if not TaskRunContext.get():
        return  # there is no server to show it, and asking would start one
    columns = ("file", "result", "rows", "tables", "quarantined", "summary")
    rows = [{name: getattr(receipt, name) for name in columns} for receipt in receipts]
    create_table_artifact(rows, key="validation", description="What became of each new file.")


def show_metrics(system: str, evaluations: dict[str, Evaluation]) -> None:
    rows = [
        {"role": role, "model": evaluation.model_id, "split": split, "n": len(scores)}
        | {m.name: round(scores.value(m), 2) for m in evaluation.snapshot.problem.metrics}
        for role, evaluation in evaluations.items()
        for split in ("dev", "test")
        if (scores := evaluation.scores(split))
    ]
    create_table_artifact(rows, key=f"{system}-metrics", description=f"The {system}'s metrics.")


def show_verdict(system: str, model_id: str, verdict: Ruling) -> None:
    reason = re.sub(r"([\\`*_\[\]<>&!#|~])", r"\\\1", verdict.reason)  # it may quote a report type
    create_markdown_artifact(
        f"**{verdict.decision}** `{model_id}`\n\n{reason}", key=f"{system}-gate"
    )


def notify(run: Run, event: str, message: str, **details: str) -> None:
    """Call the webhook, if one is set. Its address may hold a secret, so it is never logged."""
    if not (address := run.workspace.settings.notify.webhook):
        return
    body = {"event": event, "run_id": run.run_id, "text": f"sitrep {event}: {message}", **details}
    for delay in _RETRY_DELAYS:
        time.sleep(delay)
        try:
            request = Request(
                address, json.dumps(body).encode(), {"Content-Type": "application/json"}
            )
            with urlopen(request, timeout=10):
                return
        except (OSError, ValueError, HTTPException) as error:
            cause = getattr(error, "code", None) or type(error).__name__
    log.warning("The webhook could not be reached (%s).", cause)
