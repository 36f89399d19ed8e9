"""The briefing's own words, in Korean or English."""

import tomllib
from importlib.resources import files

from sitrep.briefing.contents import Notice
from sitrep.briefing.settings import Language
from sitrep.verifier.verdict import Check
from sitrep.writer.report import Flag


class Labels:
    def __init__(self, language: Language) -> None:
        text = (files("sitrep.briefing") / "labels.toml").read_text(encoding="utf-8")
        self.language, self._groups = language, tomllib.loads(text)

    def __call__(self, name: str, *about: object, group: str = "page") -> str:
        """What has no label stands for itself."""
        both = self._groups[group].get(name)
        return both[self.language == "en"].format(*about) if both else name

    def notice(self, notice: Notice) -> str:
        return self(notice.kind, self(notice.subject, group="system"), group="notice")

    def flag(self, flag: Flag) -> str:
        return f"{self(flag.kind, group='concern')}: {flag.subject or flag.message}"

    def verdict(self, check: Check) -> str:
        if not check.confidence:
            return self("unjudged", group="verdict")
        # Rounded down, since no model is ever certain.
        return f"{self(check.label, group='verdict')} {min(99, int(100 * check.confidence))}%"
