# Each target sets up .venv first. All that it needs is Python 3.11 or later, and make.
#   make PYTHON=python3.12   makes .venv from that Python, in place of one from another
#   make CUDA=no             installs PyTorch's build for the CPU, which saves 2.2 GB on Linux
CUDA ?= yes
WINDOWS := $(filter Windows_NT,$(OS))
BIN := .venv/$(if $(WINDOWS),Scripts,bin)
INSTALL := $(or $(PYTHON),$(if $(WINDOWS),python,python3)) tools/install.py --cuda $(CUDA) $(if $(PYTHON),--this-python)
RUN := $(BIN)/python -m
WORKERS ?= -n logical --maxprocesses 2 --dist loadfile

.PHONY: tournament test integration lint docs references playthroughs install install-extras

tournament: install
	$(RUN) citadels_experiments tournament quickstart --out runs/quickstart

test: install
	$(RUN) pytest -q $(WORKERS) -m "not integration"

# Other libraries, a cluster, browsers (chromium, and firefox-esr if it is on the PATH), the notebooks, the wheel and the oldest versions.
integration: install-extras
	$(RUN) pytest -q $(WORKERS) -rs -m integration

lint: install-extras
	$(RUN) ruff check .
	$(RUN) ruff format --check .
	$(RUN) mypy
	$(BIN)/lint-imports

# The manual as a site, in site/. A broken link fails it.
docs:
	@$(INSTALL) docs
	$(RUN) sphinx --quiet --fail-on-warning --fresh-env --conf-dir docs/site --doctree-dir site/.doctrees . site

# Rewrite the generated tables in docs/.
references: install
	$(RUN) citadels_env.reference

# Rewrite the golden games in tests/env/playthroughs/. Read the diff.
playthroughs: install
	$(RUN) tests.env.playthroughs.rewrite

install:
	@$(INSTALL) test

install-extras:
	@$(INSTALL) bench,cluster,dev,docs,llm,notebooks,openspiel,sb3,test,torchrl
