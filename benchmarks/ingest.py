"""`sitrep ingest` of a synthetic log, with validation, splitting and publishing, against a bare
pyarrow copy of the same CSV to Parquet. Then 1% more rows arrive in a second file."""

import sys
import tempfile
from argparse import ArgumentParser
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from command_line import measure, new_workspace, query, sitrep
from pyarrow import csv

SETTINGS = """
[ingest]
settle_seconds = 0
[sources.default.fields]
"위도" = { min = 33, max = 39, required = true }
"종류" = { one_of = ["전차", "헬기", "K-21 장갑차", "자주포"] }
"시각" = { pattern = "[0-9]{4}" }
"""
BARE_COPY = """
import sys, pyarrow as pa, pyarrow.csv as csv, pyarrow.parquet as pq
as_text = csv.ConvertOptions(default_column_type=pa.string())
reader = csv.open_csv(sys.argv[1], convert_options=as_text)
with pq.ParquetWriter(sys.argv[2], reader.schema) as writer:
    for batch in reader:
        writer.write(batch)
"""


def write_log(path: Path, first: int, rows: int) -> None:
    """Four rows in five start a table, ids restart with each exercise, and 1% have a report."""
    random = np.random.default_rng(first)
    with path.open("wb") as file:
        for start in range(first, first + rows, 100_000):
            size = min(100_000, first + rows - start)
            table = (start + np.arange(size)) * 4 // 5

            def pick(options, size=size):
                return pa.array(options).take(random.integers(len(options), size=size))

            def numbered(prefix, numbers):
                return pc.binary_join_element_wise(prefix, pa.array(numbers).cast(pa.string()), "")

            columns = {
                "report_id": numbered("R", table % 4000),
                "report_type": pa.array(["ground_observation", "air_track"]).take(table % 7 // 6),
                "exercise_id": numbered("EX-", table // 4000),
                "일자": pick([f"2026-03-{day:02}" for day in range(1, 29)]),
                "시각": pick([f"{h:02}{m:02}" for h in range(24) for m in range(60)]),
                "부대": pick([f"{n}대대" for n in range(1, 40)]),
                "위도": pick([f"{n / 1000:.3f}" for n in range(35000, 38000)]),
                "경도": pick([f"{n / 1000:.3f}" for n in range(126000, 129000)]),
                "종류": pick(["전차", "헬기", "K-21 장갑차", "자주포"]),
                "수량": pick(list(map(str, range(1, 30)))),
                "report": pick(["1대대는 0730에 대항군 전차 12대를 관측함.", *[""] * 99]),
            }
            text = csv.WriteOptions(include_header=start == first, quoting_style="none")
            csv.write_csv(pa.table(columns), file, text)


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, nargs="+", default=[1_000_000, 10_000_000])
    for rows in parser.parse_args().rows:
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            home, log, more, least = (
                folder / n for n in ("home", "log.csv", "more.csv", "least.csv")
            )
            write_log(log, 0, rows)
            write_log(more, rows, rows // 100)
            write_log(least, 2 * rows, 10)
            bare = measure(sys.executable, "-c", BARE_COPY, log, folder / "bare.parquet")
            new_workspace(home, SETTINGS)
            start_up, first, added = (sitrep(home, "ingest", path) for path in (least, log, more))
            (stored,) = query(home, "SELECT sum(rows) AS n FROM files WHERE live")
            assert stored["n"] == rows + rows // 100 + 10
            share = (added.seconds - start_up.seconds) / (first.seconds - start_up.seconds)
            print(
                f"{rows:,} rows, {log.stat().st_size / 1e6:.0f} MB: "
                f"bare copy {bare.seconds:.1f} s; "
                f"ingest {first.seconds:.1f} s ({first.seconds / bare.seconds:.1f} times), "
                f"of which start-up {start_up.seconds:.1f} s, in {first.megabytes:.0f} MB; "
                f"1% more {added.seconds:.1f} s, or {share:.0%} of the first load without start-up",
                flush=True,
            )


if __name__ == "__main__":
    main()
