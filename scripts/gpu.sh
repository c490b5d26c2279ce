#!/bin/bash
# Runs the bundle on a machine with a GPU: gpu.sh [test] [sanitize] [bench] [memory], or all of them.
# SF sets the scale factor, 10 by default.
set -uo pipefail
cd "$(dirname "$0")"
export GQC_TEST_GPU=1 GQC_TEST_NO_SKIPS=1 GQC_DEVICE=gpu
status=0

# suite PATTERN [COMMAND...] runs the tests that match, under a command if one is given.
suite() {
  for package in golden runtime; do
    (cd $package && "${@:2}" ./test -test.run "$1" -test.skip 'Generated|/cpu' $([ $package = golden ] && echo -long)) || status=1
  done
}

./gqc devices || exit
for step in ${*:-test sanitize bench memory}; do
  echo "== $step"
  case $step in
    test) suite . ;;
    sanitize)
      for tool in memcheck racecheck; do
        GQC_TEST_EXACT_ALLOCATIONS=1 suite 'TestRows/gpu/(default|in-memory|tiny-states|small-limits)|TestDecod' \
          compute-sanitizer --tool $tool --error-exitcode 1
      done
      ;;
    bench) ./bench tpch --sf "${SF:-10}" --gqc ./gqc --generated ./generated || status=1 ;;
    memory) ./bench memory ./gqc --sf "${SF:-10}" || status=1 ;;
    *) echo "gpu.sh: there is no step $step" && status=2 ;;
  esac
done
exit $status
