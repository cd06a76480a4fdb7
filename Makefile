PORT ?= 8000
PYTHON ?= python3
BIN := .venv/bin
NODE_BIN := frontend/node_modules/.bin

.PHONY: run install install-dev test compile check types bench system-packages test-versions test-lowest test-newest

# start.py checks the versions of Python and Node, and installs what is not up to date.
run:
	@$(PYTHON) start.py --port $(PORT)

install:
	@$(PYTHON) start.py install

install-dev:
	@$(PYTHON) start.py install dev

test:
	$(MAKE) --jobs 3 check compile system-packages
	node --test frontend/tests/*.test.js
	$(BIN)/pytest --numprocesses 2 --dist loadfile

compile: install-dev
	$(BIN)/bellmaze compile

check: install-dev types
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(NODE_BIN)/biome ci --error-on-warnings
	$(NODE_BIN)/tsc --project frontend

# The page's types for messages, from the server's models.
types: install-dev
	$(BIN)/python -m bellmaze.web.schema | node frontend/types/generate.js

bench: system-packages
	$(PYTHON) start.py install dev bench
	$(BIN)/python -m bench $(ONLY)

# The tests use the system's Chromium, Firefox, Redis, Caddy and nginx. As root on Debian, this installs them.
system-packages:
	@missing=$$(for name in caddy chromium firefox-esr nginx redis-server; do command -v $$name >/dev/null || echo $$name; done); \
	if [ -n "$$missing" ] && [ "$$(id -u)" = 0 ] && command -v apt-get >/dev/null; then \
		apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -qq --yes $$missing >/dev/null; \
	fi

# The tests that need no browser, on the lowest versions that pyproject.toml allows and on the newest Python.
# A Python is a version, which uv fetches if need be, or a path.
LOWEST ?= 3.11
NEWEST ?= 3.15
TESTS ?= tests --ignore tests/browser

test-versions: test-lowest test-newest

test-lowest: ENVIRONMENT := --python $(LOWEST)
test-lowest: RESOLUTION := lowest-direct
test-newest: ENVIRONMENT := --python $(NEWEST)
test-newest: RESOLUTION := highest

test-lowest test-newest: test-%:
	$(PYTHON) start.py install versions
	$(BIN)/uv venv --quiet --clear $(ENVIRONMENT) .versions/$*
	SKIP_JUPYTER_BUILDER=1 $(BIN)/uv pip install --quiet --python .versions/$* --resolution $(RESOLUTION) \
		--requirements pyproject.toml --extra redis --editable .
	$(BIN)/uv pip install --quiet --python .versions/$* httpx httpx2 hypothesis playwright pytest pytest-xdist
	NUMBA_CACHE_DIR=$(CURDIR)/.versions/$*-cache .versions/$*/bin/pytest --numprocesses 2 --dist loadfile $(TESTS)
