PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin
FOLDERS := $(shell find examples interface logic grammar probability -type d -not -name __pycache__)
# Editors and type checkers can follow a strict editable install, which links each file.
INSTALL = $(BIN)/pip install -q --disable-pip-version-check --config-settings editable_mode=strict -e
# The tests that hold the checkers to their guards, the quickest first.
FORGERIES = tests/kernel/test_written_certificates.py tests/stored tests/kernel/test_trusted_parts.py \
	$(wildcard tests/*/test_*forgeries.py tests/*/test_*_certificates.py) \
	tests/tight/test_tight_branching.py tests/kernel/test_own_evidence.py

# The tests start hundreds of processes, and each would otherwise compile the source.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo serve test sweeps guards lowest lint types names

demo: $(VENV)/has-amplia
	$(BIN)/amplia ask examples/birds.kb --queries examples/birds.queries

serve: $(VENV)/has-web
	$(BIN)/amplia serve

test: $(VENV)/has-test
	$(BIN)/pytest -q -n 2 --dist worksteal -m 'not slow'

sweeps: $(VENV)/has-test
	$(BIN)/pytest -q -n 2 --dist worksteal -m slow

guards: $(VENV)/has-test
	PYTHONPATH=tests $(BIN)/pytest -q -p guards -m 'not slow' -k 'not damage' $(FORGERIES)

lowest:
	$(PYTHON) -m venv build/lowest
	sed -nE 's/.*"([a-z0-9-]+)(\[[a-z]+\])?>=([0-9a-z.]+).*/\1==\3/p' pyproject.toml >build/lowest/pins
	build/lowest/bin/pip install -q --disable-pip-version-check -c build/lowest/pins '.[test]'
	build/lowest/bin/pytest -q -n 2

lint: $(VENV)/has-lint types
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	PYTHONPATH=build/names $(BIN)/lint-imports --no-cache

types: $(VENV)/has-lint names
	$(BIN)/mypy -p amplia

# mypy and import-linter need the folders under their installed names.
names:
	rm -rf build/names
	mkdir -p build/names/amplia
	cd build/names/amplia && ln -s ../../../interface/* $(addprefix ../../../,examples grammar logic probability) .

# A folder changes when it gains or loses a file, and the links are then made again.
$(VENV)/has-amplia: pyproject.toml $(FOLDERS)
	$(PYTHON) -m venv $(VENV)
	$(INSTALL) .
	touch $@

$(VENV)/has-%: $(VENV)/has-amplia
	$(INSTALL) '.[$*]'
	touch $@
