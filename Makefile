# Tools that the tests need are installed into .tools, from conda-forge, where micromamba is on PATH.
TOOLS := $(CURDIR)/.tools
MICROMAMBA := $(shell command -v micromamba)
LINT := $(or $(shell command -v golangci-lint),$(TOOLS)/lint/bin/golangci-lint)

ifneq ($(MICROMAMBA)$(wildcard $(TOOLS)/nvrtc),)
export GQC_NVRTC ?= $(TOOLS)/nvrtc/lib
endif

.PHONY: demo test test-long race fuzz lint golden answers bench bundle nvrtc

demo:
	cd examples/demo && go run ./makedata data && go generate ./... && go run . data

test: nvrtc
	@command -v $(or $(CXX),c++) >/dev/null || echo "No C++ compiler: the tests on the simulated GPU are skipped."
	go test -timeout 30m ./...
	go -C bench test -timeout 30m ./...

test-long: nvrtc
	GQC_TEST_LONG=1 go test -timeout 3h ./...
	GQC_TEST_LONG=1 go -C bench test -timeout 3h ./...

race: nvrtc
	go test -race -short -timeout 30m ./runtime
	go test -race -run 'TestRows/cpu/(default|pieces-of-33)' ./golden

# Each fuzzer runs for FUZZTIME. The one for kernels runs them under the address sanitizer.
fuzz: FUZZ = -run '^$$' -fuzztime $(or $(FUZZTIME),1m) -fuzz
fuzz:
	go test ./ir $(FUZZ) FuzzParse
	go test ./runtime/internal/scan $(FUZZ) FuzzFooter
	go test ./runtime/internal/scan $(FUZZ) FuzzPages
	go test -asan ./runtime $(FUZZ) FuzzDevicePages

lint: $(LINT)
	go vet ./...
	go -C bench vet ./...
	$(LINT) run ./...
	cd bench && $(LINT) run ./...

# Rewrites the expected output of the compiler, and the example's generated package.
golden:
	go test ./golden -run TestCompile -update
	go generate ./examples/...

# Records DuckDB's answers to the SQL tests.
answers:
	go -C bench run ./cmd/record ../golden/testdata

bench:
	go -C bench run ./cmd/bench tpch --sf $(or $(SF),1)

bundle:
	scripts/bundle.sh

nvrtc:
ifneq ($(MICROMAMBA),)
	@test -d "$(TOOLS)/nvrtc" || micromamba create -q -y -p "$(TOOLS)/nvrtc" --override-channels -c conda-forge 'cuda-nvrtc=13.0.*'
else ifeq ($(GQC_NVRTC),)
	@echo "No micromamba to install NVRTC with: unless it is installed already, the tests that compile kernels with it are skipped."
endif

$(TOOLS)/lint/bin/golangci-lint:
	micromamba create -q -y -p "$(TOOLS)/lint" --override-channels -c conda-forge 'golangci-lint=2.*'
