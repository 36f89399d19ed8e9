"""Takes drafts through the editor, the guard, the verifier and the summarizer."""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TypeVar

from sitrep.briefing.contents import Contents, Item, Notice, Summary
from sitrep.briefing.edits import edited
from sitrep.briefing.summaries import summarize_by_exercise
from sitrep.progress import in_chunks
from sitrep.writer.card import Card
from sitrep.writer.guard import Guard

T = TypeVar("T")
Locate = Callable[[], Path]
Read = Mapping[str, Sequence[str]]  # the reports that earlier briefings gave, by exercise


@dataclass
class Desk:
    """`releases` finds the folder of each released system, and the verifier's `index`.

    A stage that fails is left out and noted, so that a bad night still gives a briefing.
    """

    releases: dict[str, Locate]
    failures: list[Notice] = field(default_factory=list)
    seconds: dict[str, float] = field(default_factory=dict)

    def compose(self, drafts: Sequence[Item], read_before: Read, most: int) -> Contents:
        items = list(drafts)
        if not items:
            return Contents()
        guard = self._stage("writer", Guard(), lambda: Card.load(self._folder("writer")).guard)
        items = self._stage("editor", items, lambda: self._edit(items))
        items = self._timed("guard", lambda: [_guarded(item, guard) for item in items])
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

    def _edit(self, items: list[Item]) -> list[Item]:
        """A read-out is no sentence, and an analyst has the last word."""
        from sitrep.editor.editor import Editor

        editor, done = Editor.load(self._folder("editor")), list(items)
        places = [place for place, item in enumerate(items) if item.author == "writer"]
        for chunk in in_chunks(places, "Editing"):
            results = editor.edit([items[place].report.text for place in chunk], "correction")
            for place, result in zip(chunk, results, strict=True):
                if result.text != result.source:
                    report = edited(items[place].report, result.text, result.edits)
                    done[place] = replace(items[place], report=report, draft=result.source)
        return done

    def _verify(self, items: list[Item]) -> list[Item]:
        from sitrep.verifier.verifier import Verifier

        verifier, done = Verifier.load(self._folder("verifier"), self._folder("index")), list(items)
        places = [place for place, item in enumerate(items) if item.author != "read_out"]
        for chunk in in_chunks(places, "Verifying"):
            own = [items[place] for place in chunk]
            found = verifier.check_reports([i.table for i in own], [i.report.text for i in own])
            for place, checks in zip(chunk, found, strict=True):
                done[place] = replace(items[place], checks=tuple(checks))
        return done

    def _summarize(self, items: list[Item], read_before: Read, most: int) -> tuple[Summary, ...]:
        def work() -> tuple[Summary, ...]:
            folder = self._folder("summarizer") if "summarizer" in self.releases else None
            return summarize_by_exercise(items, read_before, folder, most)

        return self._stage("summarizer", (), work, needed=False)


def _guarded(item: Item, guard: Guard) -> Item:
    """The writer has checked its own text already."""
    if item.author == "read_out" or (item.author == "writer" and not item.draft):
        return item
    return replace(item, report=guard.check(item.report, item.table))
