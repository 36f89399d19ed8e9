"""Puts one model's folder inside another's, so that each stays self-contained."""

import os
import shutil
from pathlib import Path


def include(source: Path, target: Path) -> None:
    """Stored files never change, so a hard link does for a copy and takes no room."""
    shutil.copytree(source, target, copy_function=_link_or_copy)


def _link_or_copy(source: str, target: str) -> None:
    try:
        os.link(os.path.realpath(source), target)  # the hub's cache holds relative links
    except OSError:
        shutil.copy2(source, target)
