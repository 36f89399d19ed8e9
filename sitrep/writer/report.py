"""The former home of `sitrep.facts.report`."""

from sitrep.facts.report import Flag, Report, Value

__all__ = ["Flag", "Report", "Value"]
