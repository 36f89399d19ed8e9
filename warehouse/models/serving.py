"""The writer and the checker as a workspace uses them: releases, settings and own templates."""

from dataclasses import dataclass
from pathlib import Path

from sitrep.artifacts.fingerprint import code_fingerprint, fingerprint
from sitrep.checker.checker import Checker
from sitrep.checker.lexicon import Lexicon
from sitrep.interface.errors import DamagedError, InputError
from sitrep.writer.card import Card
from sitrep.writer.writer import Writer
from warehouse.store.artifacts import Artifact
from warehouse.store.records import Records
from warehouse.store.releases import Releases
from warehouse.store.workspace import Workspace

TEMPLATES = "templates"  # the workspace's folder for its own


def serving_baseline(records: Records, system: str) -> Artifact | None:
    for row in records.read("baselines", system=system)[-1:]:
        if row["baseline_id"]:
            artifact = Artifact(records.workspace, "baselines", row["baseline_id"])
            return None if artifact.damage() else artifact
    return None


def own_templates(workspace: Workspace) -> dict[str, str]:
    """The text of each file, by its path in the workspace."""
    texts = {}
    for path in sorted((workspace.home / TEMPLATES).glob("*.txt")):
        name = f"{TEMPLATES}/{path.name}"
        try:
            texts[name] = path.read_text(encoding="utf-8-sig")
        except UnicodeDecodeError as error:
            raise InputError(f"{name} is not UTF-8. Save it again as UTF-8.") from error
    return texts


@dataclass(frozen=True)
class ServingWriter:
    """`folder` is the model's, and `baseline` that of the templates that stand behind it."""

    records: Records
    folder: Path | None
    baseline: Path | None

    @classmethod
    def of(cls, records: Records, folder: Path | None = None) -> "ServingWriter":
        champion = None if folder else Releases(records, "writer").champion()
        baseline = None if folder else serving_baseline(records, "writer")
        return cls(
            records, champion.folder if champion else folder, baseline.folder if baseline else None
        )

    @property
    def model_id(self) -> str | None:
        return next((one.name for one in (self.folder, self.baseline) if one), None)

    @property
    def basis(self) -> str | None:
        """Names all that a draft depends on beside its table. With nothing more, the model."""
        workspace = self.records.workspace
        words = workspace.settings.systems["checker"]
        more: tuple[object, ...]
        more = own_templates(workspace), words.words, words.roles, self._further_types()
        more += (words.model_dump()["types"],) * bool(words.types)
        return fingerprint(self.model_id, more) if any(more) else self.model_id

    def _further_types(self) -> list[str]:
        if not (self.folder and self.baseline):
            return []
        own, further = (Card.load(one).style.templates for one in (self.folder, self.baseline))
        return [fingerprint(text) for name, text in further.items() if name not in own]

    def load(self) -> Writer:
        first, *others = [Writer.load(one) for one in (self.folder, self.baseline) if one] or [
            Writer()
        ]
        writer = first.backed_by(*others) if others else first
        for name, text in own_templates(self.records.workspace).items():
            writer = writer.with_templates(text, name)
        given = self.records.workspace.settings.systems["checker"].lexicon
        return writer.with_words(given.over(_lexicon(_champion(self.records, "checker"))))


@dataclass(frozen=True)
class ServingChecker:
    """`sources` hold learned words. For each report type, the first that has it counts."""

    given: Lexicon
    sources: tuple[Artifact, ...]

    @classmethod
    def of(cls, records: Records, first: str = "checker") -> "ServingChecker":
        """The writer's text is judged by the writer's words `first`."""
        writers = [_champion(records, "writer"), serving_baseline(records, "writer")]
        checker = [_champion(records, "checker")]
        sources = checker + writers if first == "checker" else writers + checker
        given = records.workspace.settings.systems["checker"].lexicon
        return cls(given, tuple(filter(None, sources)))

    @property
    def id(self) -> str:
        sources, code = [one.id for one in self.sources], code_fingerprint(Checker.__module__)
        typed = {name: (own.words, own.roles) for name, own in self.given.by_type.items()}
        return fingerprint(self.given.words, self.given.roles, typed, sources, code)

    def load(self) -> Checker:
        lexicon = self.given
        for source in self.sources:
            lexicon = lexicon.over(_lexicon(source))
        return Checker(lexicon)


def _champion(records: Records, system: str) -> Artifact | None:
    try:
        return Releases(records, system).champion()
    except DamagedError:
        return None  # the steps that need the champion report this


def _lexicon(model: Artifact | None) -> Lexicon:
    """What it has learned. The settings' words count as they are now, not as they were."""
    if not model:
        return Lexicon()
    is_writer = Card.path(model.folder).exists()
    own = Card.load(model.folder).style.lexicon if is_writer else Checker.load(model.folder).lexicon
    return Lexicon(own.types)
