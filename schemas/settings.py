"""The settings file, `sitrep.toml`."""

from __future__ import annotations

import tomllib
from collections.abc import Callable, Iterator, Mapping
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any, Literal

from pydantic import Field, ValidationError, field_validator

from sitrep.briefing.overview.settings import OverviewSettings
from sitrep.briefing.settings import BriefingSettings
from sitrep.claims import settings as claim_settings
from sitrep.interface.errors import InputError
from sitrep.interface.options import Options, overlaid
from sitrep.language_model import settings as language_model_settings
from sitrep.metrics.settings import GateSettings, MetricSettings
from sitrep.reading.source import Source
from sitrep.training.systems import SYSTEMS

SETTINGS_FILE = "sitrep.toml"
PRETRAINED = "pretrained"  # the workspace's folder for what `sitrep pull` brings
DEFAULT_SOURCE = "default"
PRESET_MINUTES = {"tiny": 3, "cpu": 30, "gpu": 120, "paper": 1440}


class IngestSettings(Options):
    max_bad_share: float = Field(
        0.25, ge=0, le=1, description="A file with a larger share of bad rows is refused whole."
    )
    settle_seconds: float = Field(
        2, ge=0, description="A file must be unchanged for this long before it is read."
    )


class SplitSettings(Options):
    min_exercises: int = Field(
        20, gt=0, description="With fewer exercises in a source, its tables are split one by one."
    )


class DocumentSettings(Options):
    include_reports: bool = Field(
        True, description="Search and verify against the reports that people wrote, too."
    )


class TrainingSettings(Options):
    systems: tuple[str, ...] = Field(tuple(SYSTEMS), description="The systems that are trained.")
    minutes: float = Field(gt=0, description="Time budget of each training. The preset sets it.")
    min_examples: int = Field(10, gt=0, description="With fewer, nothing is trained.")
    full_retrain_days: float = Field(
        7, ge=0, description="Start afresh this often, and go on from the champion between."
    )
    seeds: tuple[int, ...] = Field(
        (0,), min_length=1, description="One model a seed; the best on dev challenges."
    )
    workers: int = Field(1, gt=0, description="Trainings at once on one machine.")
    processes: int = Field(1, gt=0, description="Accelerate processes in a training: one a GPU.")
    runner: Literal["local", "ray"] = Field("local", description="Where trainings run.")
    ray_address: str | None = Field(None, description="A Ray cluster. Unset starts a local one.")
    work_pool: str | None = Field(
        None, description="A Prefect work pool, such as a GPU host's, that runs a night's models."
    )

    @field_validator("systems")
    @classmethod
    def _are_known(cls, names: tuple[str, ...]) -> tuple[str, ...]:
        if unknown := [name for name in names if name not in SYSTEMS]:
            raise ValueError(f"{unknown[0]} is not one of {', '.join(SYSTEMS)}")
        return names


class OutputSettings(Options):
    max_reports: int = Field(
        20_000, gt=0, description="Most reports written in one run. The rest wait for the next."
    )


class NotifySettings(Options):
    webhook: str | None = Field(
        None, pattern="^https?://", description="Gets a JSON POST on a failure or a rejected model."
    )


class HealthSettings(Options):
    night_hours: float = Field(
        36, ge=0, description="With no night for this long, the schedule has stopped. 0: never."
    )
    feed_days: float = Field(
        4, ge=0, description="With no new log for this long, the feed is silent. 0: never."
    )
    min_free_gb: float = Field(
        1, ge=0, description="The disk is low under this, or under what two nights may need."
    )


class GcSettings(Options):
    nightly: bool = Field(True, description="End each night by removing what is not kept.")
    keep: int = Field(
        3, ge=0, description="Earlier releases that each system keeps, and as many challengers."
    )
    briefing_days: int = Field(
        45, ge=0, description="Days of dated pages that out/briefings keeps. 0 keeps all."
    )
    prefect_days: int = Field(
        30, ge=0, description="Days of runs and logs that `sitrep up` keeps. 0 keeps all."
    )


class Settings(Options):
    preset: Literal["tiny", "cpu", "gpu", "paper"] = Field(
        "cpu", description="Defaults for each system and for the time budget."
    )
    synthetic: bool = Field(False, description="Mark every metric as made from simulated data.")
    ingest: IngestSettings = IngestSettings()
    split: SplitSettings = SplitSettings()
    documents: DocumentSettings = DocumentSettings()
    claims: claim_settings.ClaimSettings
    language_model: language_model_settings.LanguageModelSettings
    training: TrainingSettings
    metrics: MetricSettings = MetricSettings()
    gate: GateSettings = GateSettings()
    output: OutputSettings = OutputSettings()
    briefing: BriefingSettings = BriefingSettings()
    notify: NotifySettings = NotifySettings()
    health: HealthSettings = HealthSettings()
    gc: GcSettings = GcSettings()
    sources: dict[str, Source] = Field({})
    overview: dict[str, OverviewSettings] = Field({}, description="What it counts, by source.")
    systems: dict[str, Any] = Field({})

    @classmethod
    def load(cls, path: Path, as_if_pulled: bool = False) -> Settings:
        def is_pulled(name: str) -> bool:
            return as_if_pulled or (path.parent / PRETRAINED / name).is_dir()

        try:
            return cls.from_mapping(tomllib.loads(path.read_text(encoding="utf-8-sig")), is_pulled)
        except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
            raise InputError(f"{path} is not valid UTF-8 TOML: {error}.") from error
        except InputError as error:
            raise InputError(f"{path}: {error}") from error

    @classmethod
    def from_mapping(
        cls, given: Mapping[str, Any], is_pulled: Callable[[str], bool] = lambda name: False
    ) -> Settings:
        """Each system has a table of its own name, laid over its preset."""
        preset = str(given.get("preset", "cpu"))
        systems = {
            name: _system_settings(name, preset, given, is_pulled)
            # A shared table is checked first, so that a mistake in it is named by its own place.
            for name in sorted(SYSTEMS, key=lambda name: bool(SYSTEMS[name].shares))
        }
        rest = {name: value for name, value in given.items() if name not in SYSTEMS}
        defaults = {
            "training": {"minutes": PRESET_MINUTES.get(preset, 1)},
            "claims": claim_settings.PRESETS.get(preset, {}),
            "language_model": language_model_settings.PRESETS.get(preset, {}),
        }
        return _checked(cls, overlaid(defaults, rest) | {"systems": systems})

    @property
    def entailment(self) -> str | None:
        """The verifier's entailment model, which also vets generated claims."""
        return self.systems["verifier"].entailment.pretrained or None

    def pretrained(self) -> list[str]:
        """Every model that these settings name, by hub name or folder."""
        return list(self.pretrained_users())

    def pretrained_users(self) -> dict[str, list[str]]:
        """For each of those models, the parts of sitrep that start from it."""
        users: dict[str, list[str]] = {}
        for system in self.training.systems:
            for name in self.systems[system].pretrained_models():
                users.setdefault(name, []).append(system)
        if self.language_model.model and not self.language_model.url:
            users.setdefault(self.language_model.model, []).append("language model")
        return users

    def source_for(self, path: Path, name: str | None = None) -> tuple[str, Source]:
        """The source called `name`, or else the first whose `files` match the end of `path`."""
        sources = {**self.sources, DEFAULT_SOURCE: self.sources.get(DEFAULT_SOURCE, Source())}
        if name is not None and name not in sources:
            raise InputError(f"There is no source named {name}. Choose from: {', '.join(sources)}.")
        matching = (
            candidate
            for candidate, source in sources.items()
            if any(_matches(path, pattern) for pattern in source.files)
        )
        name = name or next(matching, DEFAULT_SOURCE)
        return name, sources[name]


def texts_in(path: Path) -> Iterator[str]:
    """Each text that the user has set in a settings file."""
    tables = [tomllib.loads(path.read_text(encoding="utf-8-sig"))]
    for table in tables:
        tables += (value for value in table.values() if isinstance(value, dict))
        yield from (value for value in table.values() if isinstance(value, str))


def _system_settings(
    name: str, preset: str, given: Mapping[str, Any], is_pulled: Callable[[str], bool]
) -> Any:
    """What a preset changes once its models are pulled suits those models alone, so it is left
    out where the user has chosen others."""
    entry = SYSTEMS[name]
    shared = {other: given[other] for other in entry.shares if other in given}

    def over(defaults: Mapping[str, Any]) -> Any:
        values = overlaid(overlaid(defaults, given.get(name, {})), shared)
        return _checked(entry.settings_type, values, name)

    plain = entry.presets.get(preset, {})
    if changes := entry.once_pulled.get(preset):
        needed = set(entry.settings_type(**changes).pretrained_models())
        if all(map(is_pulled, needed)):
            settings = over(overlaid(plain, changes))
            if needed <= set(settings.pretrained_models()):
                return settings
    return over(plain)


def _matches(path: Path, pattern: str) -> bool:
    ending = path.absolute().parts[-len(Path(pattern).parts) :]
    return fnmatchcase("/".join(ending).lower(), pattern.lower())


def _checked(options: Any, values: Any, *prefix: str) -> Any:
    try:
        return options.model_validate(values)
    except ValidationError as error:
        problems = (
            ".".join(map(str, (*prefix, *problem["loc"])))
            + ": "
            + (
                "there is no such setting"
                if problem["type"] == "extra_forbidden"
                else problem["msg"]
            )
            for problem in error.errors()
        )
        raise InputError("; ".join(problems) + ".") from error
