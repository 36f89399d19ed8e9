"""Prefect flows: what runs, in which order."""

import os
import sys
from importlib import import_module
from pathlib import Path

# Prefect and Ray call outside hosts unless these are set before they are imported.
os.environ.update(
    DO_NOT_TRACK="1",
    PREFECT_SERVER_ANALYTICS_ENABLED="false",
    PREFECT_CLOUD_ENABLE_ORCHESTRATION_TELEMETRY="false",
    PREFECT_SERVER_UI_SHOW_PROMOTIONAL_CONTENT="false",
    RAY_USAGE_STATS_ENABLED="0",
)
os.environ.setdefault("PREFECT_SERVER_EPHEMERAL_STARTUP_TIMEOUT_SECONDS", "120")

# A Prefect worker puts the user's folder first on the path. Load our packages now, from beside
# this one, so that a tasks.py or schemas.py of theirs cannot take their names.
sys.path.insert(0, str(Path(__file__).parent.parent))
try:
    for _package in ("sitrep", "schemas", "warehouse", "tasks"):
        import_module(_package)
finally:
    del sys.path[0]
