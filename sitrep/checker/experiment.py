"""How much the checker gains from more reports."""

from sitrep.training.systems import Method

METRICS = ("accuracy", "proved", "caught")
METHODS = {
    "few": Method("From 20 reports a type", {"most_reports": 20}),
    "all": Method("From all reports", {}),
}
