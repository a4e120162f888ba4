# Each target installs what it needs into .venv. It takes Python 3.9 or later; `make lint` and `make molecule` 3.11.
PYTHON ?= python3
VENV ?= .venv
export PATH := $(abspath $(VENV))/bin:$(PATH)

.PHONY: demo test test-probe molecule lint docs

demo: $(VENV)/.run
	@# Status 1 means "faulty", which is what the demo is meant to find.
	@npuops demo $(ARGS); status=$$?; [ $$status -le 1 ] || [ $$status -eq 3 ]

test: $(VENV)/.test
	$(VENV)/bin/pytest -n 2 --dist loadfile $(ARGS)

# The probe runs on hosts whose Python is 3.7.
PYTHON37 ?= python3.7
# These need the controller's code too, so only the probe that they start is on 3.7.
LOG_TESTS = tests/unit/probe/test_job_logs.py tests/unit/probe/test_bench.py
test-probe: $(VENV)/.test
	$(PYTHON37) -m venv $(VENV)/py37
	$(VENV)/py37/bin/pip install --quiet --disable-pip-version-check pytest
	$(VENV)/py37/bin/pytest --noconftest -p no:cacheprovider tests/unit/probe tests/unit/toolbox/test_software.py \
		$(addprefix --ignore ,$(LOG_TESTS))
	PROBE_PYTHON=$(abspath $(VENV))/py37/bin/python $(VENV)/bin/pytest $(LOG_TESTS)

molecule: $(VENV)/.dev
	$(VENV)/bin/molecule test --all

lint: $(VENV)/.dev
	$(VENV)/bin/ruff check
	$(VENV)/bin/ruff format --check
	$(VENV)/bin/mypy
	$(VENV)/bin/lint-imports
	$(VENV)/bin/ansible-lint --offline

docs: $(VENV)/.dev
	$(VENV)/bin/python tools/parsed_schema.py
	$(VENV)/bin/python tools/rule_table.py
	$(VENV)/bin/python tools/view_schema.py
	$(VENV)/bin/python tools/acceptance_table.py

$(VENV)/bin/pip:
	$(PYTHON) -m venv $(VENV)
	$(VENV)/bin/pip install --quiet --upgrade pip

$(VENV)/.run: pyproject.toml | $(VENV)/bin/pip
	$(VENV)/bin/pip install --quiet --editable .
	@touch $@

$(VENV)/.test $(VENV)/.dev: $(VENV)/.%: pyproject.toml | $(VENV)/bin/pip
	$(VENV)/bin/pip install --quiet --editable '.[$*]'
	@touch $@
