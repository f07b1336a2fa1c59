# The first run of a target sets up .venv from the lock files. That needs only Python.
PYTHON ?= python3
INSTALL = .venv/bin/python -m pip install --quiet --no-compile
LOCK = uv pip compile --quiet --universal --generate-hashes --python-version 3.11 --no-header
# Modules are compiled when first used, which is far quicker than compiling them all.
export PYTHONDONTWRITEBYTECODE =

.PHONY: demo test lint lock

demo: .venv/.base
	.venv/bin/moodline analyze --file examples/posts.csv --format table

test: .venv/.dev
	.venv/bin/pytest --numprocesses 2 --dist loadfile

lint: .venv/.train
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/mypy
	.venv/bin/lint-imports

# Needs uv.
lock:
	$(LOCK) pyproject.toml --output-file requirements.lock
	$(LOCK) pyproject.toml --output-file requirements-dev.lock --constraint requirements.lock \
		--group dev $(addprefix --extra ,collect postgres rules spark web)

.venv/.base: pyproject.toml requirements.lock
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "moodline needs Python 3.11 or newer: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(INSTALL) --requirement requirements.lock
	$(INSTALL) --no-deps --editable .
	touch $@

.venv/.dev: .venv/.base requirements-dev.lock
	$(INSTALL) --requirement requirements-dev.lock
	touch $@

# PyTorch is large, so only the type check and CI bring it in.
.venv/.train: .venv/.dev
	$(INSTALL) torch==2.13.0 transformers==5.27.1 onnx==1.24.0
	touch $@
