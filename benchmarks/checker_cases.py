"""Single true and false statements through `sitrep check`, with no training.

A false one is caught where a contradicted or unsupported statement overlaps its wrong words.
"""

import json
import tempfile
from collections import Counter
from pathlib import Path

from command_line import options, records

DOUBTED = ("contradicted", "unsupported")
OURS = Path(__file__).with_name("cases")


def outcome(case: dict, statements: list[dict]) -> str:
    doubted = [one for one in statements if one["verdict"] in DOUBTED]
    if not case["wrong"]:
        return "true, doubted" if doubted else "true, passed"
    start = case["report"].index(case["wrong"])
    end = start + len(case["wrong"])
    there = {one["verdict"] for one in statements if one["start"] < end and start < one["end"]}
    if there & set(DOUBTED):
        return "false, caught"
    if doubted:
        return "false, flagged at other words"
    is_vouched = {one["verdict"] for one in statements} == {"proved"} or there == {"proved"}
    return "false, vouched for" if is_vouched else "false, unchecked"


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("--show", action="store_true", help="print each case that it gets wrong")
    arguments = parser.parse_args()
    for path in (arguments.shared / "statements/cases.jsonl", *sorted(OURS.glob("*.jsonl"))):
        cases = list(map(json.loads, path.read_text("utf-8").splitlines()))
        with tempfile.TemporaryDirectory() as folder:
            log = Path(folder, "cases.jsonl")  # without the answers
            kept = ({key: case[key] for key in ("report_id", "report", "rows")} for case in cases)
            log.write_text("\n".join(map(json.dumps, kept)))
            checked = {one["report_id"]: one for one in records(None, "check", log)}
        counts = Counter[str]()
        for case in cases:
            statements = checked[case["report_id"]]["statements"]
            counts[own := outcome(case, statements)] += 1
            if arguments.show and own not in ("true, passed", "false, caught"):
                print(own, case["report_id"], case["report"], case["wrong"], sep=" | ")
                for one in statements:
                    print("   ", one["text"], one["verdict"], one["expression"], one["expected"])
        print(path.name, dict(sorted(counts.items())), flush=True)


if __name__ == "__main__":
    main()
