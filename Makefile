PYTHON ?= python$(shell cat .python-version)
BIN := .venv/bin
INSTALL ?= $(BIN)/pip install --quiet

.PHONY: serve test lint

serve: .venv/serving
	$(BIN)/eigenname serve

test: .venv/test
	$(BIN)/pytest -n 2 --dist loadfile

lint: .venv/lint
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/mypy deploy
	PYTHONPATH=app:training $(BIN)/lint-imports

$(BIN)/pip:
	@$(PYTHON) deploy/check_platform.py
	$(PYTHON) -m venv .venv

.venv/serving: pyproject.toml requirements.txt | $(BIN)/pip
	$(INSTALL) -r requirements.txt -e .
	touch $@

.venv/test: .venv/serving
	$(INSTALL) -r requirements.txt -e '.[test]'
	touch $@

.venv/lint: .venv/test
	$(INSTALL) -r requirements.txt -e '.[lint,spark,teachers]'
	touch $@
