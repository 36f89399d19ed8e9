"""The workspace on disk: lake, artifacts, records, releases, DuckDB and its SQL."""
