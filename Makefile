PYTHON ?= python3
CONFIG ?= etc/parlors.yaml
CONFORMANCE ?= $(error Set CONFORMANCE to the suite's folder)
# For each suite. A test waits for about half of its time, so these keep two cores busy.
WORKERS ?= 3
VENV := .venv
BIN := $(VENV)/bin
PYTEST := $(BIN)/pytest --numprocesses $(WORKERS) --dist worksteal --durations 10
# The tests start Python hundreds of times, and each would compile the package again.
unexport PYTHONDONTWRITEBYTECODE
BLACK_BOX := FRIVOLITY_TWISTD='$(CURDIR)/$(BIN)/twistd' '$(CURDIR)/build/conformance/bin/python' -B
# twistd finds the plugin of an editable install only in this mode.
INSTALL := $(BIN)/pip install --quiet -c constraints.txt --config-settings editable_mode=compat -e

.PHONY: run test test-api test-browser test-postgres test-ejabberd test-cluster test-floors test-kills soak conformance load lint lint-js pins prosody browsers postgres chromium-and-nginx

run: $(VENV)/.run prosody
	$(BIN)/twistd --nodaemon --pidfile= volity-parlor -c $(CONFIG)

test: $(VENV)/.dev node_modules/.package-lock.json prosody
	$(PYTEST) --ignore tests/browser --ignore tests/postgres --ignore tests/ejabberd

# The tests of one file may share a site or a Firefox, so one worker runs them, in order.
# In that mode a new worker would begin again with the test that timed out, so none is started.
test-browser: $(VENV)/.dev node_modules/.package-lock.json prosody browsers
	$(PYTEST) --dist loadfile --max-worker-restart 0 tests/browser

test-postgres: $(VENV)/.dev node_modules/.package-lock.json prosody postgres
	$(PYTEST) tests/postgres
	$(PYTEST) --store postgres tests/host tests/bookkeeper tests/site

test-api: $(VENV)/.dev prosody
	$(BIN)/pip install --quiet -c constraints.txt 'schemathesis==4.32.5'
	$(BIN)/pytest -s tests/web/fuzz_api.py

test-ejabberd: $(VENV)/.dev
	@scripts/need ejabberdctl ejabberd
	$(BIN)/pytest tests/ejabberd --ignore tests/ejabberd/test_cluster.py

test-cluster: $(VENV)/.dev
	@scripts/need ejabberdctl ejabberd
	$(BIN)/pytest -s tests/ejabberd/test_cluster.py

# Each dependency at the oldest version that setup.cfg allows. Then the same under the newest
# pyOpenSSL, with which an old service_identity accepts a certificate for any name.
test-floors: prosody
	$(PYTHON) -m venv --clear build/floors
	sed -n 's/^ \+\([A-Za-z0-9._-]\+\)\(\[.*\]\)\?>=/\1==/p' setup.cfg > build/floors/floors.txt
	build/floors/bin/pip install --quiet -c build/floors/floors.txt '.[chess]' pytest pytest-timeout pytest-twisted
	build/floors/bin/pytest tests/wire/test_links.py tests/web/test_accounts.py tests/web/test_sockets.py
	build/floors/bin/pip install --quiet --upgrade pyOpenSSL
	build/floors/bin/pytest tests/wire/test_links.py -k certificate

test-kills: $(VENV)/.dev prosody
	$(PYTEST) tests/web/every_tournament_killed.py

soak: $(VENV)/.dev prosody
	$(BIN)/python -m tests.soak $(SOAK)

.PHONY: soak-club
soak-club: $(VENV)/.dev prosody
	@scripts/need pg_ctlcluster postgresql
	@scripts/need nginx nginx
	$(BIN)/python -m tests.soak.club $(SOAK)

# GAMES=10 plays more of each than two.
.PHONY: test-openspiel
test-openspiel: $(VENV)/.dev
	$(PYTEST) tests/games/openspiel/every_game.py

.PHONY: test-agreement test-bots
test-agreement: $(VENV)/.dev
	AGREEMENT=full $(BIN)/pytest -s --timeout 0 -o faulthandler_timeout=0 tests/agreement

test-bots: $(VENV)/.dev
	$(BIN)/python -m tests.games.strength $(BOTS)

.PHONY: soak-bots bench-export test-lichess
soak-bots: $(VENV)/.dev prosody
	$(BIN)/python -m tests.programs.soak $(SOAK)

.PHONY: bench-import test-wheel
bench-import: $(VENV)/.dev prosody
	$(BIN)/python -m tests.programs.member_import $(IMPORT)

test-wheel: $(VENV)/.dev prosody
	rm -rf build/wheel
	$(BIN)/python -m build --outdir build/wheel
	$(PYTHON) -m venv build/wheel/venv
	build/wheel/venv/bin/pip install --quiet -c constraints.txt "$$(echo build/wheel/*.whl)[chess]"
	INSTALLED_BIN=$(CURDIR)/build/wheel/venv/bin $(BIN)/pytest tests/browser/test_club_manual.py

bench-export: $(VENV)/.dev prosody
	$(BIN)/python -m tests.programs.export

# boardgame.io is only a peer to measure against, so it is installed under build/.
.PHONY: bench-peer
bench-peer: $(VENV)/.run prosody build/peer/node_modules
	@$(BIN)/python -m tests.peer build/peer/node_modules

build/peer/node_modules:
	@scripts/need npm nodejs npm
	npm install --prefix build/peer --no-audit --no-fund --ignore-scripts boardgame.io@0.50.2

# berserk is under the GPL. It is a client to test with, so it has an environment of its own.
test-lichess: $(VENV)/.dev prosody
	@scripts/need /usr/games/stockfish stockfish
	$(PYTHON) -m venv build/berserk
	build/berserk/bin/pip install --quiet 'berserk==0.14.*' chess
	$(BIN)/python -m tests.programs.lichess build/berserk/bin/python

# Optional: the black-box Volity suite and its load generator, if you have them at CONFORMANCE.
conformance: build/conformance prosody
	cd $(CONFORMANCE) && for mode in client component; do $(BLACK_BOX) -m pytest --mode $$mode || exit; done

load: build/conformance prosody
	cd $(CONFORMANCE) && $(BLACK_BOX) load.py $(LOAD)

build/conformance: $(VENV)/.run
	$(PYTHON) -m venv --clear $@
	$@/bin/pip install --quiet -r $(CONFORMANCE)/requirements.txt || { rm -r $@; exit 1; }

lint-js: node_modules/.package-lock.json
	node_modules/.bin/biome check --error-on-warnings
	node scripts/check-types.js

lint: $(VENV)/.dev lint-js
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

.PHONY: catalogues
catalogues: $(VENV)/.dev
	$(BIN)/python scripts/update_catalogues.py $(LANGUAGE_TAG)

# Pin the newest versions that setup.cfg allows.
pins:
	$(PYTHON) -m venv --clear build/pins
	build/pins/bin/pip install --quiet '.[chess,openspiel,dev]'
	build/pins/bin/pip freeze --exclude frivolity > constraints.txt

prosody:
	@scripts/need prosody prosody lua-unbound

# These are targets so that `make -j` installs them while pip runs.
browsers: chromium-and-nginx
	@scripts/need firefox-esr

postgres: chromium-and-nginx
	@scripts/need pg_ctlcluster postgresql
	@scripts/need pgbouncer pgbouncer

chromium-and-nginx:
	@scripts/need chromium-headless-shell chromium-headless-shell fonts-dejavu-core
	@scripts/need nginx nginx

node_modules/.package-lock.json: package-lock.json
	@scripts/need npm nodejs npm
	npm ci --no-audit --no-fund --ignore-scripts

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed")'
	@$(PYTHON) -c 'import ensurepip' 2>/dev/null || scripts/need python3-venv
	$(PYTHON) -m venv $(VENV)

$(VENV)/.run: setup.cfg constraints.txt | $(BIN)/pip
	$(INSTALL) '.[chess]'
	@touch $@

$(VENV)/.dev: setup.cfg constraints.txt | $(BIN)/pip
	$(INSTALL) '.[chess,openspiel,dev]'
	@touch $@ $(VENV)/.run
