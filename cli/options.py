"""The flags and kinds of value that several commands share."""

from math import inf
from typing import Annotated, Literal

from cyclopts import Parameter


def _above_zero(kind: type, value: float | None) -> None:
    if value is not None and not 0 < value < inf:
        raise ValueError("It must be above 0.")


Count = Annotated[int, Parameter(validator=_above_zero)]
Positive = Annotated[float, Parameter(validator=_above_zero)]
Text = Annotated[str, Parameter(allow_leading_hyphen=True)]
Several = Parameter(consume_multiple=1)

Home = Annotated[
    str | None,
    Parameter(help="The workspace. By default SITREP_HOME, or else the nearest sitrep.toml."),
]
Format = Annotated[Literal["table", "csv", "jsonl"], Parameter(help="How records are printed.")]
Model = Annotated[
    str | None, Parameter(help="A model's id or exported folder. By default the champion.")
]
SourceName = Annotated[str | None, Parameter(help="Read them as this source of sitrep.toml.")]
Minutes = Annotated[
    float | None, Parameter(validator=_above_zero, help="The time budget of each training.")
]
