# Tools that the tests need are installed into .tools, from conda-forge, where micromamba is on PATH.
TOOLS := $(CURDIR)/.tools
MICROMAMBA := $(shell command -v micromamba)
LINT := $(or $(shell command -v golangci-lint),$(TOOLS)/lint/bin/golangci-lint)
PYLINT := $(TOOLS)/pylint/bin
INSTALL := micromamba create -q -y --override-channels -c conda-forge -p

# Findings cached from another checkout name its files, where golangci-lint may not find their nolint comments.
export GOLANGCI_LINT_CACHE := $(TOOLS)/lint-cache
# The bindings of NVML warn of every deprecated function that they wrap, which would bury a failure.
export CGO_CFLAGS ?= -O2 -g -Wno-deprecated-declarations

ifneq ($(MICROMAMBA)$(wildcard $(TOOLS)/nvrtc),)
export GQC_NVRTC ?= $(TOOLS)/nvrtc/lib
endif
ifneq ($(MICROMAMBA)$(wildcard $(TOOLS)/dask),)
export GQC_PYTHON ?= $(TOOLS)/dask/bin/python
endif

ifneq ($(MICROMAMBA)$(wildcard $(TOOLS)/models),)
export GQC_MODELS_PYTHON ?= $(TOOLS)/models/bin/python
endif

ifneq ($(MICROMAMBA)$(wildcard $(TOOLS)/minio),)
export GQC_MINIO ?= $(TOOLS)/minio/bin/minio
endif

ifneq ($(MICROMAMBA)$(wildcard $(TOOLS)/deltalake),)
export GQC_DELTA_PYTHON ?= $(TOOLS)/deltalake/bin/python
export GQC_ICEBERG_PYTHON ?= $(TOOLS)/pyiceberg/bin/python
endif

ifneq ($(MICROMAMBA)$(wildcard $(TOOLS)/flight),)
export GQC_FLIGHT_PYTHON ?= $(TOOLS)/flight/bin/python
endif

.PHONY: demo test test-long race fuzz lint golden answers bench bundle dist cross builds gorgonia nvrtc dask models minio tables flight

demo:
	cd examples/demo && go run ./makedata data && go generate ./... && go run . data

# The compiler is a quarter quicker with a larger heap, which the tests themselves must not have. Many link gqc, and need no symbols in it.
TEST = GOGC=400 GOFLAGS="$$GOFLAGS -ldflags=-s" go $(1) test -vet=off -exec 'env -u GOGC' -timeout 30m

test: nvrtc dask models minio tables flight
	@command -v $(or $(CXX),c++) >/dev/null || echo "No C++ compiler: the tests on the simulated GPU are skipped."
	$(call TEST) ./...
	$(call TEST,-C bench) ./...

test-long: nvrtc dask models minio tables flight race
	GQC_TEST_LONG=1 go test -timeout 3h ./...
	GQC_TEST_LONG=1 go -C bench test -timeout 3h ./...
	scripts/install.sh

# Left out are the tests that mostly decode or copy data, fill a limit, or run the simulator. RACE narrows the runtime's further.
race: BULKY = Decoding|PublicFiles|LargeStates|MoreData|Evicted|Managed|Unloaded|LongStringsAreBuilt|PageIndexesAre|AWideTable|ALargeResult|SortsAgree|CopiesOfOne
race: LIMITED = PastALimit|LargerThanTheMemoryLimit|LargerThanMemory|RecursionKeeps|FootersStay|AFewRowsOfEach|ScatteredOffsets|NullKeysVisit|OneLongSearch
race: TABLES = LargeTextFiles|ComesLate|ThatPythonWrites|DeletedRowsAreAsIf
race: nvrtc
	$(call TEST) -race -short -run '$(RACE)' -skip '$(BULKY)|$(LIMITED)|$(TABLES)' ./runtime
	$(call TEST) -race -run 'TestRows/cpu/partitioned' ./golden

# Each fuzzer runs for FUZZTIME. The one for kernels runs them under the address sanitizer.
fuzz: FUZZ = -run '^$$' -fuzzminimizetime 1s -fuzztime $(or $(FUZZTIME),1m) -fuzz
fuzz:
	go test ./ir $(FUZZ) FuzzParse
	go test ./ir $(FUZZ) FuzzNestedOps
	go test ./internal/scalar/json $(FUZZ) FuzzDocument
	go test ./runtime/internal/model $(FUZZ) FuzzRead
	go test ./runtime/internal/format/parquet $(FUZZ) FuzzFooter
	go test ./runtime/internal/format/parquet $(FUZZ) FuzzPages
	go test ./runtime/internal/format/parquet $(FUZZ) FuzzLevels
	go test ./runtime/internal/table $(FUZZ) FuzzDeltaLog
	go test ./runtime/internal/table $(FUZZ) FuzzDeletionVector
	go test ./runtime/internal/table $(FUZZ) FuzzIcebergMetadata
	go test -asan ./runtime $(FUZZ) FuzzDevicePages
	go test -asan ./runtime $(FUZZ) FuzzDeviceLevels
	go test ./runtime/internal/format/textfile $(FUZZ) FuzzCSV
	go test ./runtime/internal/format/textfile $(FUZZ) FuzzJSON
	go test -asan ./runtime $(FUZZ) FuzzDeviceText

lint: $(LINT) $(PYLINT)/ruff $(TOOLS)/go.work
	$(PYLINT)/ruff check --no-cache internal/dask
	$(PYLINT)/ruff format --no-cache --check internal/dask
	$(PYLINT)/mypy --strict --allow-untyped-calls --cache-dir $(TOOLS)/mypy internal/dask/*.py
	go vet ./...
	go -C bench vet ./...
	GOWORK=$(TOOLS)/go.work $(LINT) run ./... ./bench/...

# Rewrites the device library's generated part, the expected output of the compiler, the examples' generated packages, the host's side of the kernel ABI, and the listing of the API.
golden:
	go generate ./codegen/ptx
	go test ./golden -run TestCompile -update
	go test ./cmd/gqc -run TestTheAPIIsAsListed -update
	go generate ./internal/cuda/kernels/... ./examples/...

# Records DuckDB's answers to the SQL tests.
answers:
	go -C bench run ./cmd/record ../golden/testdata

bench:
	go -C bench run ./cmd/bench tpch --sf $(or $(SF),1)

# An archive for another machine; set GOOS and GOARCH for another kind.
dist: NAME = gqc-$(shell go env GOOS)-$(shell go env GOARCH)
dist:
	rm -rf dist/$(NAME) && mkdir -p dist/$(NAME)
	CGO_ENABLED=0 go build -trimpath -ldflags=-s -o dist/$(NAME)/ ./cmd/gqc
	cp -r LICENSE README.md CHANGELOG.md docs dist/$(NAME)
	tar -C dist -czf dist/$(NAME).tar.gz $(NAME)

cross:
	GOOS=linux GOARCH=arm64 $(MAKE) dist
	GOOS=darwin GOARCH=arm64 $(MAKE) dist
	GOOS=windows GOARCH=amd64 $(MAKE) dist

builds: gorgonia
	scripts/builds.sh

# Links the test of the gorgonia driver against a stub of libcuda. It runs only on a real GPU.
gorgonia: CUDA = $(shell echo $(TOOLS)/cuda12/targets/*)
gorgonia: export CGO_CFLAGS = -w -I$(CUDA)/include
gorgonia: export CGO_LDFLAGS = -L$(CUDA)/lib/stubs
gorgonia: $(TOOLS)/cuda12 $(LINT)
	go -C runtime/gorgonia test -tags gorgonia -c -o $(CURDIR)/dist/gorgonia.test
	cd runtime/gorgonia && $(LINT) run --build-tags gorgonia

bundle: gorgonia models tables
	scripts/bundle.sh

nvrtc:
ifneq ($(MICROMAMBA),)
	@test -d "$(TOOLS)/nvrtc" || $(INSTALL) "$(TOOLS)/nvrtc" 'cuda-nvrtc=13.0.*'
else ifeq ($(GQC_NVRTC),)
	@echo "No micromamba to install NVRTC with: unless it is installed already, the tests that compile kernels with it are skipped."
endif

dask:
ifneq ($(MICROMAMBA),)
	@test -d "$(TOOLS)/dask" || $(INSTALL) "$(TOOLS)/dask" 'python=3.12' 'distributed=2026.*'
else ifeq ($(GQC_PYTHON),)
	@echo "No micromamba to install Dask with: unless python3 has it already, the tests on a cluster are skipped."
endif

models:
ifneq ($(MICROMAMBA),)
	@test -d "$(TOOLS)/models" || $(INSTALL) "$(TOOLS)/models" 'python=3.12' 'py-xgboost=3.*=cpu*' 'lightgbm=4.*=cpu*'
else ifeq ($(GQC_MODELS_PYTHON),)
	@echo "No micromamba to install XGBoost and LightGBM with: unless python3 has them already, the tests of models are skipped."
endif

minio:
ifneq ($(MICROMAMBA),)
	@test -d "$(TOOLS)/minio" || $(INSTALL) "$(TOOLS)/minio" minio-server
else ifeq ($(GQC_MINIO),)
	@echo "No micromamba to install MinIO with: unless it is on PATH, the tests of S3 are skipped."
endif

flight:
ifneq ($(MICROMAMBA),)
	@test -d "$(TOOLS)/flight" || $(INSTALL) "$(TOOLS)/flight" 'python=3.12' pyarrow-core libarrow-flight
else ifeq ($(GQC_FLIGHT_PYTHON),)
	@echo "No micromamba to install pyarrow with: unless python3 has it already, its test of the server is skipped."
endif

# The two are built for different versions of Python.
tables:
ifneq ($(MICROMAMBA),)
	@test -d "$(TOOLS)/deltalake" || $(INSTALL) "$(TOOLS)/deltalake" 'python=3.12' 'deltalake=1.5.*' pyarrow
	@test -d "$(TOOLS)/pyiceberg" || $(INSTALL) "$(TOOLS)/pyiceberg" 'python=3.13' 'pyiceberg=0.11.*' pyarrow sqlalchemy
else ifeq ($(GQC_DELTA_PYTHON),)
	@echo "No micromamba to install deltalake and pyiceberg with: unless python3 has them already, the tests of the tables that they write are skipped."
endif

$(TOOLS)/lint/bin/golangci-lint:
	$(INSTALL) "$(TOOLS)/lint" 'golangci-lint=2.*'

# With both modules in one workspace, the linter analyses their dependencies once.
$(TOOLS)/go.work: go.mod bench/go.mod
	mkdir -p $(TOOLS) && rm -f $@ && GOWORK=$@ go work init $(CURDIR) $(CURDIR)/bench

$(TOOLS)/cuda12:
	$(INSTALL) "$@" 'cuda-cudart-dev=12.*' 'cuda-driver-dev=12.*'

$(PYLINT)/ruff:
	$(INSTALL) "$(TOOLS)/pylint" 'python=3.12' 'distributed=2026.*' ruff mypy
