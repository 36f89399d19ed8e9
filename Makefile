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

# SHARED=FOLDER adds the tests that read public data.
test: install
	$(BIN)/pytest -q $(if $(SHARED),--shared $(SHARED))

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
