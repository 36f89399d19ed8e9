"""FeTaQA (Nan et al.): highlighted rows as multi-row tables, with references and without.

A table holds the page title, the section title, and the highlighted columns of the highlighted
rows. The question is not shown. The 1,001 tables are shuffled and split 7:1:2.
"""

import gzip
import json
import re
import tempfile
from itertools import combinations
from pathlib import Path
from random import Random

import sacrebleu
from command_line import options

from sitrep import Table, Writer
from sitrep.data.example import Example
from sitrep.training.job import Job
from sitrep.writer.fit_network import fit_network
from sitrep.writer.settings import WriterSettings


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
            table = Table.from_rows([titles | cells[0], *cells[1:]], "answer")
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


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("--modes", nargs="+", default=["references", "plain"])
    parser.add_argument("--epochs", type=int, default=5)
    parser.add_argument("--on-dev", action="store_true", help="score dev, to choose settings")
    arguments = parser.parse_args()
    examples = load(arguments.shared)
    train, dev, test = examples[:701], examples[701:801], examples[801:]
    test = dev if arguments.on_dev else test
    tables, references = [one.input for one in test], [one.references[0] for one in test]
    print(f"References with a loose number: {sum(map(has_loose_number, references, tables))}")
    schedule = {"optimizer": "adamw", "learning_rate": 0.001, "batch_size": 16, "min_steps": 0}
    schedule |= {"epochs": arguments.epochs, "checks": arguments.epochs, "warmup_steps": 10}
    for mode in arguments.modes:
        settings = WriterSettings(
            pretrained="google-t5/t5-small", mode=mode, templates=False, added_words=0, scramble=0,
            max_source_tokens=256, max_report_tokens=96, schedule=schedule,
        )  # fmt: skip
        with tempfile.TemporaryDirectory() as folder:
            outcome = fit_network(train, dev, Path(folder), settings, Job())
            reports = Writer.load(folder).write(tables)
        texts = [report.text for report in reports]
        loose = list(map(has_loose_number, texts, tables))
        flagged = [any(flag.doubts_a_statement for flag in report.flags) for report in reports]
        print(
            f"{mode}: {outcome.steps} steps; "
            f"BLEU {sacrebleu.corpus_bleu(texts, [references]).score:.2f}; "
            f"loose number in {sum(loose)} of {len(test)}, of which unflagged "
            f"{sum(a and not b for a, b in zip(loose, flagged, strict=True))}; "
            f"flagged for a statement {sum(flagged)}; "
            f"flagged at all {sum(bool(r.flags) for r in reports)}",
            *(
                f"\n  {text}\n    reference: {wanted}"
                for text, wanted in zip(texts[:4], references, strict=False)
            ),
            flush=True,
        )


if __name__ == "__main__":
    main()
