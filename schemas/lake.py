"""Arrow schemas of the lake. Each ingested version of a file has a folder there."""

import pyarrow as pa

FILE, LINE, ORIGIN = "sitrep_file", "sitrep_line", "sitrep_origin"

# rows.parquet has these three, the kind's own columns, and a text column for each field.
PROVENANCE = pa.schema({FILE: pa.string(), LINE: pa.int64(), ORIGIN: pa.string()})

# The part of rows.parquet that gives reports, in logs and in files of reports.
REPORTS = pa.schema(
    dict.fromkeys((FILE, "exercise_id", "report_id", "report"), pa.string()) | {LINE: pa.int64()}
)

# moments.parquet, of a grouped log: for each row, the seconds that put its table in time order.
MOMENTS = pa.schema({LINE: pa.int64(), "moment": pa.float64()})

# forebears.parquet, of a log that a mended reader has read again: the tables that had other ids.
FOREBEARS = pa.schema(
    dict.fromkeys(
        ("source", "exercise_id", "report_id", "former_exercise_id", "former_report_id"),
        pa.string(),
    )
)

# tables.parquet: one row for each table of a log.
TABLES = pa.schema(
    dict.fromkeys(
        ("file_id", "source", "exercise_id", "report_id", "report_type", "given"), pa.string()
    )
)
