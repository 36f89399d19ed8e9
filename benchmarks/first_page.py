"""From a log to its page, by `init`, `inspect --apply` and `brief`: a real debriefing, and a
million synthetic rows of tracks and of events. The figures are counted again from the raw file."""

import csv
import gzip
import json
import resource
import shutil
import tempfile
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pyarrow as pa
import pyarrow.csv
from command_line import options, sitrep

ACTIONS = {"HasFired": "shots", "HasBeenHitBy": "hits", "HasBeenDestroyed": "losses"}
NO_LOSS = ("Missile", "Rocket", "Bomb", "Shell", "Parachutist")


def debriefing_figures(path: Path) -> Counter:
    counts: Counter = Counter()
    for event in ElementTree.fromstring(gzip.decompress(path.read_bytes())).iter("Event"):
        side, kind = (event.findtext(f"PrimaryObject/{name}") for name in ("Coalition", "Type"))
        counts["events", side, kind] += 1
        measure = ACTIONS.get(event.findtext("Action", ""))
        if measure and not (measure == "losses" and kind in NO_LOSS):
            counts[measure, side, kind] += 1
    return counts


def csv_figures(path: Path) -> Counter:
    counts: Counter = Counter()
    with path.open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            counts["events", row["side"], row["type"]] += 1
            if int(row.get("killed", 0)):
                counts["killed", row["side"], row["type"]] += int(row["killed"])
    return counts


def write_log(path: Path, rows: int, has_events: bool, units: int = 500) -> None:
    """Units wander for six hours, and each writes a row at a steady beat."""
    random, beats = np.random.default_rng(7), rows // units
    unit = np.tile(np.arange(units), beats)
    heading = random.uniform(0, 360, units) + random.normal(0, 2, (beats, units)).cumsum(0)
    knots = random.uniform(0, 12, units) + random.uniform(0, 0.5, (beats, units))
    step = knots * (6 / beats) / 60  # degrees of latitude in a beat
    north = random.normal(37.5, 0.4, units) + (step * np.cos(np.radians(heading))).cumsum(0)
    east = random.normal(127, 0.5, units) + (step * np.sin(np.radians(heading)) / 0.79).cumsum(0)
    elapsed = (np.arange(len(unit)) * (21_600_000 / len(unit))).astype("timedelta64[ms]")
    columns = {
        "time": np.datetime64("2026-03-14T06:00") + elapsed,
        "unit": np.char.add("U-", unit.astype(str)),
        "side": np.array(["Blue", "Red"])[unit % 2],
        "type": np.array(["patrol", "escort", "transport", "tug", "sweeper"])[unit % 5],
        "latitude": north.ravel().round(6),
        "longitude": east.ravel().round(6),
    }
    if has_events:
        kinds = ["moved", "sighted", "fired", "resupplied", "attacked"]
        event = random.choice(kinds, len(unit), p=[0.7, 0.2, 0.08, 0.019, 0.001])
        killed = (event == "attacked") * random.integers(0, 5, len(unit))
        columns |= {"event": event, "killed": killed}
    else:
        columns |= {"speed_kt": knots.ravel().round(1), "heading": (heading.ravel() % 360).round()}
    pyarrow.csv.write_csv(pa.table(columns), path)


def to_page(name: str, log: Path, home: Path, expected: Counter) -> None:
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    costs = [sitrep(home, *one) for one in (["init"], ["inspect", log, "--apply"], ["brief", log])]
    used = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
    out, measures = home / "out", {measure for measure, _, _ in expected}
    lines = map(json.loads, (out / "overview.jsonl").read_text(encoding="utf-8").splitlines())
    given: Counter = Counter()
    for line in (one for one in lines if one["measure"] in measures):
        given[line["measure"], line["side"], line["category"]] += line["value"]
    wrong = [key for key in {*given, *expected} if given[key] != expected[key]]
    with (out / "briefing.jsonl").open(encoding="utf-8") as file:
        reports = [json.loads(line)["report"] for line in file]
    wholes = {one: sum(n for key, n in given.items() if key[0] == one) for one in sorted(measures)}
    print(f"{name}: {wholes}; {len(wrong)} of {len(expected)} figures differ {wrong or ''}")
    print(f"  {' + '.join(f'{cost.seconds:.0f}' for cost in costs)} s; {used:.0f} s of CPU")
    print(f"  {max(cost.megabytes for cost in costs):.0f} MB in the largest process")
    print(f"  {len(reports)} reports of at most {max(map(len, reports))} characters")
    for file in ("briefing.html", "briefing.docx"):
        print(f"  {file}: {(out / file).stat().st_size / 1e6:.1f} MB", flush=True)


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("--cases", nargs="+", default=["debriefing", "tracks", "events"])
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--keep", type=Path, help="where to copy each case's workspace")
    arguments = parser.parse_args()
    for case in arguments.cases:
        with tempfile.TemporaryDirectory() as name:
            log, home = Path(name, f"{case}.csv"), Path(name, "home")
            if case == "debriefing":
                log = arguments.shared / "data/tacview/gameday.xml.gz"
            else:
                write_log(log, arguments.rows, case == "events")
            count = debriefing_figures if case == "debriefing" else csv_figures
            to_page(case, log, home, count(log))
            if arguments.keep:
                shutil.copytree(home, arguments.keep / case)


if __name__ == "__main__":
    main()
