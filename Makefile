# Needs only Go, Node 20 and make. Everything built goes to bin/ and to dist/ folders.

PREFIX ?= $(HOME)/.local
INSTALLED := $(DESTDIR)$(PREFIX)

LINT_VERSION := v2.15.0
LINT := bin/golangci-lint-$(LINT_VERSION)-go1.27
# The module and the Worker are compiled by the one Go whose output wasm/relink knows, with SIMD. wasm/build names the same.
MODULE_GO := GOTOOLCHAIN=go1.27.3 GOEXPERIMENT=simd,nojsonv2
WASM_ENV := $(MODULE_GO) GOOS=wasip1 GOARCH=wasm
# -w drops the debug data. -s would also drop the function names, which wasm/relink needs.
# RELINK_FLAGS=-debug keeps them for a profiler, and lines for tracebacks.
BUILD_FLAGS := -trimpath -buildvcs=false -ldflags=-w
WORKER_ENV := $(MODULE_GO) GOOS=js GOARCH=wasm
# Tools and tests compile as the command does, so that they all share Go's cache. The linter does the vetting.
GO_RUN := CGO_ENABLED=0 go run -trimpath -buildvcs=false
GO_TEST := CGO_ENABLED=0 go test -trimpath -buildvcs=false -vet=off -timeout=2h
STAGED := host/embedded
NODE_MODULES := site/node_modules/.package-lock.json
BENCH_MODULES := tests/bench/node_modules/.package-lock.json
PACKAGE_MODULES := tests/package/node_modules/.package-lock.json
WORKER_MODULES := tests/worker/node_modules/.package-lock.json
# Suites that are not part of the project. The tests pass without them.
CONFORMANCE ?= ../shared/conformance
TCK_DIR ?= $(CONFORMANCE)/tck

.PHONY: build run cli module page test test-full test-go test-spilling test-race test-site test-postgres test-conformance tck lint bench
.PHONY: worker package dist install uninstall clean test-worker test-install test-docs test-checking test-drivers
.NOTPARALLEL:

build: page cli

run: build
	bin/ebb serve --open

# cli keeps whatever page was staged last.
cli: module
	cp bin/ebb.wasm $(STAGED)/module/
	CGO_ENABLED=0 go build $(BUILD_FLAGS) -o bin/ebb ./host/cmd/ebb

module:
	$(GO_RUN) ./wasm/build/cmd $(RELINK_FLAGS) bin/linked.wasm bin/ebb.wasm

page: module $(NODE_MODULES)
	cd site && npm run build
	rm -rf $(STAGED)/page/*
	cp -R site/playground/dist/. $(STAGED)/page/

# Each of these two leaves in dist/ what is deployed or installed as it is.
worker: page
	$(WORKER_ENV) go build $(BUILD_FLAGS) -o bin/worker-linked.wasm ./wasm/worker
	go tool workers-assets-gen -mode=go -o dist/worker
	$(GO_RUN) ./wasm/worker/pack bin/worker-linked.wasm dist/worker

package: page
	rm -rf bin/package dist/ebbgraph-*.tgz
	mkdir -p bin/package dist
	cp -R LICENSE site/engine/README.md site/engine/package.json site/engine/dist bin/package/
	cd bin/package && npm pack --loglevel=warn --pack-destination ../../dist

dist: build package
	$(GO_RUN) ./host/internal/release $(BUILD_FLAGS)

%/node_modules/.package-lock.json: %/package-lock.json
	cd $* && npm ci

# The TCK is left to test-conformance.
GO_SUITES := -skip '^TestTCK$$'
# The passes that repeat the suites keep to the reduced sizes, and use the module only under test-full.
REPEAT_ENV = EBB_TEST_FULL= EBB_TEST_ENGINE=$(if $(EBB_TEST_FULL),wasm,native)
# These take long on the module, so only test-full runs them there. test-checking still runs them.
LONG_SUITES = $(if $(EBB_TEST_FULL),^$$,/tests/(durable|pgq|rules|spill|sql|sweep|transactions)$$)
HOST_SUITES = $(if $(EBB_TEST_FULL),^$$,/host|/tests/cli|/tests/kernel|/tests/outside|/tests/servers|/wasm)

test: test-go test-checking test-spilling test-race test-site test-postgres test-drivers test-worker test-install test-docs test-conformance

test-full:
	$(MAKE) test EBB_TEST_FULL=1

# The first statement compiles the module for wazero, which the suites would otherwise do side by side.
test-go: build
	bin/ebb run -c 'RETURN 1' >/dev/null
	$(GO_TEST) $(GO_SUITES) $$(go list ./... | grep -Ev '$(LONG_SUITES)')

test-checking:
	$(REPEAT_ENV) $(GO_TEST) $(GO_SUITES) -tags ebbcheck $$(go list ./... | grep -Ev '$(HOST_SUITES)')

# The suites that set no work_mem of their own, again with the least.
test-spilling:
	$(REPEAT_ENV) EBB_TEST_SET=work_mem=64kB $(GO_TEST) ./tests/airroutes ./tests/limits ./tests/memory ./tests/property ./tests/rules ./tests/tck

test-race:
	@if [ "$$(go env CGO_ENABLED)" = 1 ] && command -v "$$(go env CC)" >/dev/null; then \
		set -ex; go test -trimpath -vet=off -race ./core ./core/client ./core/sqldriver $(if $(EBB_TEST_FULL),./host/... ./tests/outside); \
		EBB_TEST_ENGINE=native go test -trimpath -vet=off -race -timeout=1h ./tests/connections $(if $(EBB_TEST_FULL),./tests/servers); \
	else \
		echo "The race detector needs cgo and a C compiler, so it does not run here."; \
	fi

test-site: build package worker $(BENCH_MODULES) $(PACKAGE_MODULES) $(WORKER_MODULES)
	$(if $(EBB_TEST_FULL),.ci/firefox)
	browser=$$(.ci/chromium) && cd site && EBB_CHROMIUM="$$browser" npm test

# Compares Ebb with PostgreSQL and Apache AGE, as PGlite runs them.
test-postgres: build tests/postgres/node_modules/.package-lock.json
	node --test --test-concurrency=2 tests/postgres/*.test.js

# Neo4j's and PostgreSQL's JavaScript drivers, and at full size psql and the Python ones too.
test-drivers: build tests/drivers/node_modules/.package-lock.json tests/postgres/node_modules/.package-lock.json
	$(if $(EBB_TEST_FULL),EBB_CLIENTS="$$(.ci/clients)") node --test tests/drivers/*.test.js

test-worker: worker $(WORKER_MODULES)
	node --test tests/worker/*.test.js

# At full size, it also makes and opens the archives for every system.
test-install: build
	node --test tests/install/*.test.js

test-docs: build
	node --test tests/docs/*.test.js

# The checker drives bin/ebb from outside, and needs Python 3.10.
test-conformance: build
	@if [ -d "$(TCK_DIR)" ]; then \
		$(MAKE) --no-print-directory tck; \
	else \
		echo "Skipped the TCK: $(TCK_DIR) does not exist."; \
	fi
	@if [ -d "$(CONFORMANCE)" ]; then \
		set -ex; \
		"$(CONFORMANCE)/check" "$(CONFORMANCE)/tck"; \
		"$(CONFORMANCE)/check" "$(CONFORMANCE)/cases/reports.jsonl"; \
		"$(CONFORMANCE)/check" "$(CONFORMANCE)/cases/rules.jsonl"; \
		"$(CONFORMANCE)/check" "$(CONFORMANCE)/cases/paths.jsonl"; \
		"$(CONFORMANCE)/check" "$(CONFORMANCE)/cases/sql.jsonl"; \
		"$(CONFORMANCE)/check" "$(CONFORMANCE)/cases/neo4j.jsonl"; \
		"$(CONFORMANCE)/check" "$(CONFORMANCE)/cases/age.jsonl" --at-least 85 --show 0; \
	else \
		echo "Skipped the conformance checker (TCK, reported faults, rules, paths, SQL, Neo4j's forms, AGE's answers): $(CONFORMANCE) does not exist."; \
	fi

tck:
	dir=$$(cd "$(TCK_DIR)" && pwd) && cd tests/tck && TCK_DIR="$$dir" $(GO_TEST) -run '^TestTCK$$'

lint: $(LINT) $(NODE_MODULES) module
	$(LINT) run
	$(LINT) run --build-tags ebbcheck $$(grep -rl --include='*.go' 'go:build.*ebbcheck' . | xargs -n1 dirname | sort -u)
	$(WASM_ENV) $(LINT) run --tests=false $$($(WASM_ENV) go list -deps -f '{{if and .Module .Module.Main}}{{.Dir}}{{end}}' ./wasm)
	$(WORKER_ENV) $(LINT) run --tests=false ./wasm/worker
	cd site && npm run lint

# Built by an older Go, the linter could not read the standard library that the module is compiled with.
$(LINT):
	$(firstword $(MODULE_GO)) GOBIN="$(CURDIR)/bin" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(LINT_VERSION)
	mv bin/golangci-lint $@

bench: build $(BENCH_MODULES)
	node tests/bench/run.js $(BENCH_FLAGS)
	$(if $(BENCH_FLAGS),,node tests/bench/search.js)

BASH_COMPLETION := $(INSTALLED)/share/bash-completion/completions
ZSH_COMPLETION := $(INSTALLED)/share/zsh/site-functions
FISH_COMPLETION := $(INSTALLED)/share/fish/vendor_completions.d

install: build
	mkdir -p "$(INSTALLED)/bin" "$(BASH_COMPLETION)" "$(ZSH_COMPLETION)" "$(FISH_COMPLETION)"
	install bin/ebb "$(INSTALLED)/bin/ebb"
	bin/ebb completion bash > "$(BASH_COMPLETION)/ebb"
	bin/ebb completion zsh > "$(ZSH_COMPLETION)/_ebb"
	bin/ebb completion fish > "$(FISH_COMPLETION)/ebb.fish"
	@case ":$$PATH:" in *":$(PREFIX)/bin:"*) ;; *) echo "Add $(PREFIX)/bin to your PATH.";; esac

uninstall:
	rm -f "$(INSTALLED)/bin/ebb" "$(BASH_COMPLETION)/ebb" "$(ZSH_COMPLETION)/_ebb" "$(FISH_COMPLETION)/ebb.fish"

clean:
	rm -rf bin dist site/*/dist $(STAGED)/module/* $(STAGED)/page/*
