"""Rewords a count of nothing that a template makes the object of a verb, as in 0대를 격파함."""

import re
from dataclasses import replace

from sitrep.checker.checker import Checker
from sitrep.facts.language import language, pattern
from sitrep.facts.report import Report
from sitrep.facts.sheet import Sheet
from sitrep.text.particles import agree


def without_zeros(report: Report, sheet: Sheet, checker: Checker) -> Report:
    """격파는 없음 is taken only if the checker proves as much of it."""
    for value in reversed(report.values):
        if value.text == "0" and (found := pattern("none_done").match(report.text, value.start)):
            new = checker.checked(_reworded(report, found), sheet)
            is_as_sure = new.count("proved") >= report.count("proved")
            if is_as_sure and set(new.flags) <= set(report.flags):
                report = new
    return report


def _reworded(report: Report, found: re.Match[str]) -> Report:
    verb, (start, end) = found["verb"], found.span()
    words = f"{verb}{agree(verb, '은/는')} {language('ko')['none_done'][found['ending']]}"
    shift = len(words) - len(found[0])
    values = [one for one in report.values if one.end <= start]
    values += [
        replace(one, start=one.start + shift, end=one.end + shift)
        for one in report.values
        if one.start >= end
    ]
    text = report.text[:start] + words + report.text[end:]
    return replace(report, text=text, values=tuple(values))
