"""People's answers in FeTaQA (Nan et al.) through `sitrep check`, as written and with an error.

The first 801 tables were used in development, and the last 200 are the test.
"""

import json
import re
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from random import Random

from checker_cases import DOUBTED
from command_line import options, records
from fetaqa import load

from sitrep import Table

DEVELOPMENT = 801


def places(cell: str, text: str) -> list[re.Match[str]]:
    return list(re.finditer(rf"(?<![\w.,:–-]){re.escape(cell)}(?!\w|[.,:–-]\d)", text))


def planted(text: str, table: Table) -> Iterator[tuple[str, str, int, int]]:
    """Each kind at most once, with its text and span. Another row's cell goes only where the text
    also gives a cell that the two rows differ in."""
    random, found = Random(text), {"number": [], "other row": []}
    every = " ".join(cell for row in table.rows for cell in row)
    for row in table.rows:
        given = [at for at, cell in enumerate(row) if len(cell) > 1 and places(cell, text)]
        for at in (at for at in given if len(places(row[at], text)) == 1):
            (place,) = places(row[at], text)
            if row[at].isdecimal() and (near := str(int(row[at]) + 3)) not in every:
                found["number"].append((place, near))
            for other in table.rows:
                is_apart = any(other[own] != row[own] for own in given if own != at)
                is_new = len(other[at]) > 1 and other[at] not in row[at]
                if is_apart and is_new and row[at] not in other[at]:
                    found["other row"].append((place, other[at]))
    for kind, own in found.items():
        if own:
            place, new = random.choice(own)
            start = place.start()
            yield kind, text[:start] + new + text[place.end() :], start, start + len(new)


def outcome(statements: list[dict], start: int, end: int) -> str:
    verdicts = {one["verdict"] for one in statements}
    there = {one["verdict"] for one in statements if one["start"] < end and start < one["end"]}
    if start == end:
        return next((one for one in DOUBTED if one in verdicts), "no flag")
    if verdicts.intersection(DOUBTED):
        return "caught" if there.intersection(DOUBTED) else "flagged at other words"
    return "vouched for" if there == {"proved"} else "unchecked"


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("--test", action="store_true", help="score the last 200")
    parser.add_argument("--show", help="print the cases with this outcome")
    given = parser.parse_args()
    examples = load(given.shared)
    cases = [
        (one.input, *case)
        for one in (examples[DEVELOPMENT:] if given.test else examples[:DEVELOPMENT])
        for case in (("true", one.references[0], 0, 0), *planted(one.references[0], one.input))
    ]
    lines = (
        {
            "report_id": str(at),
            "report": text,
            "rows": [dict(zip(table.fields, row, strict=True)) for row in table.rows],
        }
        for at, (table, _, text, *_) in enumerate(cases)
    )
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder, "cases.jsonl")
        log.write_text("\n".join(map(json.dumps, lines)))
        checked = {int(one["report_id"]): one for one in records(None, "check", log)}
    counts: dict[str, Counter[str]] = {}
    for at, (table, kind, text, start, end) in enumerate(cases):
        statements = checked[at]["statements"] if at in checked else None
        own = "not read" if statements is None else outcome(statements, start, end)
        counts.setdefault(kind, Counter())[own] += 1
        if own == given.show:
            print(at, table.fields, *table.rows[:6], f"{text} [{text[start:end]}]", sep="\n  ")
            print("   ", [(s["text"], s["verdict"], s["expression"]) for s in statements or ()])
    for kind, own in counts.items():
        print(kind, own.total(), dict(sorted(own.items())))


if __name__ == "__main__":
    main()
