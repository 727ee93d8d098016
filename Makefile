# `infra/install` puts what has no system package in .tools.
export PATH := $(CURDIR)/.tools/bin:$(PATH)

.PHONY: demo test lint page browser bench

demo: browser
	cargo build --locked --release --workspace
	infra/demo

test:
	infra/install test
	cargo build --locked --workspace --all-targets
	cargo test --locked --workspace --all-targets -- --test-threads 2

lint:
	infra/install lint
	cargo fmt --all --check
	cargo clippy --locked --workspace --all-targets -- -D warnings
	shellcheck .ci/run infra/install infra/demo infra/local-model tests/apps/django-admin/start
	.tools/python/bin/ruff check tests/apps infra
	cd loadtest/playwright && npm ci && npm run lint && npm run typecheck
	cd engine/page && npm ci && npm run lint && npm run typecheck
	cd engine/page && cp bundle.js ../../.tools/bundle.js && npm run build && cmp bundle.js ../../.tools/bundle.js

# Rebuilds the script that runs in the page, which is committed.
page:
	cd engine/page && npm ci && npm run build

browser:
	infra/install browser

bench:
	infra/install test lint
	cargo build --locked --release --workspace
	target/release/reprise-loadtest speed
	target/release/reprise-loadtest django
	target/release/reprise-loadtest footprint
	target/release/reprise-loadtest heal
	target/release/reprise-loadtest faults
	target/release/reprise-loadtest review
