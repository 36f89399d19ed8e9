"""Keeps a module importable under the name that an earlier release gave it."""

import sys
from collections.abc import Mapping
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType


class _FormerNames(MetaPathFinder, Loader):
    def __init__(self, homes: Mapping[str, str]) -> None:
        self._homes = homes

    def find_spec(self, fullname: str, path: object, target: object = None) -> ModuleSpec | None:
        return ModuleSpec(fullname, self) if fullname in self._homes else None

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = import_module(self._homes[module.__name__])


def keep_former_names(package: str, homes: Mapping[str, str]) -> None:
    """`homes` gives each folder the modules that moved there, as `name` or as `former:present`."""
    moved = {
        f"{package}.{name.partition(':')[0]}": f"{home}.{name.rpartition(':')[2]}"
        for home, names in homes.items()
        for name in names.split()
    }
    sys.meta_path.append(_FormerNames(moved))
