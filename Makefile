PYTHON ?= python3
JOBS ?= 3
BIN := .venv/bin
UV ?= $(or $(shell command -v uv),$(BIN)/uv)
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint requirements.lock
PYTEST := $(BIN)/pytest -n $(JOBS) --dist worksteal
PROGRAMS := $(BIN)/python -m tests.support.programs
BIOME := $(PROGRAMS) biome check --config-path .ci/web-lint.json --error-on-warnings orchestrator/resolve/api/web

# Without cached bytecode, every test process compiles resolve and the tests again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo programs test test-all lint format lock reference

demo: .venv/installed
	$(BIN)/resolve demo

# Fetches or installs the other programs that the tests and the lint need.
programs: .venv/installed-dev
	$(PROGRAMS)

# Root can make the image from Debian's packages. Anyone else has to pull its base.
test test-all: export RESOLVE_PULL ?= $(if $(filter 0,$(shell id -u)),never,missing)

test: programs
	$(BIN)/resolve images build
	$(PYTEST) -m 'not thorough'

# Adds the heaviest tests, and runs on Docker those that `make test` runs on bubblewrap.
test-all: programs
	$(BIN)/resolve images build
	RESOLVE_TEST_SANDBOX=docker $(PYTEST)

lint: programs
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIOME)
	$(BIN)/mypy
	$(BIN)/lint-imports

format: programs
	$(BIN)/ruff format .
	$(BIOME) --write

# Writes the generated parts of docs/reference again.
reference: .venv/installed-dev
	$(BIN)/python -m tests.reference.pages

# Keeps the pins that still fit. `make lock UPGRADE=1` moves all of them to the newest versions.
lock: | $(filter $(BIN)/uv,$(UV))
	$(UV) pip compile pyproject.toml --quiet --all-extras --universal --python-version 3.11 \
		--no-header --no-annotate $(if $(UPGRADE),--upgrade) --output-file requirements.lock

.venv/created:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null || { \
		echo "resolve needs Python 3.11 or newer, and '$(PYTHON)' is older or missing. Name another: make PYTHON=python3.11" >&2; \
		exit 1; }
	@$(PYTHON) -c 'import ensurepip, venv' 2>/dev/null || { \
		echo "'$(PYTHON)' cannot make a virtual environment. On Debian or Ubuntu: sudo apt-get install python3-venv" >&2; \
		exit 1; }
	$(PYTHON) -m venv .venv
	@touch $@

# uv takes a fifth of pip's time, but does not read pip's settings. It is fetched for this one install.
.venv/installed: .venv/created pyproject.toml requirements.lock
	@echo "Installing resolve into .venv"
	@{ ! $(BIN)/python -m pip config list | grep -q index && \
		$(INSTALL) --target .venv/uv uv && \
		.venv/uv/bin/uv pip install --quiet --python .venv --constraint requirements.lock --editable .; } 2>/dev/null || \
		$(INSTALL) --editable .
	@rm -rf .venv/uv
	@touch $@

.venv/installed-dev: .venv/created pyproject.toml requirements.lock
	$(INSTALL) --editable '.[dev]'
	@touch $@ .venv/installed

$(BIN)/uv: | .venv/created
	$(BIN)/python -m pip install --quiet --disable-pip-version-check uv
