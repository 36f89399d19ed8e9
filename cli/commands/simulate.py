"""`sitrep simulate`."""

import logging
from pathlib import Path
from typing import Annotated, Literal, get_args

from cli.options import Count, Home, Several

Kind = Literal["logs", "documents", "edits", "treebank"]

log = logging.getLogger(__name__)


def simulate(
    *,
    out: Path,
    reports: Count = 2000,
    seed: int = 0,
    exercises: Count | None = None,
    kinds: Annotated[tuple[Kind, ...], Several] = get_args(Kind),
    home: Home = None,
) -> None:
    """Write synthetic inputs, laid out like inbox/.

    Args:
        out: The folder to write.
        reports: Tables in all.
        seed: The same seed gives the same files.
        exercises: By default one for 40 tables.
        kinds: The kinds of input.
    """
    from sitrep.simulator.inbox import simulate_inbox

    paths = simulate_inbox(out, reports, seed, exercises, kinds)
    log.info("These files are synthetic: every exercise, unit and place is invented.")
    print(*paths, sep="\n")
