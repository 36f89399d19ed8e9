"""Prefect flows: what runs, in which order."""

import logging
import os
import sys
from importlib import import_module
from pathlib import Path

LOGGERS = ("flows", "tasks", "warehouse", "sitrep")
# This variable is set while the Prefect server is a run's own, which has no work pools.
TEMPORARY_SERVER = "SITREP_TEMPORARY_SERVER"

# Prefect and Ray call outside hosts unless these are set before they are imported.
os.environ.update(
    DO_NOT_TRACK="1",
    PREFECT_SERVER_ANALYTICS_ENABLED="false",
    PREFECT_CLOUD_ENABLE_ORCHESTRATION_TELEMETRY="false",
    PREFECT_SERVER_UI_SHOW_PROMOTIONAL_CONTENT="false",
    RAY_USAGE_STATS_ENABLED="0",
)
os.environ.setdefault("PREFECT_SERVER_EPHEMERAL_STARTUP_TIMEOUT_SECONDS", "120")

# Prefect collects these loggers' records, but leaves their level at that of warnings.
for _logger in map(logging.getLogger, LOGGERS):
    _logger.setLevel(_logger.level or logging.INFO)

# Prefect puts the user's folder first on the path. Load our packages now, from beside
# this one, so that a tasks.py or schemas.py of theirs cannot take their names.
sys.path.insert(0, str(Path(__file__).parent.parent))
try:
    for _package in ("sitrep", "schemas", "warehouse", "tasks"):
        import_module(_package)
finally:
    del sys.path[0]
