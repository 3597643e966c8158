PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready
# Each worker takes a run of neighbouring tests, so that few fixtures are made twice.
IN_PARALLEL := --numprocesses auto --dist worksteal

.PHONY: demo setup models check lint test test-quick test-neo4j test-wheel docs pin

demo: $(READY)
	@PATH="$(CURDIR)/$(BIN):$$PATH" sh example/demo.sh

setup: $(READY)

check: lint demo test-wheel test test-neo4j

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict src
	$(BIN)/lint-imports

models: $(READY)
	$(BIN)/python -m tests.downloads

test: models
	$(BIN)/pytest $(IN_PARALLEL)

test-quick: models
	$(BIN)/pytest $(IN_PARALLEL) -m "not slow"

# Needs Java and Maven, or NEO4J_URI.
test-neo4j: $(READY)
	$(BIN)/pytest --neo4j

test-wheel: $(READY)
	$(BIN)/python -m tests.release.wheel

# Writes docs/reference.md, and the output that the manual shows, from the code.
docs: $(READY)
	$(BIN)/python -m tests.release.test_docs

# Run it after changing the dependencies in pyproject.toml.
pin: | $(BIN)/uv
	$(BIN)/uv pip compile pyproject.toml --extra all --group dev --universal --python-version 3.11 \
		--no-header --no-annotate --quiet --output-file requirements.txt

# uv installs the rest in a tenth of pip's time.
$(BIN)/uv:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Clew needs Python 3.11 or later. Name one: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint requirements.txt uv

$(READY): requirements.txt pyproject.toml | $(BIN)/uv
	$(BIN)/uv pip install --quiet --python $(BIN)/python --requirement requirements.txt --editable .
	@touch $@
