PYTHON ?= python3
BIN := .venv/bin
PROJECT := --constraint constraints.txt --editable ".[dev,ray]"
PYTEST := $(BIN)/pytest -q -n 2 --dist loadfile --no-loadscope-reorder

# uv compiles nothing, so Python must keep what it compiles, or each process would do it again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: install demo old-duckdb test test-quick gpu-check lint bundle

install: .venv/installed

# WITH_UV=1 installs several times as fast. Torch still comes from pip, which may be set to a CPU build.
.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
ifdef WITH_UV
	$(BIN)/pip install --quiet --constraint constraints.txt --no-deps --no-compile uv torch
	$(BIN)/uv pip install --quiet --python $(BIN)/python $(PROJECT)
else
	$(BIN)/pip install --quiet $(PROJECT)
endif
	touch $@

demo: install
	$(BIN)/sitrep demo --home demo

# MODELS="NAME ..." replaces the preset's pretrained models; EXTRA_MODELS adds to them.
PRESET ?= gpu
bundle: install
	$(BIN)/python bundle/gather.py dist/bundle --preset $(PRESET) --extras "$(EXTRAS)" \
		$(if $(filter undefined,$(origin MODELS)),,--models $(MODELS)) --extra-models $(EXTRA_MODELS)

# Analysts' tools embed these versions. The tests read the warehouse with each that they find.
old-duckdb: .venv/duckdb-1.1 .venv/duckdb-1.4

.venv/duckdb-%: | .venv/installed
	$(BIN)/pip install --quiet --no-deps --no-compile --only-binary :all: --target $@ "duckdb==$*.*"

# SHARED=FOLDER adds the tests that read public data.
test: install
	$(PYTEST) --durations=20 $(if $(SHARED),--shared=$(SHARED))

test-quick: install
	$(PYTEST) -m "not slow"

# It installs nothing, since a GPU host may have no network. CASES="--small" tries it on a CPU.
gpu-check:
	$(if $(wildcard $(BIN)/python),$(BIN)/python,$(PYTHON)) -m benchmarks.gpu_check $(CASES)

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
