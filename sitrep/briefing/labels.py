"""The briefing's own words, in Korean or English."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from functools import cache
from importlib.resources import files
from typing import Any

from sitrep.briefing.contents import Correction, Notice
from sitrep.briefing.settings import Language
from sitrep.facts.report import DOUBTED, LOOSE_PROSE, Report
from sitrep.verifier.verdict import Check


@cache
def _groups() -> dict[str, Any]:
    return tomllib.loads((files("sitrep.briefing") / "labels.toml").read_text(encoding="utf-8"))


class Labels:
    def __init__(self, language: Language, type_names: Mapping[str, str] | None = None) -> None:
        self.language, self._type_names = language, type_names or {}

    def __call__(self, name: str, *about: object, group: str = "page") -> str:
        """What has no label stands for itself."""
        both = _groups()[group].get(name)
        return both[self.language == "en"].format(*about) if both else name

    def groups(self, *names: str) -> dict[str, dict[str, str]]:
        """Labels for the page's script, with their blanks left open."""
        at = self.language == "en"
        return {
            group: {name: both[at] for name, both in _groups()[group].items()} for group in names
        }

    def type(self, report_type: str) -> str:
        return self._type_names.get(report_type, report_type)

    def notice(self, notice: Notice) -> str:
        subject = self(notice.subject, group="system")
        if notice.kind == "failed":
            step, _, system = notice.subject.partition(" ")
            subject = f"{self(step, group='step')} {self(system, group='system')}".strip()
        if notice.kind not in _groups()["notice"]:
            return notice.sentence or notice.kind
        said = self(notice.kind, subject, f"{notice.count:,}", group="notice")
        if notice.kind in ("refused_file", "quarantined"):
            said += f" {self.cause(notice.detail)}"
        return said.strip()

    def cause(self, detail: str) -> str:
        """The reader's messages are English. A Korean page says what kind of fault each is."""
        causes = _groups()["cause"] if self.language == "ko" else {}
        return next((said for words, said in causes.items() if re.search(words, detail, re.I)), "")

    def doubts(self, report: Report) -> Iterator[str]:
        """A line for each statement in doubt, with what the table gives."""
        flagged = {flag.subject for flag in report.flags if flag.doubts_a_statement}
        doubted = [
            one for one in report.statements if one.verdict in DOUBTED and one.text in flagged
        ]
        for one in doubted:
            given = self("gives", one.expected) if one.expected else ""
            basis = f"({one.expression})" if one.expression else ""
            said = f"{self(one.verdict, group='ruling')}: {one.text}"
            yield " ".join(filter(None, (said, given, basis)))

    def concerns(self, report: Report) -> Iterator[str]:
        """The doubts, and a line for each other flag."""
        yield from (doubted := list(self.doubts(report)))
        for flag in report.flags:
            if flag == LOOSE_PROSE:
                yield self("loose_prose")
            elif not (flag.doubts_a_statement and doubted):
                about = flag.subject or flag.message * (self.language == "en")
                yield ": ".join(filter(None, (self(flag.kind, group="concern"), about)))

    def untranslated(self, report: Report) -> list[str]:
        """What was recorded in English alone, and `concerns` leaves out."""
        flags = report.flags if self.language != "en" else ()
        flags = tuple(flag for flag in flags if flag != LOOSE_PROSE)
        known = _groups()["self_evident"]["kinds"]
        return [flag.message for flag in flags if not (flag.subject or flag.kind in known)]

    def fate(self, correction: Correction) -> str:
        """Why a correction is in its state."""
        one = correction
        who = one.decided_by if one.state in ("accepted", "refused") else one.other
        is_false = one.state == "accepted" and one.report.count("contradicted")
        said = self("overruled" if is_false else one.state, one.file, group="fate")
        return f"{said} ({who})" if who else said

    def verdict(self, check: Check) -> str:
        """With no figure: a model's confidence is no proof, and must not look like one."""
        return self(check.label if check.confidence else "unjudged", group="verdict")
