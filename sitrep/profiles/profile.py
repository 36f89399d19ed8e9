"""A profile: one simulator's source, roles, words, measures and templates, in one file."""

from __future__ import annotations

import glob
import re
import tomllib
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, Self

import tomlkit
from pydantic import Field, ValidationError, model_validator

from sitrep.checker.settings import Vocabulary, checked_lexicon
from sitrep.interface.errors import InputError
from sitrep.reading.kinds import LOGS, name_key
from sitrep.reading.reader import read
from sitrep.reading.source import Source
from sitrep.writer.templates import MAX_CHARACTERS, read_templates

SHIPPED = Path(__file__).with_name("shipped")
_LONGEST_INLINE = 80
_NAME = r"^\w[\w-]{0,59}$"


class Profile(Vocabulary):
    """Its words and roles hold for the report types of its templates."""

    name: str = Field(pattern=_NAME, description="Names the source and its templates.")
    about: str = Field("", description="What kind of log it is for.")
    needs: tuple[str, ...] = Field((), description="The columns, after rename, that identify one.")
    source: Source = Source()
    overview: dict[str, Any] = Field({}, description="What the overview counts.")
    templates: str = ""

    @model_validator(mode="after")
    def _can_be_read(self) -> Self:
        try:
            checked_lexicon(self.words, self.roles)
            read_templates(self.templates)
        except InputError as error:
            raise ValueError(str(error).rstrip(".")) from error
        return self

    @classmethod
    def load(cls, path: Path) -> Profile:
        """With no `name`, it takes its file's."""
        if path.stat().st_size > MAX_CHARACTERS:
            raise InputError(f"{path} is larger than {MAX_CHARACTERS:,} bytes.")
        try:
            given = tomllib.loads(path.read_text(encoding="utf-8-sig"))
            return cls.model_validate({"name": slug(path.stem)} | given)
        except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
            raise InputError(f"{path} is not valid UTF-8 TOML: {error}.") from error
        except ValidationError as error:
            problems = (": ".join((*map(str, one["loc"]), one["msg"])) for one in error.errors())
            raise InputError(f"{path} is no profile: {'; '.join(problems)}.") from error

    @property
    def report_types(self) -> list[str]:
        return list(read_templates(self.templates))

    def fits(self, header: Iterable[str]) -> bool:
        renames = {name_key(old): new for old, new in self.source.rename.items()}
        names = {name_key(renames.get(name_key(name), name)) for name in header}
        return bool(self.needs) and names >= set(map(name_key, self.needs))

    def for_header(self, header: Sequence[str]) -> Profile:
        """Where `rename` knows several spellings of a column, only the file's is kept."""
        present, chosen = set(map(name_key, header)), dict[str, str]()
        for old, new in self.source.rename.items():
            if new not in chosen or (
                name_key(old) in present and name_key(chosen[new]) not in present
            ):
                chosen[new] = old
        return self.with_source(rename={old: new for new, old in chosen.items()})

    def reads(self, path: Path) -> bool:
        """Whether the file has every column that the source groups by or declares."""
        try:
            return set(read(path, LOGS, self.source).layout.fields) >= self.source.fields.keys()
        except InputError:
            return False

    def also_for(self, path: Path) -> Profile:
        return self.with_source(files=(*self.source.files, file_pattern(path)))

    def with_source(self, **changes: Any) -> Profile:
        return self.model_copy(update={"source": self.source.model_copy(update=changes)})

    def as_text(self) -> str:
        given = self.model_dump(mode="json", exclude_defaults=True, exclude={"templates"})
        is_literal = "'''" not in self.templates
        text = tomlkit.string(f"\n{self.templates}", literal=is_literal, multiline=True)
        tables = {key: as_table(own) for key, own in given.items() if isinstance(own, dict)}
        plain = {key: own for key, own in given.items() if key not in tables}
        return tomlkit.dumps(plain | {"templates": text} | tables)


def as_table(values: dict[str, Any]) -> Any:
    """A TOML table as a person would write it, with each short group on one line."""
    table = tomlkit.table()
    for key, own in values.items():
        if isinstance(own, dict):
            inline = tomlkit.inline_table()
            inline.update(own)
            is_nested = any(isinstance(one, dict) for one in own.values())
            is_long = is_nested or len(inline.as_string()) > _LONGEST_INLINE
            table[key] = as_table(own) if is_long else inline
        elif isinstance(own, str) and '"' in own and "'" not in own and own.isprintable():
            table[key] = tomlkit.string(own, literal=True)
        else:
            table[key] = own
    return table


def profiles_in(*folders: Path) -> list[Profile]:
    """Those of these folders, then those that come with sitrep."""
    paths = (path for folder in (*folders, SHIPPED) for path in sorted(folder.glob("*.toml")))
    return list(map(Profile.load, paths))


def slug(text: str) -> str:
    """A name for a source, without the date that a file's name may hold."""
    words = [word for word in re.split(r"[\W_]+", text.lower()) if word and not word.isdigit()]
    return "_".join(words)[:40].strip("_") or "log"


def checked_name(name: str) -> str:
    if not re.fullmatch(_NAME, name):
        raise InputError(f"{name} cannot name a source. Use up to 60 letters, digits, _ and -.")
    return name


def file_pattern(path: Path) -> str:
    """The file's name, with any date in it left open, so that the next night's log matches."""
    name = glob.escape(path.name)
    undated = re.sub(r"\d(?:[-_T.]?\d){5,}", "[0-9]*", name)
    return undated if any(map(str.isalpha, name.partition(".")[0])) else name
