"""Fingerprints of values and of code. They name artifacts, and decide what need not run again."""

import hashlib
import json
import re
from functools import cache
from pathlib import Path

_ROOT = Path(__file__).parents[2]
_OURS = ("sitrep", "schemas", "warehouse", "tasks")
# Parsing the modules would take a second of every command.
_IMPORT = re.compile(r"^ *(?:from ([\w.]+) )?import (\([^)]*|.*)", re.MULTILINE)


def fingerprint(*parts: object) -> str:
    """Parts are anything that JSON can hold."""
    text = json.dumps(parts, sort_keys=True, ensure_ascii=True)
    return hashlib.sha256(text.encode()).hexdigest()[:16]


@cache
def code_fingerprint(module: str) -> str:
    """Covers a module of ours and each of ours that it imports, however deep and however late,
    with the data files of their packages. What the reader hands to the rest of the library is
    data, which has a fingerprint of its own, so the reader's code is no part of theirs."""
    beyond = "sitrep.reading." if module.startswith("sitrep.") else ()
    sources: dict[str, str] = {}
    pending = [module]
    while pending:
        name = pending.pop()
        if name in sources or (name.startswith(beyond) and name != module):
            continue
        if path := _path_of(name):
            sources[name], imported = _read(path)
            sources |= _data_beside(path.parent)
            pending += imported
    return fingerprint(sources)


@cache
def _path_of(name: str) -> Path | None:
    path = _ROOT.joinpath(*name.split(".")).with_suffix(".py")
    return path if name.split(".")[0] in _OURS and path.is_file() else None


@cache
def _read(path: Path) -> tuple[str, list[str]]:
    """The source, and each name in its imports that may be a module's."""
    source, imported = path.read_text(encoding="utf-8"), list[str]()
    for package, listed in _IMPORT.findall(source):
        names = re.findall(r"[\w.]+", listed)
        imported += [package, *(f"{package}.{name}" for name in names)] if package else names
    return source, imported


@cache
def _data_beside(package: Path) -> dict[str, str]:
    """A package's words and prompts, in its folder or in one below that is no package."""
    plain = (own for own in package.iterdir() if not (own / "__init__.py").exists())
    paths = (path for folder in (package, *plain) for path in folder.glob("*.toml"))
    return {path.relative_to(_ROOT).as_posix(): path.read_text(encoding="utf-8") for path in paths}
