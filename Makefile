# Each target sets up what it needs in $(VENV).
PYTHON ?= python3
VENV ?= .venv
CORPUS ?= ../shared/corpus
BIN = $(abspath $(VENV))/bin
PYTEST = "$(BIN)/python" -m pytest --numprocesses=auto --maxprocesses=8 --dist=loadfile
# A path as one word for the shell, which expands no ~ within quotes.
quoted = "$(patsubst ~/%,$(HOME)/%,$1)"

.PHONY: example test test-slow deployments lint bench corpus train

example: $(VENV)/has-package
	cd example_project && "$(BIN)/scrapy" crawl news -O ../articles.jsonl

test: $(VENV)/has-test
	$(PYTEST) -m "not slow" $(ARGS)

# These need the corpus, new environments, other programs, or a few minutes.
test-slow: $(VENV)/has-test $(VENV)/has-deployments
	$(PYTEST) -m slow $(ARGS)

deployments: $(VENV)/has-test $(VENV)/has-deployments
	$(PYTEST) tests/deployments $(ARGS)

lint: $(VENV)/has-lint
	"$(BIN)/ruff" check .
	"$(BIN)/ruff" format --check .
	"$(BIN)/mypy"
	"$(BIN)/lint-imports" --no-cache

bench: $(VENV)/has-bench
	"$(BIN)/python" -m benchmarks.compare $(call quoted,$(CORPUS))

corpus: $(VENV)/has-warc
	"$(BIN)/python" -m corpus.fetch $(call quoted,$(CORPUS))

# Rewrites the shipped model, unless OUTPUT names another file. Waits for `corpus` if given both.
train: $(VENV)/has-train $(filter corpus,$(MAKECMDGOALS))
	"$(BIN)/python" -m training $(call quoted,$(CORPUS)) \
		$(if $(OUTPUT),--output $(call quoted,$(OUTPUT))) $(ARGS)

# PINS holds extra requirements, such as 'scrapy==2.14.0'.
$(VENV)/has-package: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	"$(BIN)/python" -m pip install --quiet --editable . $(PINS)
	touch $@

# The extras that are already there are named again, or pip would upgrade past their limits.
$(VENV)/has-%: $(VENV)/has-package
	extras=$$(ls $(VENV) | sed -n '/^has-package$$/d; s/^has-/,/p' | tr -d '\n'); \
		"$(BIN)/python" -m pip install --quiet --editable ".[$*$$extras]" $(PINS)
	touch $@
