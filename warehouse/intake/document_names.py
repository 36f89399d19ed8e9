"""Tells apart files of prose that have one name in different folders."""

from collections import defaultdict
from pathlib import PurePosixPath

from sitrep.reading.kinds import DOCUMENTS
from sitrep.reading.prose import PROSE_SUFFIXES, split_name
from warehouse.store.catalogue import Catalogue, FileVersion


class DocumentNames:
    """The file that came first keeps its bare name for good. A later one gets its folder too."""

    def __init__(self, catalogue: Catalogue) -> None:
        self._files: dict[str, dict[str, FileVersion]] = defaultdict(dict)
        for version in catalogue.versions:
            if version.kind == DOCUMENTS.name and version.status != "refused":
                self._namesakes(version)[version.name] = version

    def _namesakes(self, version: FileVersion) -> dict[str, FileVersion]:
        stem, suffix = split_name(PurePosixPath(version.name).name)
        return self._files[stem] if suffix in PROSE_SUFFIXES else {}

    def folder_for(self, version: FileVersion) -> str:
        """What goes before the name, such as `0315/`: as few folders as tell it from the rest."""
        namesakes = self._namesakes(version)
        namesakes[version.name] = version
        standing = [other for other in namesakes.values() if other.status != "renamed"]
        standing.sort(key=lambda other: other.rank)
        # A copy is the same document, and so is the same name with another suffix.
        first = next(
            other
            for other in standing
            if other.sha256 == version.sha256 or _folders(other) == _folders(version)
        )
        own, rivals = _folders(first), list(map(_folders, standing[: standing.index(first)]))
        if not rivals:
            return ""
        depth = 1
        while depth < len(own) and any(rival[-depth:] == own[-depth:] for rival in rivals):
            depth += 1
        return "".join(f"{folder.strip('/')}/" for folder in own[-depth:] or (".",))


def _folders(version: FileVersion) -> tuple[str, ...]:
    return PurePosixPath(version.name).parent.parts
