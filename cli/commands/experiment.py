"""`sitrep experiment`."""

from typing import Annotated, Any

from cli.options import Count, Format, Home, Minutes, Several
from cli.output import print_records
from flows.server.connection import prefect_for
from sitrep.training.systems import entry
from warehouse.models.experiments import Experiment
from warehouse.store.database import open_published
from warehouse.store.engine import rows, sql
from warehouse.store.workspace import Workspace

Rows = list[dict[str, Any]]


def experiment(
    system: str = "writer",
    /,
    *,
    methods: Annotated[list[str] | None, Several] = None,
    types: Annotated[list[str] | None, Several] = None,
    seeds: Count = 3,
    minutes: Minutes = None,
    format: Format = "table",
    home: Home = None,
) -> None:
    """Repeat a paper's comparison of methods.

    Args:
        methods: By default all of the system's.
        types: Report types to score. By default all.
        seeds: Trainings of each method.
    """
    workspace = Workspace.open(home)
    _ = workspace.settings, entry(system)
    with prefect_for(workspace):
        from flows.experiment import experiment as flow

        done = flow(system, methods, types, seeds, minutes, str(workspace.home))
    with open_published(workspace) as connection:
        chosen = {"seeds": done.seeds, "methods": list(done.methods), "slices": list(done.slices)}
        results = rows(connection, sql("experiment_table"), id=done.id, **chosen)
        outputs = rows(
            connection, "FROM experiment_outputs WHERE experiment_id = $id AND seed = 0", id=done.id
        )
    if format != "table":
        return print_records(format, list(results[0]), results)
    _print_scores(done, results)
    return _print_examples(done, outputs)


def _print_scores(done: Experiment, results: Rows) -> None:
    system = entry(done.system)
    table: dict[tuple[str, str], dict[str, Any]] = {}
    for row in results:
        start = {"type": row["slice"], "train": row["examples"], "test": row["n"]}
        line = table.setdefault((row["slice"], row["method"]), start)
        error = "" if row["standard_error"] is None else f" ± {row['standard_error']:.2f}"
        line |= {
            "method": system.methods[row["method"]].title,
            row["metric"]: f"{row['mean']:.2f}{error}",
        }
    data = "synthetic " if results[0]["synthetic"] else ""
    title = f"Mean ± standard error of {done.seeds} seeds on {data}test data"
    print_records(
        "table", ("type", "train", "test", "method", *system.paper_metrics), table.values(), title
    )
    for same in dict.fromkeys(trial.methods for trial in done.trials if len(trial.methods) > 1):
        titles = " and ".join(f'"{system.methods[name].title}"' for name in same)
        print(f"With this workspace's settings, {titles} are the same model.")


def _print_examples(done: Experiment, outputs: Rows) -> None:
    """For the first and the last type: by default the largest and the smallest, as in the paper."""
    for name in dict.fromkeys((done.slices[0], done.slices[-1])):
        own = {row["method"]: row for row in outputs if row["slice"] == name}
        lines = [{"by": "Reference", "text": row["reference"]} for row in own.values()][:1]
        for method in filter(own.__contains__, done.methods):
            lines.append(
                {"by": entry(done.system).methods[method].title, "text": own[method]["prediction"]}
            )
        print()
        print_records("table", ("by", "text"), lines, f"An example of {name}")
