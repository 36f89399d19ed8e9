"""The E2E restaurant data (Novikova, Dušek and Rieser) as tables with their references."""

import csv
import gzip
import re
from collections import defaultdict
from pathlib import Path

from sitrep.data.example import Example
from sitrep.data.table import Table

FIELDS = (
    "name",
    "eatType",
    "food",
    "priceRange",
    "customer rating",
    "area",
    "familyFriendly",
    "near",
)


def load(shared: Path, split: str) -> list[Example[Table]]:
    references = defaultdict(list)
    with gzip.open(shared / "data" / "e2e" / f"{split}.csv.gz", "rt", encoding="utf-8") as file:
        for row in csv.DictReader(file):
            references[row["mr"]].append(row["ref"].strip())
    examples = []
    for index, (meaning, texts) in enumerate(references.items()):
        cells = dict(re.findall(r"(?:^|, )([^\[]+)\[([^\]]*)\]", meaning))
        name = f"{split}-{index}"
        table = Table.from_rows([{f: cells.get(f) for f in FIELDS}], "restaurant", name)
        examples.append(Example(table, tuple(texts), name, name, "restaurant"))
    return examples


def write_log(shared: Path, path: Path) -> None:
    """All three splits as one log, with a line for each reference."""
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["report_id", "report_type", "split", *FIELDS, "report"])
        for split in ("train", "dev", "test"):
            for example in load(shared, split):
                table = example.input
                cells = ["".join(table.column(field)) for field in FIELDS]
                own = [table.report_id, table.report_type, split]
                writer.writerows([*own, *cells, text] for text in example.references)
