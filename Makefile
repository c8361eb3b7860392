PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test docs benchmark

demo: .venv/.with-nothing
	$(BIN)/fcakit mine examples/animals.csv --extents
	$(BIN)/python examples/million.py

test: .venv/.with-test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest

docs: .venv/.with-docs
	$(BIN)/sphinx-build -W -q docs build/manual

# make benchmark DATA=folder
benchmark: .venv/.with-benchmark
	$(BIN)/python benchmarks/mining.py $(DATA)

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.with-%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".$(if $(filter nothing,$*),,[$*])"
	@touch $@
