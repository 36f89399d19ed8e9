"""Keeps a module importable under the name that an earlier release gave it."""

import sys
from collections.abc import Callable, Mapping
from functools import partial
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType

# What stands in for each former module.
FORMER: dict[str, Callable[[], ModuleType]] = {}


class _Finder(MetaPathFinder, Loader):
    def find_spec(self, fullname: str, path: object, target: object = None) -> ModuleSpec | None:
        return ModuleSpec(fullname, self) if fullname in FORMER else None

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = FORMER[module.__name__]()


def keep_former_names(package: str, homes: Mapping[str, str]) -> None:
    """`homes` gives each folder the modules that moved there, as `name` or as `former:present`."""
    for home, names in homes.items():
        for name in names.split():
            present = f"{home}.{name.rpartition(':')[2]}"
            FORMER[f"{package}.{name.partition(':')[0]}"] = partial(import_module, present)


def _system(name: str) -> ModuleType:
    module = ModuleType(f"sitrep.{name}.system")
    system = import_module("sitrep.training.systems").entry(name).system
    vars(module).update({"SYSTEM": system, f"{name.title()}System": system})
    return module


for _name in ("writer", "editor", "retriever", "verifier", "summarizer", "parser"):
    FORMER[f"sitrep.{_name}.system"] = partial(_system, _name)
sys.meta_path.append(_Finder())
