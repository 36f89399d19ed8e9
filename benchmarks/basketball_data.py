"""The box scores and texts of Thomson and Reiter's accuracy task, as logs."""

import csv
import gzip
import json
from collections.abc import Collection, Mapping
from pathlib import Path


def items_in(path: Path) -> dict[str, dict]:
    with gzip.open(path, "rt", encoding="utf-8") as file:
        return {item["report_id"]: item for item in map(json.loads, file)}


def texts_in(path: Path) -> dict[str, str]:
    return {key: item["report"] for key, item in items_in(path).items()}


def write_log(path: Path, tables: Path, games: Collection[str], texts: Mapping[str, str]) -> Path:
    with gzip.open(tables, "rt", encoding="utf-8", newline="") as file:
        header, *rows = csv.reader(file)
    unplaced = dict(texts)
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow([*header, "report"])
        writer.writerows([*row, unplaced.pop(row[0], "")] for row in rows if row[0] in games)
    return path
