#!/usr/bin/env bash
# Shows that the committed HEAD installs and runs the demo: from the bundle with no network, from a
# wheel, and from a git URL. Needs Linux, unshare, ip and strace, and a network to make the bundle.
#
#   benchmarks/install.sh [MODEL]    MODEL is bundled in place of the preset's (google-t5/t5-small)
set -euo pipefail

repository=$(cd "$(dirname "$0")/.." && pwd)
export model=${1:-google-t5/t5-small}
work=$(mktemp -d)
export work
trap 'rm -rf "$work"' EXIT
unset PYTHONPATH SITREP_HOME SITREP_MODELS PREFECT_API_URL

# Runs the demo in a new folder whose tasks.py and schemas.py fail when imported.
demo() {
  mkdir "$work/$1" && cd "$work/$1"
  for name in tasks schemas; do echo "raise SystemExit('the wrong $name.py')" >"$name.py"; done
  "$work/env/bin/sitrep" demo --reports 200 --minutes 0.2 >demo.log 2>&1 || {
    cat demo.log
    return 1
  }
  "$work/env/bin/sitrep" sql --home demo --format csv \
    "SELECT count(*) > 0 AS scored FROM metric_history" | grep -qi true
  echo "ok: the demo runs, installed from $1 ($SECONDS s)"
}

offline() {
  ip link set lo up
  export HF_HOME="$work/no-cache"
  python3 "$work/bundle/install.py" "$work/env"
  demo bundle-offline
  "$work/env/bin/python" -I -c "
import sys
from sitrep.artifacts.pretrained import bundled_models, locate
assert locate(sys.argv[1]) == bundled_models() / sys.argv[1]" "$model"
  echo "ok: $model is found in the bundle's place"
}
export -f demo offline

# The dependencies stay as the bundle installed them. Only sitrep itself is replaced.
reinstall() {
  "$work/env/bin/pip" uninstall --quiet --yes sitrep-pipeline
  "$work/env/bin/pip" install --quiet "$1"
}

git clone --quiet "$repository" "$work/clone"
cd "$work/clone"
if [ -d "$repository/.venv" ]; then # it only runs pip and the hub's client
  PYTHONPATH=$PWD make --silent --old-file=install bundle BIN="$repository/.venv/bin" MODELS="$model"
else
  make --silent bundle MODELS="$model"
fi
mv dist/bundle "$work/bundle"
du -sh "$work"/bundle/{wheels,models}
cd "$work"
rm -rf clone

unshare --map-root-user --net \
  strace --follow-forks --seccomp-bpf -qq -e signal=none -e trace=connect,sendto,sendmsg,sendmmsg \
  -o "$work/trace" bash -euo pipefail -c offline
grep -oE 'inet_addr\("[^"]+"|AF_INET6, "[^"]+"' trace | cut -d'"' -f2 >addresses
if grep -vE '^(127\.0\.0\.1|::1|::ffff:127\.0\.0\.1)$' addresses; then
  echo "failed: these outside addresses were tried"
  exit 1
fi
echo "ok: all $(wc -l <addresses) connections stayed on loopback"

reinstall "$work"/bundle/wheels/sitrep_pipeline-*.whl
(demo wheel)
reinstall "git+file://$repository"
(demo git)
