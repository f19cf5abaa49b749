PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint book export bench
.PRECIOUS: .venv/has-%

demo: .venv/has-package
	$(BIN)/fdacens demo

# Two workers with one BLAS thread each.
test: .venv/has-test
	OMP_NUM_THREADS=1 $(BIN)/pytest -n 2 -q

lint: .venv/has-lint .venv/has-test
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy

# The execution cache does not see changes in the library, so start empty.
book: .venv/has-book
	rm -rf _build
	PATH="$(CURDIR)/$(BIN):$$PATH" jupyter-book build . -W -n --keep-going

# Numba's cache does not see a changed callee in another module.
export: .venv/has-notebooks .venv/has-lint
	$(BIN)/ruff format
	$(BIN)/nbdev_clean
	$(BIN)/nbdev_export
	find fdacens -name '*.nb[ic]' -delete

bench: .venv/has-bench
	$(BIN)/python -m benchmarks $(ONLY)

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/has-package: pyproject.toml | $(BIN)/python
	$(BIN)/pip install -q -e .
	touch $@

.venv/has-%: pyproject.toml | $(BIN)/python
	$(BIN)/pip install -q -e ".[$*]"
	touch $@
