GO       ?= go
VERSION  ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo devel)
FUZZTIME ?= 1m
BUILD     = CGO_ENABLED=0 $(GO) build -trimpath -ldflags '-X main.version=$(VERSION)'

.PHONY: build test lint bench fuzz exhaustive findings dist nightly nightly-shard nightly-merge nightly-baseline

build:
	$(BUILD) -o difftest ./cmd/difftest

# `go test ./...`, followed by what was skipped and why. DIFFTEST_REQUIRE_TOOLS=1 makes a missing tool a failure.
test:
	@$(GO) run ./internal/testenv/runtests -timeout 45m ./...

lint:
	$(GO) vet ./...
	golangci-lint run ./...

bench:
	$(GO) test -run '^$$' -bench . -benchtime 1x -timeout 0 ./harness/

fuzz:
	$(GO) test -run '^$$' -fuzz FuzzEngine -fuzztime $(FUZZTIME) ./harness
	$(GO) test -run '^$$' -fuzz FuzzBackEnd -fuzztime $(FUZZTIME) ./harness

exhaustive:
	DIFFTEST_EXHAUSTIVE=1 $(GO) test -run Exhaustive -timeout 0 ./...

findings:
	$(GO) test ./corpus -run TestTheManualListsTheRecords -update

dist:
	for os in linux darwin; do for arch in amd64 arm64; do \
		GOOS=$$os GOARCH=$$arch $(BUILD) -o dist/difftest-$$os-$$arch ./cmd/difftest || exit; \
	done; done

# The nightly run. .github/workflows/nightly.yml spreads the same two steps over many machines.
SEED     := $(shell date -u +%Y%m%d)
RELEASES  = 14 19 22
SHARDS    = 3
CASES     = 1000000
KNOWN     = corpus/known.txt
# A list keeps single folds green. The back end still has a new bug every few thousand cases; nightly-baseline covers it.
ONLY      = ir,mir
OUT       = nightly/$(SEED)

# A shard that fails does not stop the others: the merge still reports what they found.
nightly: build
	@status=0; \
	for release in $(RELEASES); do for shard in $$(seq $(SHARDS)); do \
		$(MAKE) --no-print-directory -o build nightly-shard SEED=$(SEED) RELEASE=$$release SHARD=$$shard || status=1; \
	done; done; \
	$(MAKE) --no-print-directory -o build nightly-merge SEED=$(SEED) && exit $$status

# Exit 1 means a new finding, and that is the merge's to report, once.
nightly-shard: build
	./difftest -seed $(SEED) -n $(CASES) -shard $(SHARD)/$(SHARDS) -llvm $(RELEASE) -only $(ONLY) -known "$(KNOWN)" \
		-out "$(OUT)/shards/llvm-$(RELEASE)-$(SHARD)" >/dev/null || test $$? -eq 1

# The folders are spelled out, so that a release with no results at all is missed too.
nightly-merge: build
	./difftest merge $(foreach r,$(RELEASES),$(foreach s,$(shell seq $(SHARDS)),"$(OUT)/shards/llvm-$r-$s")) \
		-known "$(KNOWN)" -out "$(OUT)/merged" \
		-report "$(OUT)/merged/summary.md" -report "$(OUT)/merged/junit.xml"

# Your own build against the one that it is based on. Each is a bin folder, its parent, or a major version.
TIME = 1h
nightly-baseline: build
	./difftest -seed $(SEED) -time $(TIME) -llvm "$(LLVM)" -baseline "$(BASELINE)" -out "$(OUT)/baseline" \
		-report "$(OUT)/baseline/summary.md" -report "$(OUT)/baseline/junit.xml"
