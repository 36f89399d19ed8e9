"""The states of an analyst's correction, once sitrep has it."""

from typing import Literal

CorrectionState = Literal[
    "taken", "accepted", "held", "clashing", "unmatched", "unreadable", "replaced", "refused"
]
STANDING = ("taken", "accepted")  # it is its table's report
UNPLACED = ("unmatched", "unreadable")  # it has no table
WAITING = ("held", "clashing", *UNPLACED)  # for a person
