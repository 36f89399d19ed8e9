"""Opens what one system is given of another."""

from pathlib import Path

from sitrep.text.analyser import Analyser, KiwiAnalyser
from sitrep.training.systems import entry


def load_analyser(parser: Path | None = None) -> Analyser:
    """The trained parser in this folder, or else Kiwi."""
    return entry("parser").open(parser).parser if parser else KiwiAnalyser()
