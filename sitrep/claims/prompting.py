"""Reads the few-shot prompts, from the built-in files or a user's."""

import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Literal, Self, get_args

from pydantic import Field, ValidationError, model_validator

from sitrep.claims.drafts import Draft
from sitrep.claims.settings import ClaimSettings, Language
from sitrep.interface.errors import InputError
from sitrep.interface.options import Options
from sitrep.language_model.model import Prompt
from sitrep.reading.lines import read_lines

Step = Literal["topic", "question", "answer", "false_answer"]
STEPS: tuple[Step, ...] = get_args(Step)
Kind = Literal["paraphrase", "swapped_roles", "changed_noun", "changed_verb"]
KINDS: tuple[Kind, ...] = get_args(Kind)

_BUILT_IN = Path(__file__).with_name("prompts")
_FIELD = re.compile(r"\{(\w+)\}")


class StepPrompt(Options):
    instruction: str
    template: str


class Shot(Options):
    title: str = ""
    evidence: str
    topic: str
    question: str
    answer: str
    false_answer: str


class VariationPrompt(Options):
    """Each example is a sentence, and what it becomes."""

    instruction: str
    examples: tuple[tuple[str, str], ...] = ()


class Prompts(Options):
    """One language's file. Each example serves all four steps."""

    topic: StepPrompt
    question: StepPrompt
    answer: StepPrompt
    false_answer: StepPrompt
    examples: tuple[Shot, ...] = ()
    variations: dict[Kind, VariationPrompt] = Field({})

    @model_validator(mode="after")
    def _uses_known_fields(self) -> Self:
        for done, step in enumerate(STEPS):
            known = ("title", "evidence", *STEPS[:done])
            used = set(_FIELD.findall(getattr(self, step).template))
            if not used or used - set(known):
                raise ValueError(f"{step}.template takes one or more of {{{'}, {'.join(known)}}}")
        return self

    def prompt(self, step: Step, draft: Draft) -> Prompt:
        wording = getattr(self, step)

        def filled(fields: Mapping[str, str]) -> str:
            return _FIELD.sub(lambda match: " ".join(fields[match[1]].split()), wording.template)

        shots = tuple((filled(vars(shot)), getattr(shot, step)) for shot in self.examples)
        fields = vars(draft) | {"title": draft.document.title}
        return Prompt(filled(fields), wording.instruction, shots)

    def variation(self, kind: Kind, draft: Draft) -> Prompt:
        wording = self.variations[kind]
        return Prompt(" ".join(draft.evidence.split()), wording.instruction, wording.examples)

    def cleaned(self, step: Step, reply: str) -> str:
        return first_line(reply, getattr(self, step).template.strip().rpartition("\n")[2])


def first_line(reply: str, label: str = "") -> str:
    """Without what models put around it: a label, quotation marks."""
    text = reply.replace("**", "").strip()
    if text.casefold().startswith(label.casefold()):
        text = text[len(label) :].strip()
    line = " ".join(text.partition("\n")[0].split())
    return re.sub(r"^[\"“'‘]([^\"“”]*)[\"”'’]$", r"\1", line)


def load_prompts(settings: ClaimSettings) -> dict[Language, Prompts]:
    own = Path(settings.prompts).expanduser() if settings.prompts else _BUILT_IN
    paths = {language: own / f"{language}.toml" for language in get_args(Language)}
    if not any(map(Path.is_file, paths.values())):
        raise InputError(f"claims.prompts: {own} holds neither ko.toml nor en.toml.")
    return {language: _completed(path) for language, path in paths.items()}


def _completed(path: Path) -> Prompts:
    """A user's file may leave the variations out."""
    built_in = _read(_BUILT_IN / path.name)
    own = _read(path) if path.is_file() else built_in
    return own.model_copy(update={"variations": built_in.variations | own.variations})


def _read(path: Path) -> Prompts:
    try:
        return Prompts.model_validate(tomllib.loads("\n".join(read_lines(path))))
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path} is not valid TOML: {error}.") from error
    except ValidationError as error:
        first = error.errors()[0]
        where = "".join(f"{part}: " for part in first["loc"])
        raise InputError(f"{path}: {where}{first['msg']}.") from error
