# Tools that Debian does not provide are installed here, outside the checkout.
export BREWRUN_TOOLS ?= $(HOME)/.cache/brewrun-tools
export PATH := $(BREWRUN_TOOLS)/bin:$(PATH)

.PHONY: test setup lint cross specs build bench soak fuzz release

test: setup
	$(MAKE) lint cross specs

setup:
	@bash .ci/setup/run

lint:
	@bash .ci/lint

cross:
	for os in linux darwin windows; do CGO_ENABLED=0 GOOS=$$os go build ./... || exit 1; done

specs:
	bash .ci/specs

build:
	CGO_ENABLED=0 go build -o bin/ ./cmd/brewrun

bench: setup build
	BREWRUN_BINARY=$(CURDIR)/bin/brewrun go test -p 1 -run '^$$' -bench . -benchtime 1x -timeout 60m ./cmd/brewrun/bench/...

# Each round has a seed of its own, counted from SOAK_SEED. SOAK_FOR=0s plays just that round.
SOAK_FOR ?= 20m
SOAK_SEED ?= $(shell date +%s)
soak: setup build
	BREWRUN_BINARY=$(CURDIR)/bin/brewrun SOAK_FOR=$(SOAK_FOR) SOAK_SEED=$(SOAK_SEED) \
		go test -v -count=1 -timeout 0 ./cmd/brewrun/tests/soak -ginkgo.v -ginkgo.label-filter long -ginkgo.timeout 1000h

fuzz:
	bash .ci/fuzz

release:
	@bash .ci/setup/run .ci/setup/release.extra
	bash .ci/release
