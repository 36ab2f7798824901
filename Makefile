PYTHON ?= python3
BIN := .venv/bin
DENO := DENO_NO_UPDATE_CHECK=1 $(BIN)/deno
PEERS ?= .venv/peers
FUZZ := .venv/fuzz
AXE := .venv/axe/node_modules/axe-core/axe.min.js

.PHONY: serve test test-all faults fuzz lint

serve: .venv/installed
	$(BIN)/gamenight serve $(ARGS)

# With no other program on PATH, so that these tests keep needing only Python.
test: .venv/installed
	PATH="$(abspath $(BIN))" $(BIN)/pytest --numprocesses 4 -m 'not extended' $(ARGS)

test-all: .venv/installed $(AXE)
	$(BIN)/pytest --numprocesses 3 $(ARGS)

faults: .venv/installed
	$(BIN)/pytest tests/faults tests/simulation --long --quiet --capture=no $(ARGS)

fuzz: .venv/installed $(FUZZ)/bin/schemathesis
	SCHEMATHESIS=$(abspath $(FUZZ))/bin/schemathesis $(BIN)/pytest tests/fuzz --long --quiet $(ARGS)

# In an environment of its own, since it has its own demands on pytest and hypothesis.
$(FUZZ)/bin/schemathesis: | .venv/installed
	$(PYTHON) -m venv $(FUZZ)
	$(FUZZ)/bin/pip install --quiet --disable-pip-version-check schemathesis==4.32.5

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	rm -rf build/installed && mkdir -p build/installed
	cp -R gamenight build/installed && cp -R broker services gateways build/installed/gamenight
	cd build/installed && $(abspath $(BIN))/lint-imports --no-logo --no-cache ../../pyproject.toml
	$(BIN)/python -m scripts.js_types > build/protocol.ts
	$(DENO) lint
	$(DENO) fmt --check
	$(DENO) check --quiet --no-remote --no-npm

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check -c constraints.txt -e '.[dev]'
	touch $@

# For the browser tests' checks of accessibility. Without npm, those tests are skipped.
$(AXE): | .venv/installed
	-npm install --prefix .venv/axe --no-package-lock --no-audit --no-fund --ignore-scripts \
		--loglevel=error axe-core@4.14.1

.PHONY: bench
bench: .venv/installed $(PEERS)/installed
	NODE_PATH=$(abspath $(PEERS))/node_modules PYTHONPATH=$(abspath $(PEERS))/python \
		$(BIN)/python -m benchmarks $(ARGS)

$(PEERS)/installed: benchmarks/peers/package.json benchmarks/peers/requirements.txt | .venv/installed
	mkdir -p $(PEERS)
	cp benchmarks/peers/package.json $(PEERS)
	npm install --prefix $(PEERS) --no-package-lock --no-audit --no-fund --loglevel=error
	$(BIN)/pip install --quiet --disable-pip-version-check --upgrade --target $(PEERS)/python \
		-r benchmarks/peers/requirements.txt
	touch $@
