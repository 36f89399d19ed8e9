"""Sets a pretrained model up for the report types whose wording is loose."""

from dataclasses import replace

from sitrep.artifacts.pretrained import locate
from sitrep.writer.settings import WriterSettings
from sitrep.writer.style import Study
from sitrep.writer.t5 import pretrained_pieces

_MOST_UNKNOWN_LETTERS = 0.02


def of_loose_types(studied: Study, settings: WriterSettings) -> Study | None:
    """Their reports alone. A writer has one network, so this is None unless they are the most."""
    if not settings.prose.pretrained or settings.pretrained or settings.architecture != "t5":
        return None
    habits = studied.style.habits
    loose = [
        own
        for own in studied.reports
        if habits[own[0].judgement.passage.sheet.table.report_type].is_loose
    ]
    is_few = sum(map(len, loose)) <= settings.prose.most_reports
    return (
        replace(studied, reports=loose)
        if is_few and 2 * len(loose) > len(studied.reports)
        else None
    )


def can_spell(name: str, studied: Study) -> bool:
    """Whether the model's vocabulary has the reports' letters."""
    pieces, _ = pretrained_pieces(locate(name))
    letters = [c for own in studied.reports for one in own for c in one.text if c.isalpha()]
    return sum(c not in pieces for c in letters) <= _MOST_UNKNOWN_LETTERS * len(letters)


def for_prose(settings: WriterSettings) -> WriterSettings:
    """Values are spelled out, since a slot that few reports use cannot be learned."""
    own = {"pretrained": settings.prose.pretrained, "schedule": settings.prose.schedule}
    return settings.model_copy(update=own | {"mode": "plain", "added_words": 0, "dropout": 0.1})
