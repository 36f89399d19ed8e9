"""Takes drafts through the checker, the editor, the verifier and the summarizer."""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import TypeVar

from sitrep.briefing.contents import Contents, Item, Notice, Summary
from sitrep.briefing.edits import edited, is_less_true
from sitrep.briefing.summaries import summarize_by_exercise
from sitrep.checker.checker import Checker
from sitrep.interface.progress import in_chunks

T = TypeVar("T")
Locate = Callable[[], Path]
Read = Mapping[str, Sequence[str]]  # the reports that earlier briefings gave, by exercise


def checked(item: Item, checker_for: Callable[[str], Checker]) -> Item:
    """With verdicts, unless it has them."""
    if item.author == "read_out":
        return item
    checker, report = checker_for(item.author), item.report
    if not report.statements:
        report = checker.checked(report, checker.sheet(item.table))
    return replace(
        item, report=report, roles=dict(checker.lexicon.of(item.table.report_type).roles)
    )


def may_need_documents(draft: Item) -> bool:
    """It has an unchecked statement, or has yet to be checked."""
    report = draft.report
    return draft.author != "read_out" and bool(report.count("unchecked") or not report.statements)


@dataclass
class Desk:
    """`releases` finds the folder of each released system, and the verifier's `index`.
    `checker_for` gives the checker of an author's text.

    A stage that fails is left out and noted, so that a bad night still gives a briefing.
    """

    releases: dict[str, Locate]
    checker_for: Callable[[str], Checker] = lambda author: Checker()
    failures: list[Notice] = field(default_factory=list)
    seconds: dict[str, float] = field(default_factory=dict)

    def compose(self, drafts: Sequence[Item], read_before: Read, most: int) -> Contents:
        items = list(drafts)
        if not items:
            return Contents()
        items = self._stage("checker", items, lambda: self._check(items), needed=False)
        items = self._stage("editor", items, lambda: self._edit(items))
        items = self._stage("verifier", items, lambda: self._verify(items))
        summaries = self._summarize(items, read_before, most)
        return Contents(tuple(items), summaries, {}, tuple(self.failures), self.seconds)

    def _folder(self, name: str) -> Path:
        return self.releases[name]()

    def _timed(self, name: str, work: Callable[[], T]) -> T:
        started = time.monotonic()
        result = work()
        self.seconds[name] = time.monotonic() - started
        return result

    def _stage(self, system: str, otherwise: T, work: Callable[[], T], needed: bool = True) -> T:
        if needed and system not in self.releases:
            return otherwise
        try:
            return self._timed(system, work)
        except Exception as error:
            self.failures.append(Notice("left_out", system, str(error) or type(error).__name__))
            return otherwise

    def _check(self, items: list[Item]) -> list[Item]:
        """The writer has checked its own text, unless that is a draft from workspace format 1."""
        checkers = cache(self.checker_for)
        return [checked(item, checkers) for chunk in in_chunks(items, "Checking") for item in chunk]

    def _edit(self, items: list[Item]) -> list[Item]:
        """A read-out is no sentence, and an analyst has the last word. An edited text is checked
        again, and is dropped if it is less true than the draft."""
        places = [place for place, item in enumerate(items) if item.author == "writer"]
        folder = self._folder("editor")
        if not places:
            return items
        from sitrep.editor.editor import Editor

        editor, done = Editor.load(folder), list(items)
        checker = self.checker_for("writer")
        for chunk in in_chunks(places, "Editing"):
            results = editor.edit([items[place].report.text for place in chunk], "correction")
            for place, result in zip(chunk, results, strict=True):
                if result.text != result.source:
                    item = items[place]
                    report = edited(item.report, result.text, result.edits)
                    report = checker.checked(report, checker.sheet(item.table))
                    if not is_less_true(report, item.report):
                        done[place] = replace(item, report=report, draft=result.source)
        return done

    def _verify(self, items: list[Item]) -> list[Item]:
        """Documents are asked only about what a table leaves open."""
        written = ((at, item) for at, item in enumerate(items) if item.author != "read_out")
        places = [place for place, item in written if item.report.count("unchecked")]
        folder = self._folder("verifier")
        if not places:
            return items
        from sitrep.verifier.verifier import Verifier

        verifier, done = Verifier.load(folder, self._folder("index")), list(items)
        for chunk in in_chunks(places, "Verifying"):
            own = [items[place] for place in chunk]
            found = verifier.weigh([item.table for item in own], [item.report for item in own])
            for place, checks in zip(chunk, found, strict=True):
                done[place] = replace(items[place], checks=tuple(checks))
        return done

    def _summarize(self, items: list[Item], read_before: Read, most: int) -> tuple[Summary, ...]:
        def work() -> tuple[Summary, ...]:
            folder = self._folder("summarizer") if "summarizer" in self.releases else None
            return summarize_by_exercise(items, read_before, folder, most)

        return self._stage("summarizer", (), work, needed=False)
