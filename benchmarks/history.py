"""Times publishing, the documented queries and the history page on a long, synthetic history.

python benchmarks/history.py [--nights 1000]
"""

import argparse
import hashlib
import math
import random
import re
import tempfile
import time
import uuid
from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import UTC, datetime, timedelta
from functools import cache, partial
from itertools import product
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from schemas.records import RECORDS
from schemas.settings import SETTINGS_FILE
from warehouse.history.page import write_history
from warehouse.store.database import open_published, publish
from warehouse.store.records import Records
from warehouse.store.workspace import Workspace

Row = Mapping[str, Any]

MANUAL = Path(__file__).parents[1] / "docs" / "sql.md"
FIRST_NIGHT = datetime(2024, 1, 1, 17, tzinfo=UTC)
TYPES = {
    "ground_observation": 0.3, "warship_observation": 0.2, "radar_detection": 0.15,
    "uav_video": 0.1, "engagement_situation": 0.1, "recon_video": 0.07,
    "engagement_result": 0.05, "air_track": 0.03,
}  # fmt: skip
# Each metric's distance from 100, as a multiple of BLEU's.
METRICS = {
    "bleu": 1, "rouge-4": 1.2, "chrf": 0.7, "exact": 1.8, "value-precision": 0.2,
    "value-recall": 0.3,
}  # fmt: skip
SPLITS = {"dev": ("dev",), "test": ("gate", "audit"), "gate": ("gate",), "audit": ("audit",)}
# A night's exercise goes whole to one part, so the held-out sets change on three nights in ten.
PARTS = ("train", "train", "gate", "train", "dev", "train", "train", "audit", "train", "train")
STEPS = ("ingest", "split", "drift", "linearize", "train", "linearize", "evaluate", "gate", "write")
TABLES_A_NIGHT = 900


class Scribe:
    """Writes records as a run would, but at the time of its own clock and without syncing."""

    def __init__(self, home: Path) -> None:
        home.mkdir(parents=True, exist_ok=True)
        (home / SETTINGS_FILE).touch()
        self.workspace = Workspace.open(home)
        self.clock = FIRST_NIGHT
        self.run_id: str | None = None

    def start(self, night: int, run_id: str, flow: str = "nightly") -> None:
        self.clock, self.run_id = FIRST_NIGHT + timedelta(night), run_id
        self.add("runs", [{"flow": flow, "status": "running", "message": ""}])

    def end(self, status: str = "completed", message: str = "") -> None:
        self.add("runs", [{"status": status, "message": message}])

    def add(self, name: str, rows: Sequence[Row]) -> None:
        self.clock += timedelta(seconds=30)
        seq = int(self.clock.timestamp()) * 10**6
        stamp = {"seq": seq, "recorded_at": self.clock, "run_id": self.run_id}
        table = pa.Table.from_pylist([{**row, **stamp} for row in rows], RECORDS[name])
        folder = self.workspace.records / name
        folder.mkdir(exist_ok=True)
        pq.write_table(table, folder / f"{seq:018}-synthetic.parquet")


class Fabricator:
    """Invents nights that each take in logs, train, score and decide, with a few mishaps.

    The held-out sets grow by only a few examples at a time, so that they stay in the hundreds.
    """

    def __init__(self, home: Path) -> None:
        self.scribe = Scribe(home)
        self._random = random.Random(0)
        self._night = 0
        self._sizes = {"dev": 80, "gate": 80, "audit": 120}
        self._skill = {"baseline": 5.0}
        self._champions: list[str] = []
        self._answered: set[tuple[str, int]] = set()

    def add_nights(self, count: int) -> Workspace:
        for _ in range(count):
            self._run()
            self._night += 1
        return self.scribe.workspace

    def _run(self) -> None:
        scribe, night = self.scribe, self._night
        scribe.start(night, str(uuid.UUID(int=self._random.getrandbits(128))))
        self._take_in()
        if night % 41 == 8:
            return scribe.end("failed", "The disk is full. Free some space, or run `sitrep gc`.")
        if night % 97 == 19:
            return scribe.end("crashed", "Its process ended without a word.")
        challenger = self._train()
        roles = {challenger: "challenger", "baseline": "baseline"}
        for model_id, role in (roles | dict.fromkeys(self._champions[-1:], "champion")).items():
            self._evaluate(model_id, role)
        self._judge(challenger)
        scribe.add("drafts", [self._draft(number) for number in range(27)])
        for step in STEPS:
            scribe.add("steps", [{"step": step, "outcome": "ran", "reason": "Synthetic."}])
        scribe.end()
        if night % 150 == 22 and len(self._champions) > 1:
            self._champions.pop()
            scribe.clock, scribe.run_id = scribe.clock + timedelta(hours=8), None
            self._release(self._champions[-1], "rollback", "부대 이름을 자주 틀림.")
        return None

    def _take_in(self) -> None:
        night, part = self._night, PARTS[self._night % len(PARTS)]
        if part != "train":
            self._sizes[part] += 1
        splits: list[Row] = []
        volume = self._random.uniform(0.6, 1.4) * TABLES_A_NIGHT
        for report_type, share in TYPES.items():
            file_id, tables = _id(night, report_type), round(volume * share)
            bad = self._random.randint(1, 12) if self._random.random() < 0.05 else 0
            file = {"kind": "logs", "source": "default", "status": "ingested", "file_id": file_id}
            file |= {"name": f"inbox/logs/synthetic-{night}-{report_type}.csv"}
            counts = {"rows": round(tables * 1.1), "tables": tables, "quarantined": bad, "blank": 0}
            self.scribe.add("files", [{**file, **counts, "mends": []}])
            if bad:
                fault = {"file_id": file_id, "reason": "위도 is not a number."}
                self.scribe.add("quarantine", [{**fault, "line": 2 + at} for at in range(bad)])
            table = {"file_id": file_id, "source": "default", "exercise_id": f"SYN-{night}"}
            table |= {"report_type": report_type, "given": "", "part": part}
            splits += [
                {**table, "report_id": f"R{len(splits) + at:03}", "whole": True}
                for at in range(tables)
            ]
        self.scribe.add("splits", splits)
        self.scribe.add("drift", [self._drift()])

    def _drift(self) -> Row:
        if self._night % 23 == 5:
            message = "uav_video has a new field, 고도."
            return {"kind": "new_field", "subject": "uav_video.고도", "message": message}
        if self._night % 4 == 3:
            share = self._random.expovariate(2)
            message = f"{share:.2f}% of the new tables' tokens are unknown to the champion."
            return {
                "kind": "unknown_tokens",
                "subject": "writer",
                "value": share,
                "message": message,
            }
        return {"kind": "none", "message": ""}

    def _train(self) -> str:
        model_id = f"writer-{_id(self._night)[:12]}"
        trend = 66 + 3.6 * math.log1p(self._night)
        self._skill[model_id] = trend + self._random.gauss(0, 0.9)
        # A model names every file that it learned from, so this record grows with the lake.
        learned_from = [_id(night, name) for night in range(self._night + 1) for name in TYPES]
        facts = {"examples": 630 * (self._night + 1), "steps": 2000, "seconds": 1200.0}
        model = {"system": "writer", "model_id": model_id, "seed": 0, "ended_by": "time"}
        self.scribe.add("models", [{**model, **facts, "learned_from": learned_from}])
        return model_id

    def _evaluate(self, model_id: str, role: str) -> None:
        about = {"system": "writer", "model_id": model_id, "role": role}
        evaluation = (model_id, sum(self._sizes.values()))
        if role != "baseline" and evaluation not in self._answered:
            self._answered.add(evaluation)
            answers = [
                {**about, **self._answer(number), "split": part}
                for part, size in self._sizes.items()
                for number in range(size)
            ]
            self.scribe.add("predictions", answers)
        self.scribe.add("metrics", [{**about, **row} for row in self._metrics(model_id)])

    def _metrics(self, model_id: str) -> Iterator[Row]:
        signature = f"refs:all|tok:kiwi-0.{24 + (self._night + 680) // 700}|synthetic"
        for (split, parts), (name, share) in product(SPLITS.items(), {"all": 1, **TYPES}.items()):
            size = sum(self._sizes[part] for part in parts)
            n, eval_set_id = math.ceil(size * share), _id(split, size)
            luck = random.Random(f"{eval_set_id}{name}").gauss(0, 4 / math.sqrt(n))
            for metric, distance in METRICS.items():
                value = max(0, min(100, 100 - (100 - self._skill[model_id] - luck) * distance))
                spread = 1.2 * math.sqrt(min(value, 100 - value) * 25 / n)
                yield {
                    "split": split, "slice": name, "metric": metric, "value": value, "n": n,
                    "low": max(0, value - spread), "high": min(100, value + spread),
                    "eval_set_id": eval_set_id, "signature": signature, "synthetic": True,
                }  # fmt: skip

    def _answer(self, number: int) -> Row:
        draw = self._random
        cells = {
            "시각": f"{draw.randrange(24):02}{draw.randrange(60):02}",
            "부대": f"{draw.randint(1, 99)}대대",
            "위도": f"{draw.uniform(35, 38):.3f}",
            "경도": f"{draw.uniform(125, 130):.3f}",
            "종류": draw.choice(("전차", "트럭", "장갑차", "방사포")),
            "수량": draw.randint(1, 12),
        }
        opening = "{부대}는 {시각}에 북위 {위도}, 동경 {경도}에서".format_map(cells)
        seen = "대항군 {종류} {수량}".format_map(cells)
        report_type = list(TYPES)[number % len(TYPES)]
        pairs = " ".join(f"<c> {name} </c> <v> {cell} </v>" for name, cell in cells.items())
        return {
            "slice": report_type,
            "example_id": f"R{number:03}",
            "group_id": f"SYN-{number // 40}",
            "input": f"{report_type}: {pairs}",
            "prediction": f"{opening} {seen}척을 관측함.",
            "reference": f"{opening} 남동쪽으로 이동하는 {seen}대를 관측함.",
            "score": 100 * draw.betavariate(8, 2),
        }

    def _draft(self, number: int) -> Row:
        answer = self._answer(number)
        return {
            "source": "default", "exercise_id": f"SYN-{self._night}", "report_id": f"R{number:03}",
            "report_type": answer["slice"], "model_id": self._champions[-1],
            "input": answer["input"], "report": answer["prediction"], "values": "[]", "flags": "[]",
        }  # fmt: skip

    def _judge(self, challenger: str) -> None:
        new, old = self._skill[challenger], self._skill[["baseline", *self._champions][-1]]
        scores = f"bleu {new:.2f} against {old:.2f} on {self._sizes['gate']} examples."
        if new > old + 0.3:
            self._champions.append(challenger)
            self._release(challenger, "promote", f"Better: {scores}")
        elif new < old - 1:
            self._release(challenger, "reject", f"Worse: {scores}")
        else:
            self._release(challenger, "inconclusive", f"The gain may be chance: {scores}")

    def _release(self, model_id: str, decision: str, reason: str) -> None:
        row = {"system": "writer", "model_id": model_id, "decision": decision, "reason": reason}
        self.scribe.add("releases", [{**row, "champion_id": self._champions[-1], "pinned": False}])


@cache
def _id(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


def documented_queries() -> dict[str, str]:
    """Each SQL block of the manual, by the heading above it."""
    sections = re.split(r"^#+ ", MANUAL.read_text(encoding="utf-8"), flags=re.MULTILINE)
    return {
        section.splitlines()[0] + (f" ({at + 1})" if at else ""): query
        for section in sections
        for at, query in enumerate(re.findall(r"```sql\n(.*?)```", section, re.DOTALL))
    }


def answer(workspace: Workspace, query: str) -> list[tuple[Any, ...]]:
    with open_published(workspace) as connection:
        return connection.execute(query).fetchall()


def _time(label: str, work: Callable[[], object], target: float | None = None) -> None:
    start = time.perf_counter()
    work()
    seconds = time.perf_counter() - start
    verdict = f"{'under' if seconds < target else 'OVER'} {target} s" if target else ""
    print(f"{label:<42}{seconds:7.2f} s  {verdict}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--nights", type=int, default=1000)
    parser.add_argument("--keep", type=Path, metavar="DIR", help="a new folder to build it in")
    arguments = parser.parse_args()
    if arguments.keep and arguments.keep.exists():
        parser.error(f"{arguments.keep} exists. Synthetic records need a folder of their own.")
    with tempfile.TemporaryDirectory() as folder:
        fabricator = Fabricator(arguments.keep or Path(folder))
        workspace = fabricator.add_nights(arguments.nights)
        sizes = [path.stat().st_size for path in workspace.records.glob("*/*.parquet")]
        print(
            f"Synthetic history: {arguments.nights:,} nights, {len(sizes):,} record files, "
            f"{sum(sizes) / 1e6:.0f} MB"
        )
        _time("Pack small files (runs do it as they go)", Records(workspace).pack)
        _time("Publish from nothing", partial(publish, workspace), 10)
        fabricator.add_nights(1)
        _time("Publish after one more night", partial(publish, workspace), 10)
        for title, query in documented_queries().items():
            _time(f"Query: {title}", partial(answer, workspace, query), 1)
        _time("History page", partial(write_history, workspace))
        for path in (workspace.database, workspace.out / "history.html"):
            print(f"{path.name:<42}{path.stat().st_size / 1e6:7.2f} MB")


if __name__ == "__main__":
    main()
