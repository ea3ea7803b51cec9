PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed
INSTALL ?= $(BIN)/python -m pip install
PYTEST := $(BIN)/python -m pytest -n auto --maxprocesses 4 --dist loadfile

.PHONY: all test test-slow lint requirements

all: $(INSTALLED)
	$(BIN)/course book
	@if [ -e demo-course ]; then \
		echo "The sample course in demo-course is left as it is. For a new one: course demo DIR"; \
	else \
		trap 'rm -rf demo-course; exit 1' INT TERM; \
		$(BIN)/course demo || { rm -rf demo-course; exit 1; }; \
	fi

test: $(INSTALLED)
	$(PYTEST) -m "not slow"

test-slow: $(INSTALLED)
	$(PYTEST) -m slow

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Needs uv. Run it after changing a dependency in pyproject.toml.
requirements:
	uv pip compile --quiet pyproject.toml --extra book --extra grader --extra dev --universal \
		--python-version 3.11 --no-header --no-annotate --output-file requirements.txt

$(INSTALLED): pyproject.toml requirements.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' || \
		{ echo "Python 3.11 or later is needed. Name one: make PYTHON=python3.12"; exit 1; }
	$(PYTHON) -m venv .venv
	@echo "Installing into .venv. This takes a minute or two."
	$(INSTALL) --quiet -r requirements.txt -e .
	touch $@
