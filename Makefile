# Needs only make and Python 3.11 or newer. All else goes into .venv and the user's cache.
PYTHON ?= python3
BIN := .venv/bin
# Marks that the product is installed, and that its test and benchmark tools are too.
PRODUCT := .venv/product
INSTALLED := .venv/installed
PIP_INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt

.PHONY: setup demo test tutorial units mutants coverage promises lint bench bench-host constraints

setup: $(INSTALLED)
	$(BIN)/firebayes build

demo: $(PRODUCT)
	@$(BIN)/firebayes demo

# A worker often waits for Renode, so two cores keep three busy. Numerical libraries get one thread.
test: $(INSTALLED)
	OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/pytest -n 3 --dist loadfile --no-loadscope-reorder $(ARGS)

tutorial: $(INSTALLED)
	$(BIN)/pytest tests/walk_tutorial.py

# Twenty drawn units of sensors, through the pins in Renode.
units: $(INSTALLED)
	FIREBAYES_UNITS=20 $(BIN)/pytest tests/rig/test_units.py

mutants: $(INSTALLED)
	$(BIN)/python -m tests.promises.mutate $(ARGS)

coverage: $(INSTALLED)
	$(BIN)/python -m tests.promises.count_branches

# Rewrites docs/promises.md from the table.
promises: $(INSTALLED)
	$(BIN)/python -m tests.promises.write_page

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python -m tests.lint_c

bench: $(INSTALLED)
	$(BIN)/python -m benchmarks.mcu

bench-host: $(INSTALLED)
	$(BIN)/python -m benchmarks.host $(ARGS)

# Debian's Python lacks ensurepip without a package that takes root; any pip can fill the venv then.
$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "firebayes needs Python 3.11 or newer: make PYTHON=python3.11")'
	@$(PYTHON) -m venv .venv >/dev/null || $(PYTHON) -m pip --python .venv install --quiet pip

$(PRODUCT): pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing firebayes into .venv; this takes a minute or two." >&2
	@$(PIP_INSTALL) --editable .
	@touch $@

$(INSTALLED): pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing firebayes with its test and benchmark tools into .venv; this takes a few minutes." >&2
	@$(PIP_INSTALL) --editable '.[dev,bench]'
	@touch $(PRODUCT) $@

# Run with Python 3.11, the oldest that the pins must suit.
constraints:
	$(PYTHON) -m venv --clear build/unpinned
	build/unpinned/bin/pip install '.[dev,bench]'
	build/unpinned/bin/pip freeze --exclude firebayes > constraints.txt
