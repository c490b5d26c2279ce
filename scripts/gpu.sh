#!/bin/bash
# Runs the bundle on a machine with a GPU: gpu.sh [test] [sanitize] [bench] [memory], or all of them.
# SF sets the scale factor, 10 by default.
set -uo pipefail
cd "$(dirname "$0")"
export GQC_TEST_GPU=1 GQC_TEST_NO_SKIPS=1 GQC_DEVICE=gpu
status=0

# suite SETTINGS TESTS [COMMAND...] runs the SQL tests and the runtime's, under a command if one is given.
# NVRTC uses one core in a process, so each file of SQL has a process of its own.
suite() {
  local jobs=()
  for file in golden/testdata/rows/*.test; do
    run golden "TestRows/gpu/$1/$(basename "$file")" "${@:3}" &
    jobs+=($!)
  done
  run runtime "$2" "${@:3}" || status=1
  for job in "${jobs[@]}"; do wait "$job" || status=1; done
}

run() {
  local log
  log=$(cd "$1" && GQC_TEST_LONG=1 "${@:3}" ./test -test.run "$2" -test.skip 'Generated|Reference|/cpu' -test.timeout "${TIMEOUT:-10m}" 2>&1)
  local result=$?
  echo "$2, after $SECONDS s: $log"
  return $result
}

./gqc devices || exit
for step in ${*:-test sanitize bench memory}; do
  echo "== $step"
  case $step in
    test) suite '.*' '.*' ;;
    sanitize)
      for tool in memcheck racecheck; do
        GQC_TEST_EXACT_ALLOCATIONS=1 suite '(default|in-memory|tiny-states)' 'TestDecoding(Every|Pages)' \
          compute-sanitizer --tool $tool --error-exitcode 1
      done
      ;;
    bench) ./bench tpch --sf "${SF:-10}" --gqc ./gqc --generated ./generated || status=1 ;;
    memory) ./bench memory ./gqc --sf "${SF:-10}" || status=1 ;;
    *) echo "gpu.sh: there is no step $step" && status=2 ;;
  esac
done
exit $status
