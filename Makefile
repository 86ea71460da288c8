PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

# Without this, pip compiles the newest OpenCV in silence on a system that only an older one has a wheel for.
export PIP_PREFER_BINARY = 1

.PHONY: demo test lint bench

demo: $(VENV)/.installed
	@$(BIN)/zonk demo $(if $(PORT),--port $(PORT))

test: $(VENV)/.tested
	$(BIN)/pytest -n auto --maxprocesses 4 $(ARGS)

lint: $(VENV)/.linted
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(VENV)/.tested
	$(BIN)/python -m tests.bench.accuracy
	$(BIN)/python -m tests.bench.reader
	$(BIN)/python -m tests.bench.play $(if $(THROWS),--throws $(THROWS))
	$(BIN)/python -m tests.bench.whole_path
	$(BIN)/python -m tests.bench.memory
	$(BIN)/python -m tests.bench.load
	$(BIN)/python -m tests.bench.storage

$(VENV)/.installed: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install -q -e . $(PINS)
	@touch $@

$(VENV)/.tested: $(VENV)/.installed
	$(BIN)/pip install -q -e '.[test]' $(PINS)
	$(BIN)/pip install -q --no-deps picamera2  # its own dependencies need a Pi; the tests stand in for them
	@touch $@

$(VENV)/.linted: $(VENV)/.tested
	$(BIN)/pip install -q -e '.[lint]' $(PINS)
	@touch $@
