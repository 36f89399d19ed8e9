"""FeTaQA (Nan et al.) through `init --preset cpu`, `pull`, `ingest`, `run` and `write`.

A table holds the page title, the section title, and the highlighted columns of the highlighted
rows. The question is not shown. The 1,001 tables are shuffled: 801 are ingested, and 200 are new.
"""

import gzip
import json
import re
from collections import Counter
from itertools import combinations
from pathlib import Path
from random import Random

import sacrebleu
from command_line import options, query, sitrep
from writer_runs import reports, tally

from sitrep import Table
from sitrep.data.example import Example


def load(shared: Path) -> list[Example[Table]]:
    examples = []
    with gzip.open(shared / "data" / "fetaqa" / "dev.jsonl.gz", "rt", encoding="utf-8") as file:
        for item in map(json.loads, file):
            grid, marked = item["table_array"], item["highlighted_cell_ids"]
            rows = sorted({row for row, _ in marked if row}) or [1]
            columns = sorted({column for _, column in marked})
            names = [grid[0][column] for column in columns]
            names = [f"{n} {i}" if n in names[:i] or not n else n for i, n in enumerate(names)]
            cells = [dict(zip(names, (grid[row][c] for c in columns), strict=True)) for row in rows]
            titles = {"page": item["table_page_title"], "section": item["table_section_title"]}
            table = Table.from_rows([titles | row for row in cells], "answer")
            examples.append(Example(table, (item["answer"],)))
    Random(0).shuffle(examples)
    return examples


def has_loose_number(text: str, table: Table) -> bool:
    """Is a run of digits in no cell, and no count of rows, total or difference within a column?

    It shares no code with the checker, whose flags it tests.
    """
    vouched = set(range(len(table.rows) + 1))
    for cells in zip(*table.rows, strict=True):
        amounts = [int(bare) for cell in cells if (bare := cell.replace(",", "")).isdecimal()]
        vouched |= {sum(amounts), *(abs(a - b) for a, b in combinations(amounts, 2))}
        vouched |= digit_runs(" ".join(cells))
    return not digit_runs(text) <= vouched


def digit_runs(text: str) -> set[int]:
    return {int(run.replace(",", "")) for run in re.findall(r"\d+(?:,\d{3}\b)*", text)}


def write_log(examples: list[Example[Table]], path: Path, with_reports: bool) -> Path:
    lines = (
        {"report_id": f"{path.stem}-{at}", "report_type": "answer"}
        | {f"{name} ": cell for name, cell in zip(one.input.fields, row, strict=True)}
        | ({"report": one.references[0]} if with_reports else {})
        for at, one in enumerate(examples)
        for row in one.input.rows
    )
    path.write_text("\n".join(map(json.dumps, lines)), encoding="utf-8")
    return path


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("--work", type=Path, required=True, help="keeps the workspace")
    given = parser.parse_args()
    examples, home = load(given.shared), given.work
    known, new = examples[:801], examples[801:]
    if not home.exists():
        sitrep(home, "init", "--preset", "cpu")
        sitrep(home, "pull")
        sitrep(home, "ingest", write_log(known, home / "known.jsonl", True))
        sitrep(home, "run", "--only", "writer")
    print(*query(home, "SELECT steps, seconds, ended_by FROM models"))
    print(*query(home, "SELECT decision, reason FROM releases"))
    written = reports(home, "write", write_log(new, home / "new.jsonl", False))
    tables, references = [one.input for one in new], [one.references[0] for one in new]
    texts = [one.text for one in written]
    print(tally(written), f"BLEU {sacrebleu.corpus_bleu(texts, [references]).score:.2f}")
    print("Statements:", Counter(verdict for one in written for verdict in one.verdicts))
    print("With a loose number:", sum(map(has_loose_number, texts, tables)))
    for one, table, wanted in list(zip(written, tables, references, strict=True))[-60:]:
        print(f"\n{table.fields}\n{table.rows}\n  {one.written_by}: {one.text}\n  wanted: {wanted}")


if __name__ == "__main__":
    main()
