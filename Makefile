PYTHON ?= python3
BIN := .venv/bin

.PHONY: serve test lint

serve: .venv/serving
	$(BIN)/eigenname serve

test: .venv/test
	$(BIN)/pytest -n 2 --dist loadfile

# mypy needs the package laid out as it is when installed.
lint: .venv/lint
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	rm -rf build/source && mkdir -p build/source
	cp -R app build/source/eigenname && cp -R training build/source/eigenname/training
	MYPYPATH=build/source $(BIN)/mypy -p eigenname -p benchmarks

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/serving: pyproject.toml requirements.txt | $(BIN)/pip
	$(BIN)/pip install --quiet -r requirements.txt -e .
	touch $@

.venv/test: .venv/serving
	$(BIN)/pip install --quiet -r requirements.txt -e '.[test]'
	touch $@

.venv/lint: .venv/test
	$(BIN)/pip install --quiet -r requirements.txt -e '.[lint,spark,teachers]'
	touch $@
