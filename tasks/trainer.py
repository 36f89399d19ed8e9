"""The child process of a training. `tasks.launcher` starts it."""

import json
import logging
import os
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Any

from sitrep.interface.errors import SitrepError
from sitrep.interface.progress import bar
from sitrep.training.job import Job, Outcome, Progress
from sitrep.training.systems import entry
from tasks.children import end_with_parent
from warehouse.datasets.snapshots import Snapshot
from warehouse.models.baselines import BASELINE, baseline_of
from warehouse.models.indexes import INDEX, index_of, serving_retriever
from warehouse.models.training_plans import Plan
from warehouse.store.faults import is_lasting
from warehouse.store.records import Records
from warehouse.store.releases import whole_model
from warehouse.store.workspace import Workspace

log = logging.getLogger(__name__)


def train(request: dict[str, Any], is_main: bool) -> Outcome:
    workspace, progress_folder = Workspace(Path(request["home"])), Path(request["plan"])
    plan = Plan.load(progress_folder)
    if plan is None:
        raise RuntimeError(f"The plan in {progress_folder} has gone.")
    if int(os.environ.get("WORLD_SIZE", "1")) > 1:
        _join(Path(request["result"]).with_name("rendezvous"))
    system = entry(plan.system).system(entry(plan.system).settings_type(**plan.settings))
    snapshot = Snapshot(workspace, plan.system, plan.snapshot_id)
    upstream = {name: whole_model(workspace, m).folder for name, m in plan.upstream.items()}
    if corpus := snapshot.corpus:
        retriever_id = None if plan.system == "retriever" else serving_retriever(Records(workspace))
        upstream[INDEX] = index_of(corpus, retriever_id)[0].folder
    if baseline := baseline_of(snapshot):
        upstream[BASELINE] = baseline.folder
    parent = whole_model(workspace, plan.parent_id).folder if plan.parent_id else None
    layout = "{desc}: {percentage:3.0f}%|{bar}| {elapsed}<{remaining}{postfix}"
    with bar(f"Training {plan.model_id}", 1.0, bar_format=layout) as shown:

        def show(progress: Progress) -> None:
            if not is_main:
                return
            shown.set_postfix_str(f"loss {progress.loss:.3f}", refresh=False)
            shown.update(progress.share - shown.n)
            if progress.dev_loss is not None and shown.disable:
                log.info(
                    "Training %s: %3.0f%%, dev loss %.3f",
                    plan.model_id,
                    100 * progress.share,
                    progress.dev_loss,
                )

        checkpoint = progress_folder / "checkpoint.safetensors"
        job = Job(plan.seed, plan.minutes, checkpoint, parent, show, plan.effort)
        train, dev = (snapshot.examples(part, plan.only_slice) for part in ("train", "dev"))
        with workspace.with_pulled_models():
            return system.fit(train, dev, upstream, Path(request["folder"]), job)


def _join(meeting: Path) -> None:
    """Meet through a file. Torch's TCP store listens on every interface, and asks the DNS."""
    import torch

    torch.distributed.init_process_group(
        "nccl" if torch.cuda.is_available() else "gloo",
        store=torch.distributed.FileStore(str(meeting), int(os.environ["WORLD_SIZE"])),
        rank=int(os.environ["RANK"]),
        world_size=int(os.environ["WORLD_SIZE"]),
    )


def main() -> int:
    end_with_parent()
    request, is_main = json.loads(sys.argv[1]), os.environ.get("RANK", "0") == "0"
    # Made now, since a full disk would leave no room to say that it is full.
    with Path(request["result"] if is_main else os.devnull).open("w") as result:
        print("{}".ljust(4000), end="", file=result, flush=True)
        said: dict[str, Any]
        try:
            said = {"outcome": asdict(train(request, is_main))}
        except Exception as error:
            if not is_lasting(error):
                log.exception("The training failed.")
            said = {"mistake" if isinstance(error, SitrepError) else "fault": str(error)}
        result.seek(0)
        json.dump(said, result)
    return "outcome" not in said


if __name__ == "__main__":
    sys.exit(main())
