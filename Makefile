# Needs only Python 3.11 or later. To use a particular one: make setup PYTHON=python3.13
PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/.installed
NOTEBOOKS ?= $(wildcard book/*.ipynb)

.PHONY: setup serve book pdf test lint notebooks

setup: $(INSTALLED)

$(INSTALLED): requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.version_info < (3, 11) and sys.exit("Python 3.11 or later is needed: try make PYTHON=python3.11")'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -r requirements.txt
	touch $@

serve: setup
	$(BIN)/lsqlab book --serve

book: setup
	$(BIN)/lsqlab book

pdf: setup
	$(BIN)/lsqlab book --pdf

# A notebook's cells share a kernel, so they must go to one worker: hence loadscope.
test: setup
	OPENBLAS_NUM_THREADS=1 $(BIN)/pytest -n auto --maxprocesses 4 --dist loadscope --no-loadscope-reorder -ra

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy lsqlab
	$(BIN)/lint-imports

# Run notebooks again and store their outputs: make notebooks NOTEBOOKS=book/02-least-squares.ipynb
notebooks: setup
	$(BIN)/python -m lsqlab.site.refresh $(NOTEBOOKS)
