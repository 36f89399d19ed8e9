#!/usr/bin/env bash
# The paper's comparison on synthetic logs of the paper's sizes, with tiny models from scratch.
set -euo pipefail
export SITREP_HOME=${1:?name a new folder for the workspace}

sitrep init --preset tiny
cat > "$SITREP_HOME/sitrep.toml" <<EOF
preset = "tiny"
synthetic = true
training = { minutes = 20, workers = ${WORKERS:-2} }
writer.schedule = { epochs = 2, checks = 4 }
EOF
sitrep simulate --out "$SITREP_HOME/inbox" --reports 12500 --kinds logs
sitrep ingest "$SITREP_HOME/inbox/logs"
sitrep experiment --types warship_observation engagement_result air_track
