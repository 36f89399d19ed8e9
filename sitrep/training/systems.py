"""What the pipeline asks of a system and of its problem, and the list of systems."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

from sitrep.artifacts.fingerprint import code_fingerprint
from sitrep.interface.errors import InputError

if TYPE_CHECKING:
    from sitrep.data.example import Example
    from sitrep.interface.options import Options
    from sitrep.metrics.metric import Counts, Metric
    from sitrep.metrics.settings import MetricSettings
    from sitrep.training.job import Job, Outcome


class Problem(Protocol):
    """The judge that rival methods share."""

    kind: str
    input_type: type
    metrics: Sequence["Metric"]
    gate_metric: "Metric"
    safety_metric: "Metric | None"
    example_metric: "Metric"

    def describe(self, input: Any) -> str:
        """The input as text. Two examples with the same text are the same question."""

    def baseline(self, inputs: Sequence[Any]) -> list[str]:
        """The trivial answers that a first model has to beat."""

    def count(
        self, examples: Sequence["Example[Any]"], predictions: Sequence[str]
    ) -> dict[str, "Counts"]: ...


class Model(Protocol):
    def predict(self, inputs: Sequence[Any]) -> list[str]: ...

    def strangeness(self, inputs: Sequence[Any]) -> Mapping[str, float]:
        """Shares, from 0 to 1, of what the model is unprepared for in new inputs, by kind."""


@dataclass(frozen=True)
class System:
    """A package's `fit.fit` and `answers.load`, with its settings. `fit` never sees test rows."""

    package: str
    settings: "Options"

    def pretrained(self) -> Sequence[str]:
        """The models that `fit` starts from, by hub name or folder."""
        return self.settings.pretrained_models()

    def fit(
        self,
        train: Sequence["Example[Any]"],
        dev: Sequence["Example[Any]"],
        upstream: Mapping[str, Path],
        folder: Path,
        job: "Job",
    ) -> "Outcome":
        fit = import_module(f"{self.package}.fit").fit
        return fit(train, dev, upstream, folder, self.settings, job)

    def load(self, folder: Path) -> Model:
        return import_module(f"{self.package}.answers").load(folder)

    def untrained(self, index: Path) -> Model | None:
        """What a system that reads documents can do on them with no training, if anything."""
        return import_module(f"{self.package}.answers").untrained(self.settings, index)


@dataclass(frozen=True)
class Method:
    """A row of an experiment: changes to the settings, and maybe a model for each slice.

    It is left out, unless it is asked for, while the system that it `needs` has no release.
    """

    title: str
    changes: Mapping[str, Any]
    per_slice: bool = False
    needs: str | None = None


@dataclass(frozen=True)
class Baseline:
    """The settings that make `fit` quick: `changes`, and of the user's only those in `keeps`."""

    name: str
    changes: Mapping[str, Any]
    keeps: tuple[str, ...]


@dataclass(frozen=True)
class Entry:
    """A system's package. Each of its modules loads when it is needed.

    `upstream` names the systems whose champions `fit` is given. One that `reads_documents` is
    given their `index` too, and finds one in its folder when it is loaded. Systems are trained and
    released by `wave`, so that tonight's parser and retriever serve those that follow.

    A `baseline` serves while there is no release. A first model must match it; `fit` is given its
    folder, and so is the problem's `adopt`. `shares` are other systems whose settings stand in
    this one's, under their names. A model that holds its baseline `may_tie` with it. One that
    `embeds` another system trains a model of it, and keeps that in its own folder.
    """

    package: str
    upstream: tuple[str, ...] = ()
    reads_documents: bool = False
    wave: int = 0
    baseline: Baseline | None = None
    shares: tuple[str, ...] = ()
    may_tie: bool = False
    embeds: tuple[str, ...] = ()

    @property
    def settings_type(self) -> "type[Options]":
        return import_module(f"{self.package}.settings").SETTINGS

    @property
    def presets(self) -> Mapping[str, Mapping[str, Any]]:
        return import_module(f"{self.package}.settings").PRESETS

    @property
    def once_pulled(self) -> Mapping[str, Mapping[str, Any]]:
        """By preset, what changes in a workspace that has the models which those changes name."""
        return getattr(import_module(f"{self.package}.settings"), "ONCE_PULLED", {})

    @property
    def methods(self) -> Mapping[str, Method]:
        return import_module(f"{self.package}.experiment").METHODS

    @property
    def paper_metrics(self) -> Sequence[str]:
        return import_module(f"{self.package}.experiment").METRICS

    def system(self, settings: "Options") -> System:
        return System(self.package, settings)

    def open(self, folder: Path) -> Any:
        """A release, for another system, which may use no more of it than a protocol says."""
        return import_module(f"{self.package}.answers").load(folder)

    def code(self, *modules: str) -> list[str]:
        """Fingerprints of these modules, here and in the systems that it `embeds`."""
        packages = (self.package, *(SYSTEMS[name].package for name in self.embeds))
        return [code_fingerprint(f"{one}.{module}") for one in packages for module in modules]

    def problem(self, settings: "MetricSettings") -> Problem:
        return import_module(f"{self.package}.problem").PROBLEM(settings)


TEMPLATES = {"architecture": "templates", "templates": True, "pretrained": None}
SYSTEMS = {
    "writer": Entry(
        "sitrep.writer",
        baseline=Baseline("templates", TEMPLATES, ("checker", "fullest_references")),
        shares=("checker",),
        may_tie=True,
    ),
    "checker": Entry("sitrep.checker", may_tie=True),
    "parser": Entry("sitrep.parser"),
    "retriever": Entry("sitrep.retriever", reads_documents=True, may_tie=True),
    "editor": Entry("sitrep.editor", ("parser",), wave=1),
    "summarizer": Entry("sitrep.summarizer", ("parser",), wave=1, embeds=("writer",)),
    "verifier": Entry("sitrep.verifier", reads_documents=True, wave=1, may_tie=True),
}


def entry(name: str) -> Entry:
    if name not in SYSTEMS:
        raise InputError(f"There is no system named {name}. Choose from: {', '.join(SYSTEMS)}.")
    return SYSTEMS[name]


def named(names: str | None) -> list[str]:
    """The systems in a list with commas, each checked to exist."""
    return [name for name in map(str.strip, (names or "").split(",")) if name and entry(name)]


def in_waves(names: Sequence[str]) -> list[list[str]]:
    waves = sorted({entry(name).wave for name in names})
    return [[name for name in names if entry(name).wave == wave] for wave in waves]
