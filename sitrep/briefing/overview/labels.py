"""What the overview calls its measures, sides and times, in Korean or English."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

from sitrep.briefing.overview.clock import number_text, written
from sitrep.briefing.overview.contents import EVENTS, Caveat, Overview, Reason
from sitrep.briefing.settings import Language

_UNITS = (("days", 86_400), ("hours", 3600), ("minutes", 60), ("seconds", 1))


@cache
def _groups() -> dict[str, Any]:
    return tomllib.loads((files(__package__) / "labels.toml").read_text(encoding="utf-8"))


class Words:
    def __init__(self, language: Language, overview: Overview | None = None) -> None:
        self._at, self._overview = int(language == "en"), overview or Overview("", "")

    def __call__(self, name: str, *about: object, group: str = "page") -> str:
        return _groups()[group][name][self._at].format(*about)

    def group(self, name: str) -> dict[str, str]:
        return {key: both[self._at] for key, both in _groups()[name].items()}

    def measure(self, name: str) -> str:
        given = next((one.label for one in self._overview.measures if one.name == name), None)
        name = "rows" if name == EVENTS and not self._overview.has_events else name
        return (given or _groups()["measure"].get(name, (name, name)))[self._at]

    def cell(self, text: str | None, otherwise: str = "no_category") -> str:
        if text is None:
            return self(otherwise)
        return text if self._at else self._overview.words.get(text, text)

    def side(self, text: str | None) -> str:
        """Nothing, in a log that has no sides."""
        return self.cell(text, "no_side") if any(self._overview.sides) else ""

    def caveat(self, caveat: Caveat) -> str:
        return self(caveat.kind, f"{caveat.count:,}", caveat.subject, group="caveat")

    def reason(self, reason: Reason) -> str:
        if reason.kind == "measure":
            return f"{self.measure(reason.subject)} {number_text(reason.amount)}"
        return self(reason.kind, self.cell(reason.subject), number_text(reason.amount))

    def duration(self, seconds: float) -> str:
        """Its two largest units."""
        rest, parts = round(seconds), list[str]()
        for unit, size in _UNITS:
            count, rest = divmod(rest, size)
            if count or parts:
                parts.append(self(unit, f"{count:,}", group="duration") * bool(count))
        return " ".join(filter(None, parts[:2]))

    def between(self, start: float, end: float, step: float = 60) -> str:
        span = self._overview.span
        assert span
        is_one_day = start // 86_400 == end // 86_400
        first, last = written(span.kind, start, step), written(span.kind, end, step, not is_one_day)
        return first if start == end else f"{first} – {last}"

    def span(self) -> str:
        if not (span := self._overview.span):
            return ""
        if span.kind == "count":
            return f"{span.fields[0]} {self.between(span.start, span.end)}"
        length = span.end - span.start
        is_days = span.kind == "dated" and not (span.start % 86_400 or span.end % 86_400)
        step = 86_400 if is_days else 60 if length >= 600 or not length % 60 else 1
        zone = {"": "", "Z": " UTC"}.get(span.zone, f" UTC{span.zone}")
        lasting = f" ({self.duration(length - length % step)})" * (length >= 1 and not is_days)
        return f"{self.between(span.start, span.end, step)}{zone}{lasting}"
