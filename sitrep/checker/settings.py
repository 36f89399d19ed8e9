"""The checker's settings."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Self
from unicodedata import normalize

from pydantic import Field, model_validator

from sitrep.checker.lexicon import Lexicon, Usage
from sitrep.facts.roles import ROLES, named_role
from sitrep.facts.syntax import parse
from sitrep.facts.wording import words_in
from sitrep.interface.errors import InputError
from sitrep.interface.options import Options


def checked_lexicon(words: Mapping[str, str], roles: Mapping[str, str]) -> Lexicon:
    for word, expression in words.items():
        if not words_in(normalize("NFC", word)):
            raise InputError(f"The word {word!r} has no letters that carry meaning.")
        try:
            parse(expression)
        except InputError as error:
            raise InputError(f"The word {word}: {error}") from error
    for field, role in roles.items():
        if not named_role(role):
            raise InputError(
                f"{field} cannot be {role}. Give a unit, or one of: {', '.join(ROLES)}."
            )
    composed = ({normalize("NFC", key): own for key, own in one.items()} for one in (words, roles))
    return Lexicon({}, words=next(composed), roles=next(composed))


class Vocabulary(Options):
    words: dict[str, str] = Field(
        {}, description="A trade's words, each with its measure or its condition."
    )
    roles: dict[str, str] = Field({}, description="Fields' roles, or for a number its unit.")


class CheckerSettings(Vocabulary):
    types: dict[str, Vocabulary] = Field({}, description="Words and roles for one report type.")
    most_reports: int = Field(2000, gt=0, description="Most reports of a type that it learns from.")

    @property
    def lexicon(self) -> Lexicon:
        typed = {name: checked_lexicon(own.words, own.roles) for name, own in self.types.items()}
        by_type = {
            normalize("NFC", name): Usage(own.words, roles=own.roles) for name, own in typed.items()
        }
        return replace(checked_lexicon(self.words, self.roles), by_type=by_type)

    @model_validator(mode="after")
    def _can_be_read(self) -> Self:
        try:
            _ = self.lexicon
        except InputError as error:
            raise ValueError(str(error).rstrip(".")) from error
        return self


SETTINGS = CheckerSettings
PRESETS: dict[str, dict[str, Any]] = {}
