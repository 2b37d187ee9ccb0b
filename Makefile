PYTHON ?= python3
BIN = .venv/bin

.PHONY: run test lint bench load docs

# `make run ARGS="--port 8060"` passes options on.
run: .venv/has-run
	$(BIN)/python app.py $(ARGS)

test: .venv/has-test
	$(BIN)/python -m pytest -n auto --dist loadgroup $(ARGS)

lint: .venv/has-test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench: .venv/has-test
	$(BIN)/python -m benchmarks $(ARGS)

load: .venv/has-test
	$(BIN)/python -m benchmarks.load $(ARGS)

docs: .venv/has-run
	$(BIN)/python -m docs.make_reference

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Bandit Lab needs Python 3.11 or later. Try: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/has-run: requirements.txt pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --editable .
	touch $@

.venv/has-test: requirements.txt pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --editable ".[test,lint]"
	touch $@ .venv/has-run
