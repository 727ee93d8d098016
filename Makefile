# `infra/install` puts what has no system package in .tools.
export PATH := $(CURDIR)/.tools/bin:$(PATH)

WITH_SERVICES := trap "infra/services stop" EXIT && trap exit INT TERM && infra/services start &&

.PHONY: demo fleet fleet-stop rules test faults lint page browser bench

demo: browser
	cargo build --locked --release --workspace
	infra/demo

fleet: browser
	cargo build --locked --release --workspace
	infra/fleet start

fleet-stop:
	infra/fleet stop

# Runs the tests that need no browser and no service.
rules:
	cargo test --locked --workspace --lib --bins --test architecture --test causes --test heals

test:
	infra/install test fleet
	cargo build --locked --workspace --all-targets
	$(WITH_SERVICES) cargo test --locked --workspace --all-targets -- --test-threads 3

# Kills runners, coordinators and each service under load, and audits every attempt.
faults:
	infra/install browser fleet
	cargo build --locked --release --workspace
	$(WITH_SERVICES) target/release/reprise-loadtest load --rate 60 --coordinators 2 --snapshots 1 --faults && \
	  target/release/reprise-loadtest load --browsers --tests 120 --run-size 4 --rate 0.7 --nodes 2 --slots 2 --coordinators 2 --faults

lint:
	infra/install lint
	cargo fmt --all --check
	cargo clippy --locked --workspace --all-targets -- -D warnings
	shellcheck .ci/run $(addprefix infra/,install demo local-model services process.sh fleet validate) $(filter-out %.xml,$(wildcard infra/service/*)) $(wildcard tests/apps/*/start) integrations/github/run
	infra/validate
	buf lint proto
	.tools/python/bin/ruff check tests/apps tests/apps/widgets/check tests/stored/make infra
	cd tests/mcp && npm ci && npm run lint
	cd tests/apps/widgets && ../../mcp/node_modules/.bin/eslint .
	cd loadtest/playwright && npm ci && npm run lint && npm run typecheck
	cd engine/page && npm ci && npm run lint && npm run typecheck
	cd engine/page && cp bundle.js ../../.tools/bundle.js && npm run build && cmp bundle.js ../../.tools/bundle.js
	cd coordinator/script && npm ci && npm run lint && npm run typecheck
	cd coordinator/script && cp ../assets/app.js ../../.tools/app.js && npm run build && cmp ../assets/app.js ../../.tools/app.js

# Rebuilds the script that runs in a tested page and the web app's, which are committed.
page:
	REPRISE_WRITE_PROTOCOL=1 cargo test --workspace --lib the_page_scripts_types
	cd engine/page && npm ci && npm run build
	cd coordinator/script && npm ci && npm run build

browser:
	infra/install browser

bench:
	infra/install test lint fleet
	cargo build --locked --release --workspace
	target/release/reprise-loadtest speed
	target/release/reprise-loadtest speed --broken --rounds 3
	target/release/reprise-loadtest django
	target/release/reprise-loadtest jupyterlab --workers 1
	target/release/reprise-loadtest kinds
	target/release/reprise-loadtest scale
	target/release/reprise-loadtest footprint
	target/release/reprise-loadtest heal
	cd loadtest/playwright && npm run oracle -- --reprise ../../target/release/reprise --pages 2000 --late 200 --seed 2027
	target/release/reprise-loadtest faults
	target/release/reprise-loadtest review
	target/release/reprise-loadtest trust
	$(WITH_SERVICES) target/release/reprise-loadtest load --rate 250 --length 3s && target/release/reprise-loadtest schedule && \
	  target/release/reprise-loadtest pages
