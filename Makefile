# The first run of any target sets up .venv from requirements.lock. It needs only Python.
PYTHON ?= python3

.PHONY: demo test lint lock

demo: .venv/.synced
	.venv/bin/moodline analyze --file examples/posts.csv --format table

test: .venv/.synced
	.venv/bin/pytest

lint: .venv/.synced
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/mypy
	.venv/bin/lint-imports

# Needs uv.
lock:
	uv pip compile --quiet --universal --generate-hashes --python-version 3.11 --no-header \
		--group dev pyproject.toml --output-file requirements.lock

.venv/.synced: pyproject.toml requirements.lock
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "moodline needs Python 3.11 or newer: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	.venv/bin/python -m pip install --quiet --requirement requirements.lock
	.venv/bin/python -m pip install --quiet --no-deps --editable .
	touch $@
