# Each target sets up what it needs in $(VENV).
PYTHON ?= python3
VENV ?= .venv
CORPUS ?= ../shared/corpus
BIN = $(abspath $(VENV))/bin

.PHONY: example test deployments lint bench train

example: $(VENV)/has-package
	cd example_project && "$(BIN)/scrapy" crawl news -O ../articles.jsonl

test: $(VENV)/has-test
	"$(BIN)/python" -m pytest $(ARGS)

deployments: $(VENV)/has-test $(VENV)/has-deployments
	"$(BIN)/python" -m pytest tests/deployments $(ARGS)

lint: $(VENV)/has-lint
	"$(BIN)/ruff" check .
	"$(BIN)/ruff" format --check .
	"$(BIN)/mypy"
	"$(BIN)/lint-imports" --no-cache

bench: $(VENV)/has-bench
	"$(BIN)/python" -m benchmarks.compare $(CORPUS)

train: $(VENV)/has-train
	"$(BIN)/python" -m training $(CORPUS)

# PINS holds extra requirements, such as 'scrapy==2.14.0'.
$(VENV)/has-package: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	"$(BIN)/python" -m pip install --quiet --editable . $(PINS)
	touch $@

$(VENV)/has-%: $(VENV)/has-package
	"$(BIN)/python" -m pip install --quiet --editable '.[$*]' $(PINS)
	touch $@
