"""A model's card: all that it knows apart from its weights, as `SYSTEM.json` in its folder."""

import os
from pathlib import Path
from typing import ClassVar, Self

from pydantic import TypeAdapter, ValidationError

from sitrep.interface.errors import DamagedError, InputError


class SystemCard:
    """The base of each system's dataclass."""

    system: ClassVar[str]

    @classmethod
    def path(cls, folder: Path) -> Path:
        return folder / f"{cls.system}.json"

    def save(self, folder: Path) -> None:
        # By rename, since each process of a training may save it.
        staged = folder / f".{os.getpid()}.json"
        staged.write_bytes(TypeAdapter(type(self)).dump_json(self))
        staged.replace(self.path(folder))

    @classmethod
    def load(cls, folder: Path) -> Self:
        if not (path := cls.path(folder)).is_file():
            raise InputError(
                f"{folder} holds no {cls.system}. Make one with `sitrep export {cls.system} DIR`."
            )
        try:
            return TypeAdapter(cls).validate_json(path.read_bytes())
        except ValidationError as error:
            raise DamagedError(f"{path} is damaged: {error.errors()[0]['msg']}.") from error
