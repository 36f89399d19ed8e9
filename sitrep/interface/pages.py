"""What every HTML page shares: escaping, and a policy that lets it load nothing."""

import base64
import hashlib
import re
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup


def templates(package: str) -> Environment:
    """A package's templates. `inlined(name)` gives the text of a file beside them."""
    environment = Environment(
        loader=PackageLoader(package),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(digest=_digest, count="{:,}".format)
    folder = files(package) / "templates"
    environment.globals["inlined"] = lambda name: (folder / name).read_text(encoding="utf-8")
    return environment


def markdown_templates(package: str) -> Environment:
    return templates(package).overlay(autoescape=False, finalize=_as_text)


def _as_text(value: object) -> str:
    """On one line, and with nothing that Markdown would take for markup."""
    if isinstance(value, Markup):
        return value
    text = re.sub(r"[\\`*\[\]<>|~&#!$]|(?<!\w)_|_(?!\w)", r"\\\g<0>", " ".join(str(value).split()))
    return re.sub(r"^(\d*)([-+.)])(?= )", r"\1\\\2", text)


def _digest(source: str) -> str:
    """How a content security policy names the one inline style or script that it allows."""
    return "sha256-" + base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()
