"""`sitrep settings`."""

from collections.abc import Iterator
from typing import Any

from cli.options import Format, Home
from cli.output import print_records
from cli.workspaces import settings_or_defaults
from sitrep.interface.options import Options


def settings(*, format: Format = "table", home: Home = None) -> None:
    """List every setting with its present value."""
    present = settings_or_defaults(home)
    rows = [
        *_listed(present, ""),
        *(r for n, s in present.systems.items() for r in _listed(s, f"{n}.")),
    ]
    print_records(format, ("setting", "value", "meaning"), rows)


def _listed(options: Options, prefix: str) -> Iterator[dict[str, Any]]:
    for name, field in type(options).model_fields.items():
        value = getattr(options, name)
        if isinstance(value, Options):
            yield from _listed(value, f"{prefix}{name}.")
        elif not isinstance(value, dict):
            shown = "(set)" if name == "webhook" and value else value  # it may hold a secret
            yield {"setting": prefix + name, "value": shown, "meaning": field.description}
