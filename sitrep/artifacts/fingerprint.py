"""Fingerprints of values and of code. They name artifacts, and decide what need not run again."""

import ast
import hashlib
import json
from functools import cache
from pathlib import Path

_ROOT = Path(__file__).parents[2]
_OURS = ("sitrep", "schemas", "warehouse", "tasks")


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
        path = _ROOT.joinpath(*name.split(".")).with_suffix(".py")
        if name in sources or name.split(".")[0] not in _OURS or not path.is_file():
            continue
        if name.startswith(beyond) and name != module:
            continue
        sources[name] = path.read_text(encoding="utf-8")
        sources |= _data_beside(path.parent)
        for node in ast.walk(ast.parse(sources[name])):
            if isinstance(node, ast.Import):
                pending += [alias.name for alias in node.names]
            elif isinstance(node, ast.ImportFrom) and node.module:
                pending += [node.module, *(f"{node.module}.{alias.name}" for alias in node.names)]
    return fingerprint(sources)


@cache
def _data_beside(package: Path) -> dict[str, str]:
    """A package's words and prompts, in its folder or in one below that is no package."""
    plain = (own for own in package.iterdir() if not (own / "__init__.py").exists())
    paths = (path for folder in (package, *plain) for path in folder.glob("*.toml"))
    return {path.relative_to(_ROOT).as_posix(): path.read_text(encoding="utf-8") for path in paths}
