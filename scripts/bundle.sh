#!/bin/bash
# Builds the GPU suite and the benchmark into two archives in dist, which need no Go and no network.
set -euo pipefail
cd "$(dirname "$0")/.."
bundle=$PWD/dist/gqc-gpu
rm -rf "$bundle"
mkdir -p "$bundle"/{golden,runtime/arrowio,runtime/gorgonia,runtime/gpumetrics,oracle,xgboost}
export GOFLAGS="${GOFLAGS:-} -trimpath -ldflags=-s"

go build -o "$bundle/gqc" ./cmd/gqc
go test -c -o "$bundle/golden/test" ./golden
go test -c -o "$bundle/runtime/test" ./runtime
go test -c -o "$bundle/runtime/arrowio/test" ./runtime/arrowio
go test -c -o "$bundle/runtime/gpumetrics/test" ./runtime/gpumetrics
cp -r golden/testdata "$bundle/golden"
# What Go, XGBoost and LightGBM answer, for a machine that has none of them.
(cd "$bundle/golden" && mkdir answers && GQC_TEST_ANSWERS=answers ./test -test.run '(TestRandomGoFunctions|TestModelsPredict)/cpu')
for library in libxgboost.so libgomp.so.1 libstdc++.so.6 libgcc_s.so.1; do
  [ ! -d .tools/models ] || strip -o "$bundle/xgboost/$library" ".tools/models/lib/$library"
done
cp dist/gorgonia.test "$bundle/runtime/gorgonia/test"
cp scripts/gpu.sh scripts/readback.py scripts/rewrite.py "$bundle"
cp -r runtime/testdata "$bundle/runtime"
"${GQC_DELTA_PYTHON:-python3}" runtime/testdata/write_delta.py "$bundle/runtime/testdata/deltalake-tables"
"${GQC_ICEBERG_PYTHON:-python3}" runtime/testdata/write_iceberg.py "$bundle/runtime/testdata/pyiceberg-tables"
# Dask's packages, for a machine that has the same Python.
if [ -d .tools/dask ]; then
  mkdir "$bundle/python"
  tar -C .tools/dask/lib/python3.12/site-packages -c --exclude={__pycache__,tests,'pip*','setuptools*','cytoolz*','*.pth'} . | tar -C "$bundle/python" -x
fi
go -C bench test -c -o "$bundle/oracle/test" ./oracle
go -C bench build -o "$bundle/bench" ./cmd/bench
scripts/generated.sh "$bundle/bench" "$bundle/generated" --sf 1

# The binaries have much in common, which only a long dictionary sees. Two archives suit places that limit a file's size.
pack() { tar -C dist -c "${@:2}" | xz -T1 --x86 --lzma2=preset=3,dict=256MiB >"dist/$1.tar.xz"; }
rivals=(gqc-gpu/{bench,oracle,xgboost})
pack gqc-gpu-rivals "${rivals[@]}" &
pack gqc-gpu "${rivals[@]/#/--exclude=}" gqc-gpu
wait $!
du -m dist/gqc-gpu*.tar.xz
echo "Unpack both in one folder, and run gqc-gpu/gpu.sh."
