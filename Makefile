PORT ?= 8000
PYTHON ?= python3
BIN := .venv/bin
NODE_BIN := frontend/node_modules/.bin
PAGE := server/bellmaze/web/static/app.js

.PHONY: run install test compile check types bench system-packages

run: install
	$(BIN)/bellmaze serve --port $(PORT)

install: .venv/installed $(PAGE)

test:
	$(MAKE) --jobs 3 check compile system-packages
	node --test frontend/tests/*.test.js
	$(BIN)/pytest --numprocesses 2 --dist loadfile

compile: .venv/installed-dev
	$(BIN)/bellmaze compile

check: install .venv/installed-dev types
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(NODE_BIN)/biome ci --error-on-warnings
	$(NODE_BIN)/tsc --project frontend

# The page's types for messages, from the server's models.
types: install .venv/installed-dev
	$(BIN)/python -m bellmaze.web.schema | node frontend/types/generate.js

bench: install .venv/installed-dev .venv/installed-bench system-packages
	$(BIN)/python -m bench $(ONLY)

# The tests use the system's Chromium, Firefox, Redis, Caddy and nginx. As root on Debian, this installs them.
system-packages:
	@missing=$$(for name in caddy chromium firefox-esr nginx redis-server; do command -v $$name >/dev/null || echo $$name; done); \
	if [ -n "$$missing" ] && [ "$$(id -u)" = 0 ] && command -v apt-get >/dev/null; then \
		apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -qq --yes $$missing >/dev/null; \
	fi

.venv/installed: pyproject.toml
	test -d .venv || $(PYTHON) -m venv .venv
	SKIP_JUPYTER_BUILDER=1 $(BIN)/pip install --quiet --editable .
	touch $@

.venv/installed-%: .venv/installed
	SKIP_JUPYTER_BUILDER=1 $(BIN)/pip install --quiet --editable '.[$*]'
	touch $@

frontend/node_modules/.package-lock.json: frontend/package-lock.json
	npm ci --prefix frontend
	touch $@

$(PAGE): frontend/node_modules/.package-lock.json frontend/build.js $(shell find frontend/src -type f)
	npm run --prefix frontend --silent build
