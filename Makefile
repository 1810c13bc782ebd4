PYTHON ?= python3
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt
export PATH := $(abspath $(BIN)):$(PATH)

.PHONY: site test test-slow lint wheel bench lock

site: .venv/core
	$(BIN)/findings verify
	$(BIN)/findings build

test: .venv/all
	$(BIN)/pytest --numprocesses auto --dist worksteal

test-slow: .venv/all
	$(BIN)/pytest -m slow

lint: .venv/all
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

# Installs a wheel into a clean environment outside the checkout and does the main job with it.
wheel: .venv/core
	$(BIN)/python tools/try_wheel.py

bench: .venv/all
	$(BIN)/python tools/bench.py

lock: .venv/core
	$(PIP) uv
	$(BIN)/uv pip compile --quiet --universal --extra tables --extra stats --extra studies --extra dev --python-version 3.11 --no-header --no-annotate pyproject.toml -o constraints.txt

# pip does not compile an editable install, and Python may be set not to either.
.venv/core: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(PIP) --editable .
	$(BIN)/python -m compileall -q src
	touch $@

.venv/all: .venv/core
	$(PIP) --editable '.[tables,stats,studies,dev]'
	touch $@
