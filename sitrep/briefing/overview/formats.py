"""The overview's part of the briefing's page and of its Markdown."""

from markupsafe import Markup

from sitrep.briefing.contents import Briefing, Summary
from sitrep.briefing.settings import Language


class OverviewPart:
    """What the briefing's templates know as `overview`."""

    style = script = ""

    def __init__(self, briefing: Briefing, language: Language) -> None:
        self._briefing, self._language = briefing, language

    def html(self) -> Markup:
        return Markup()

    def markdown(self) -> Markup:
        return Markup()

    def remarks(self, summary: Summary, place: int) -> list[str]:
        """Why a report is in the summary, and what else it stands for."""
        return []
