"""Errors that people marked in generated basketball reports (Thomson and Reiter).

`sitrep run` learns from the journalists' reports. The first 40 marked texts were used in
development, and the last 20 are the test. A doubted statement matches one mark that it overlaps.
"""

import tempfile
from collections import Counter
from pathlib import Path

from basketball_data import items_in, texts_in, write_log
from checker_cases import DOUBTED
from command_line import new_workspace, options, query, records, sitrep

DEVELOPMENT = 40


def scores(checked: list[dict], marked: dict[str, dict]) -> str:
    marks, found, doubts, vouched = Counter[str](), Counter[str](), 0, 0
    for report in checked:
        left = list(marked[report["report_id"]]["errors"])
        marks.update(mark["type"] for mark in left)
        proved = [one for one in report["statements"] if one["verdict"] == "proved"]
        for one in (own for own in report["statements"] if own["verdict"] in DOUBTED):
            doubts += 1
            if mark := next((own for own in left if overlap(own, one)), None):
                left.remove(mark)
                found[mark["type"]] += 1
        vouched += sum(any(overlap(mark, one) for one in proved) for mark in left)
    return (
        f"recall {found.total() / marks.total():.3f} of {marks.total()} marks, "
        f"{found['number'] / marks['number']:.3f} of {marks['number']} on numbers; "
        f"precision {found.total() / doubts:.3f} of {doubts}; {vouched} marks on proved words"
    )


def overlap(one: dict, other: dict) -> bool:
    return one["start"] < other["end"] and other["start"] < one["end"]


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("--show", action="store_true", help="print the journalists' contradictions")
    arguments = parser.parse_args()
    data = arguments.shared / "data/accuracy"
    tables, marked = data / "tables.csv.gz", items_in(data / "marked.jsonl.gz")
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder, "workspace")
        written = write_log(
            Path(folder, "written.csv"), tables, marked, texts_in(data / "written.jsonl.gz")
        )
        new_workspace(home, 'preset = "cpu"\n[training]\nsystems = ["checker"]\n')
        sitrep(home, "ingest", written)
        print(f"Run {sitrep(home, 'run').seconds:.0f} s")
        print(*query(home, "SELECT system, decision, reason FROM releases"))
        recorded = "SELECT role, metric, value, n FROM metric_history WHERE slice = 'all'"
        print(*query(home, f"{recorded} AND split = 'test'"), sep="\n")
        journalists = records(home, "check", written)
        texts = texts_in(data / "marked.jsonl.gz")
        generated = records(
            home, "check", write_log(Path(folder, "marked.csv"), tables, marked, texts)
        )
    generated.sort(key=lambda report: list(marked).index(report["report_id"]))
    print("Development:", scores(generated[:DEVELOPMENT], marked))
    print("Test:", scores(generated[DEVELOPMENT:], marked))
    print("Journalists:", Counter(one["verdict"] for r in journalists for one in r["statements"]))
    for report in journalists * arguments.show:
        for one in (own for own in report["statements"] if own["verdict"] == "contradicted"):
            text, start, end = report["report"], one["start"], one["end"]
            around = f"{text[max(0, start - 70) : start]}[{one['text']}]{text[end : end + 35]}"
            print(report["report_id"], around, "=>", one["expression"], one["expected"])


if __name__ == "__main__":
    main()
