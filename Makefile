PYTHON ?= python3
BIN := .venv/bin
PIP_INSTALL := $(BIN)/pip install --quiet --disable-pip-version-check --no-deps
# Four even on two cores, so that a test that waits for a server leaves no core idle.
PYTEST := $(BIN)/pytest --numprocesses 4 --dist worksteal

# `make soak` shows the fresh seed that it drew, and `make soak SEED=…` repeats that run.
SEED ?= $(shell date +%s)

.PHONY: run test test-all lint soak cluster rehearsal chain-packages bench bench-teller lock

run: .venv/installed
	$(BIN)/cutcard serve --demo

test: .venv/installed-dev
	$(PYTEST) -m "not external and not slow"

# npm brings anvil, solc and axe-core. Without it, their tests are skipped.
test-all: .venv/installed-dev $(if $(shell command -v npm),node_modules/.package-lock.json)
	$(PYTEST)

lint: .venv/installed-dev node_modules/.package-lock.json
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	npm run --silent lint

soak: .venv/installed-dev
	SOAK=$(SEED) $(PYTEST) --timeout 3600 tests/reliability tests/recovery/test_any_history.py tests/teller/test_long_run.py

cluster: .venv/installed
	$(BIN)/python -m deploy.cluster

rehearsal: chain-packages .venv/installed node_modules/.package-lock.json
	$(BIN)/python -m deploy.rehearsal $(ARGS)

chain-packages:
	PYTHON="$(PYTHON)" deploy/install-packages litecoind:litecoind npm:npm

bench: .venv/installed-dev
	$(BIN)/python -m bench $(ARGS)
	$(BIN)/python -m bench.verifier

bench-teller: chain-packages .venv/installed-dev node_modules/.package-lock.json
	$(BIN)/python -m bench.teller $(ARGS)

# Needs uv. The lock files name versions only, so that they work with any package index.
lock:
	uv pip compile --quiet --universal --no-header --no-annotate --python-version 3.11 \
		pyproject.toml --extra beacon --extra teller --group dev -o requirements/dev.txt
	uv pip compile --quiet --universal --no-header --no-annotate --python-version 3.11 \
		pyproject.toml --extra beacon --extra teller --constraints requirements/dev.txt -o requirements/run.txt

.venv/installed: pyproject.toml requirements/run.txt
	$(PYTHON) -m venv .venv
	$(PIP_INSTALL) -r requirements/run.txt -e .
	touch $@

.venv/installed-dev: .venv/installed requirements/dev.txt
	$(PIP_INSTALL) -r requirements/dev.txt
	touch $@

node_modules/.package-lock.json: package-lock.json
	npm ci --include=dev --no-audit --no-fund
