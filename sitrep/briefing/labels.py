"""The briefing's own words, in Korean or English."""

import tomllib
from collections.abc import Iterator
from importlib.resources import files

from sitrep.briefing.contents import Notice
from sitrep.briefing.settings import Language
from sitrep.facts.report import DOUBTED, Report, Statement
from sitrep.verifier.verdict import Check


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

    def concerns(self, report: Report) -> Iterator[str]:
        """A line for each statement in doubt, with what the table gives, and each other flag."""
        flagged = {flag.subject for flag in report.flags if flag.doubts_a_statement}
        doubted = [
            one for one in report.statements if one.verdict in DOUBTED and one.text in flagged
        ]
        for one in doubted:
            given = self("gives", one.expected) if one.expected else ""
            basis = f"({one.expression})" if one.expression else ""
            said = f"{self(one.verdict, group='ruling')}: {one.text}"
            yield " ".join(filter(None, (said, given, basis)))
        for flag in report.flags:
            if not (flag.doubts_a_statement and doubted):
                yield f"{self(flag.kind, group='concern')}: {flag.subject or flag.message}"

    def ruling(self, statement: Statement) -> str:
        verdict = self(statement.verdict, group="ruling")
        return f"{verdict}: {statement.expression}" if statement.expression else verdict

    def verdict(self, check: Check) -> str:
        if not check.confidence:
            return self("unjudged", group="verdict")
        # Rounded down, since no model is ever certain.
        return f"{self(check.label, group='verdict')} {min(99, int(100 * check.confidence))}%"
