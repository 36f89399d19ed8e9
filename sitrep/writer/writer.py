"""Writes reports: by a user's template, the network, a learned or starter template, or reading
out."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from dataclasses import replace
from difflib import get_close_matches
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from sitrep.checker.checker import Checker
from sitrep.checker.lexicon import Lexicon
from sitrep.data.table import Table
from sitrep.facts.report import DOUBTED, LOOSE_PROSE, Flag, Report
from sitrep.facts.sheet import Sheet
from sitrep.interface.errors import InputError
from sitrep.writer.filling import filled
from sitrep.writer.habits import FREE_PROSE
from sitrep.writer.prose_search import ProseSearch
from sitrep.writer.readout import read_out
from sitrep.writer.search import Search, is_sound
from sitrep.writer.stored_search import StoredSearch
from sitrep.writer.templates import Book, fitting, read_templates
from sitrep.writer.vetting import ENTAILMENT, Vetting
from sitrep.writer.zeros import without_zeros

if TYPE_CHECKING:
    from sitrep.writer.card import Card
    from sitrep.writer.decoder import Decode
    from sitrep.writer.encoding import Source
    from sitrep.writer.style import Style

NO_MODEL = "No model has been released yet, so the table is read out field by field."
_GARBLED = ("unusual_wording", "unfinished")
_MOST_TRIED = 12  # templates that fit a table, and are then checked against it


class Writer:
    """`Writer.load(folder)` opens a release. `Writer()` has no model and reads tables out."""

    def __init__(self) -> None:
        self.card: Card | None = None
        self.checker = Checker()
        self._decoders: dict[str, Decode] = {}
        self._vetting: Vetting | None = None
        self._styles: list[Style] = []
        self._own: dict[str, list[Book]] = {}

    @classmethod
    def load(cls, folder: str | PathLike[str]) -> Writer:
        from sitrep.artifacts.manifest import verify_if_sealed
        from sitrep.writer.card import Card
        from sitrep.writer.decoder import open_decoder

        verify_if_sealed(Path(folder))
        writer = cls()
        writer.card = card = Card.load(Path(folder))
        writer.checker, writer._styles = Checker(card.style.lexicon), [card.style]
        writer._decoders = {
            n: open_decoder(Path(folder, n), card) for n in set(card.served.values())
        }
        if Path(folder, ENTAILMENT).is_dir():
            writer._vetting = Vetting(Path(folder, ENTAILMENT))
        return writer

    def with_templates(self, text: str, name: str = "templates") -> Writer:
        """A writer that tries these templates first. `name` is what messages call their file."""
        writer, books = copy(self), read_templates(text, name)
        writer._own = {
            kind: [*self._own.get(kind, ()), *filter(None, [books.get(kind)])]
            for kind in (*self._own, *books)
        }
        return writer

    def with_words(self, lexicon: Lexicon) -> Writer:
        """A writer whose checks also know these words. Those of the settings overrule its own."""
        writer, own = copy(self), self.checker.lexicon
        writer.checker = Checker(replace(lexicon, types={}).over(own).over(lexicon))
        return writer

    def backed_by(self, other: Writer) -> Writer:
        """A writer that falls back on the other's templates where it has none for a type."""
        writer = copy(self)
        writer._styles = [*self._styles, *other._styles]
        templated = {name for style in self._styles for name in style.templates}
        further = {
            n: usage for n, usage in other.checker.lexicon.types.items() if n not in templated
        }
        writer.checker = Checker(Lexicon(further).over(self.checker.lexicon))
        return writer

    @property
    def templates(self) -> Mapping[str, str]:
        """Each type's learned templates, as text that `with_templates` takes."""
        return {
            name: text for style in self._styles[::-1] for name, text in style.templates.items()
        }

    @property
    def loose_types(self) -> set[str]:
        """Those whose reports are each worded for their own table, and give only some of it."""
        return {name for s in self._styles for name, own in s.habits.items() if own.is_loose}

    def check(self, text: str, table: Table) -> Report:
        """Judge any text, such as an analyst's own, with the words that the writer has learned."""
        return self.checker.check(text, table)

    def write(self, tables: Sequence[Table]) -> list[Report]:
        """A report for each table, in order."""
        self._refuse_misspelt_fields(tables)
        sheets = list(map(self.checker.sheet, tables))
        tried = [self._by_own_template(sheet) for sheet in sheets]
        reports = [report for report, _ in tried]
        for at, sheet in enumerate(sheets):
            if not reports[at] and self.card and sheet.table.report_type in self.card.templated:
                reports[at] = self._by_template(sheet)
        pending = [at for at, report in enumerate(reports) if not report]
        drafts = dict(zip(pending, self._by_model([sheets[at] for at in pending]), strict=True))
        for at, draft in drafts.items():
            # Reading out a long table takes as long as its report, so it is not done in vain.
            is_new = isinstance(draft, Flag) and not self._style(sheets[at])
            if is_new and (starter := self._by_own_template(sheets[at], starters=True)[0]):
                reports[at], tried[at] = starter, (starter, [])
        written = (
            self._with_caveats(report or self._settled(drafts[at], sheet), sheet)
            for at, (report, sheet) in enumerate(zip(reports, sheets, strict=True))
        )
        return [
            report if own else self._or_starter(self._as_learned(report, sheet, notes), sheet)
            for report, sheet, (own, notes) in zip(written, sheets, tried, strict=True)
        ]

    def _or_starter(self, report: Report, sheet: Sheet) -> Report:
        """A starter template writes until something learned has a text with no flag."""
        if report.written_by != "read_out" and not report.flags:
            return report
        starter, notes = self._by_own_template(sheet, starters=True)
        return starter or replace(report, notes=tuple(dict.fromkeys((*report.notes, *notes))))

    def _as_learned(self, report: Report, sheet: Sheet, notes: list[str]) -> Report:
        if self._is_free(sheet) and report.written_by != "read_out":
            is_loose = sheet.table.report_type in self.loose_types
            report = report.flagged(LOOSE_PROSE if is_loose else FREE_PROSE).without_chance_proofs()
        return replace(report, notes=(*report.notes, *notes))

    def _style(self, sheet: Sheet) -> Style | None:
        """The first that has templates for the type, or else any that knows it."""
        kind = sheet.table.report_type
        knowing = [style for style in self._styles if kind in style.habits]
        return next(
            (style for style in knowing if kind in style.templates), knowing[0] if knowing else None
        )

    def _is_free(self, sheet: Sheet) -> bool:
        style = self._style(sheet)
        return bool(style and style.habits[sheet.table.report_type].is_free)

    def _learned(self, sheet: Sheet) -> list[Book]:
        style, kind = self._style(sheet), sheet.table.report_type
        return [style.books[kind]] if style and kind in style.templates else []

    def _by_own_template(
        self, sheet: Sheet, starters: bool = False
    ) -> tuple[Report | None, list[str]]:
        """The text, or why the user's templates give none. Their wording may leave fields out.
        That is flagged, as it is in any text."""
        kind, doubts = sheet.table.report_type, []
        books = [book for book in self._own.get(kind, ()) if book.starter == starters]
        for report in self._filled(books, sheet):
            if not report.count(*DOUBTED):
                return report, []
            doubts += [flag.message for flag in report.flags if flag.doubts_a_statement]
        learned = {name for style in self._styles for name in style.habits}
        others = self._own.keys() - learned if kind not in self._own else ()
        return None, [
            *(f"Your template is passed over. {why}" for why in doubts[:1]),
            *(
                f"Your templates are for [{one}], not [{kind}]."
                for one in get_close_matches(kind, others, 1, 0.75)
            ),
        ]

    def _by_template(self, sheet: Sheet) -> Report | None:
        """The first that is sound. One that says "0 of" or leaves a number unproved comes last."""
        sound = []
        # Free prose is learned by the sentence, so that its templates say less than its reports.
        is_free = self._is_free(sheet)
        for report in self._filled(self._learned(sheet), sheet):
            unproved = {one.start for one in report.statements if one.verdict != "proved"}
            if all(is_free and flag.kind == "omission" for flag in report.flags):
                if not any(one.text == "0" or one.start in unproved for one in report.values):
                    return report
                sound.append(report)
        best = min(sound, key=lambda one: one.count("unchecked"), default=None)
        return best and without_zeros(best, sheet, self.checker)

    def _filled(self, books: Sequence[Book], sheet: Sheet) -> Iterator[Report]:
        for template, counters in islice(fitting(books, sheet), _MOST_TRIED):
            if (report := filled(template, sheet, counters, self.checker)).text:
                yield report

    def _by_model(self, sheets: Sequence[Sheet]) -> list[Report | Flag]:
        """The network's text for each table, or why it has none."""
        card = self.card
        found: dict[int, Report | Flag] = {}
        pending: dict[str, dict[int, Source]] = defaultdict(dict)
        for at, sheet in enumerate(sheets):
            kind = sheet.table.report_type
            if not card or kind not in card.served:
                if self._learned(sheet) or kind in self._own:
                    found[at] = Flag("unusual_table", "No template is true of this table")
                else:
                    found[at] = Flag(
                        "unknown_type", f"The model has learned no report of type {kind}"
                    )
            elif (source := card.encoder.encode(sheet.table)) is None:
                why = f"The table is longer than the model's {card.encoder.max_tokens} tokens"
                found[at] = Flag("too_long", why)
            else:
                pending[card.served[kind]][at] = source
        for name, sources in pending.items():
            assert card is not None
            search = self._search(card, self._decoders[name])
            written = search([sheets[at] for at in sources], [one.ids for one in sources.values()])
            found |= zip(sources, map(_as_read, written, sources.values()), strict=True)
        return [found[at] for at in range(len(sheets))]

    def _search(self, card: Card, decode: Decode) -> Search:
        if card.writes_prose:
            return ProseSearch(card, decode, self.checker, self._vetting)
        return (StoredSearch if card.guard else Search)(card, decode, self.checker)

    def _settled(self, draft: Report | Flag, sheet: Sheet) -> Report:
        """A learned template stands in for a text that is not sound, and a read-out for a false
        or incomplete one. A writer with no templates gives its text as it is, with its flags."""
        if isinstance(draft, Report) and is_sound(self._with_caveats(draft, sheet)):
            return draft
        if by_template := self._by_template(sheet):
            return by_template
        if isinstance(draft, Report):
            is_guarded = self.card and (self.card.pairs or self.card.writes_prose)
            if not (is_guarded and self._is_spoilt(draft, sheet)):
                return draft
            why = "Neither the model nor a template has a true and whole text for this table"
            draft = Flag("unusual_table", why)
        if not self._styles and draft.kind == "unknown_type":
            return replace(read_out(sheet.table), notes=(NO_MODEL,))
        return read_out(sheet.table).flagged(
            Flag(draft.kind, f"{draft.message}, so the table is read out.")
        )

    def _is_spoilt(self, draft: Report, sheet: Sheet) -> bool:
        """Free prose always leaves fields out, so that spoils only other reports."""
        kinds = _GARBLED if self._is_free(sheet) else (*_GARBLED, "omission")
        return any(flag.kind in kinds or flag.doubts_a_statement for flag in draft.flags)

    def _with_caveats(self, report: Report, sheet: Sheet) -> Report:
        if report.written_by == "read_out" or not (style := self._style(sheet)):
            return report
        flags = style.habits[sheet.table.report_type].flags(sheet, report)
        return replace(report, flags=(*report.flags, *flags))

    def _refuse_misspelt_fields(self, tables: Sequence[Table]) -> None:
        """A field that only some tables have is no mistake, unless it is nearly another's name."""
        for kind, books in self._own.items():
            learned = [
                name for s in self._styles if kind in s.habits for name in s.habits[kind].fields
            ]
            known = {
                *learned,
                *(name for t in tables if t.report_type == kind for name in t.fields),
            }
            for template in (one for book in books if not book.starter for one in book.templates):
                for name in sorted(template.fields - known):
                    alike = get_close_matches(name, known, 1, 0.65)
                    if alike or learned:
                        advice = (
                            f"Is it {alike[0]}?"
                            if alike
                            else f"It has: {', '.join(sorted(known))}."
                        )
                        raise InputError(f"{template.origin}: {kind} has no field {name}. {advice}")


def _as_read(report: Report, source: Source) -> Report:
    """The network's text, with what it did not read of the table."""
    if source.hidden_rows:
        message = f"The table is too long: the model did not read {source.hidden_rows} middle rows."
        report = report.flagged(Flag("too_long", message))
    note = f"The model has not learned these fields: {', '.join(source.unknown_fields)}."
    return replace(report, notes=(note,) * bool(source.unknown_fields), written_by="model")
