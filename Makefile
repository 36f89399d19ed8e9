PYTHON ?= python3
BIN := .venv/bin

.PHONY: install demo test lint bundle

install: .venv/installed

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable ".[dev,ray]"
	touch $@

demo: install
	$(BIN)/sitrep demo --home demo

# MODELS="NAME ..." replaces the preset's pretrained models; EXTRA_MODELS adds to them.
PRESET ?= gpu
bundle: install
	$(BIN)/python bundle/gather.py dist/bundle --preset $(PRESET) --extras "$(EXTRAS)" \
		$(if $(filter undefined,$(origin MODELS)),,--models $(MODELS)) --extra-models $(EXTRA_MODELS)

# SHARED=FOLDER adds the tests that read public data. Files keep their order, which has the slow ones early.
test: install
	$(BIN)/pytest -q -n 2 --dist loadfile --no-loadscope-reorder $(if $(SHARED),--shared=$(SHARED))

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
