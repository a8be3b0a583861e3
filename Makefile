PYTHON ?= python3
EXTRAS ?= test
BIN := .venv/bin

.PHONY: gallery pictures demo test lint environment

demo: .venv/installed
	$(BIN)/gamedrill demo

# Bytecode is kept, or else every process that a test starts would compile the source again.
test: .venv/installed
	PYTHONDONTWRITEBYTECODE= $(BIN)/pytest -n auto --dist worksteal

gallery: .venv/installed
	$(BIN)/python docs/gallery.py

pictures:
	$(MAKE) environment EXTRAS=test,browser
	$(BIN)/python -m docs.pictures

lint:
	$(MAKE) environment EXTRAS=test,lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/mypy --python-version 3.10 --package grader --package inputs --package solver
	$(BIN)/lint-imports

.venv/installed: pyproject.toml
	$(MAKE) environment

environment:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("gamedrill needs Python 3.11 or later. Try: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[$(EXTRAS)]'
	touch .venv/installed
