#!/bin/bash
# Runs the bundle on a machine with a GPU: gpu.sh [STEP...], or all of them. docs/testing.md lists the steps.
# SF sets the scale factor, 10 by default, MILLIONS the rows of the other workloads, 100,
# and RANDOM_COUNT the random queries of each of four processes, 250. With ONE_IN=3, each setting but the default,
# and each run under a sanitizer, has a third of the SQL tests.
set -uo pipefail
cd "$(dirname "$0")"
export GQC_TEST_GPU=1 GQC_TEST_NO_SKIPS=1 GQC_TEST_LONG=1 GQC_DEVICE=gpu
status=0
jobs=()
maker=
sampled=(env GQC_TEST_ONE_IN="${ONE_IN:-1}")

# run FOLDER TESTS [COMMAND...] starts some tests, under a command if one is given. It skips those that need Go or the docs.
run() {
  {
    log=$(cd "$1" && "${@:3}" ./test -test.run "$2" -test.skip 'Generated|Links|Reference|/cpu' -test.timeout "${TIMEOUT:-10m}" 2>&1)
    result=$?
    echo "${2:0:150}${3:+ under ${*: -1}}, after $SECONDS s: $log"
    exit $result
  } &
  jobs+=($!)
}

# limitJobs waits until fewer than so many are running. Each holds a CUDA context and a pool.
limitJobs() {
  while (($(jobs -rp | wc -l) >= $1)); do sleep 0.2; done
}

finish() {
  for job in "${jobs[@]}"; do wait "$job" || status=1; done
  jobs=()
}

# awaitData is for what is timed, and so needs the machine to itself.
awaitData() {
  [ -z "$maker" ] || wait "$maker" || status=1
  maker=
}

# rewrite STYLE has pyarrow write TPC-H's tables again. The benchmark takes a folder that is there as it is.
rewrite() {
  plain=$(./bench data --sf "${SF:-10}") || exit
  [ -d "${plain%snappy}$1" ] || python3 rewrite.py "$1" "$plain" "${plain%snappy}$1" || exit
}

./gqc devices || exit
for step in ${*:-smoke data test oracle suite sanitize bench cluster serve zstd checksums files tpcds clicks groups events nested analyst small large start memory write text deletes functions}; do
  [[ $step =~ ^(test|oracle|suite|sanitize)$ ]] || awaitData
  echo "== $step, after $SECONDS s"
  case $step in
    data)
      # TPC-DS's generator cannot be shared among processes, so it runs beside the others.
      (
        make=(nice -n 19 ./bench data --sf "${SF:-10}")
        "${make[@]}" --benchmark tpcds &
        "${make[@]}" && "${make[@]}" --files zstd && wait $!
      ) &
      maker=$!
      ;;
    smoke)
      # A kernel that hangs slows every other process down, and would use up each later step's time.
      TIMEOUT=40s run runtime 'TestASketchIs|TestAFewRowsOfEach|TestMemoryStaysFlat'
      timeout 40 ./bench tpch --sf 1 --queries Q2,Q18 --runs 5 --duckdb-runs 0 >/dev/null || status=1
      finish
      ((status == 0)) || exit 1
      ;;
    test)
      # NVRTC scales poorly within a process, and processes take turns on the GPU. So the settings
      # that need new kernels get a process for each file, and those that need many launches share one.
      for file in golden/testdata/rows/*.test; do
        run golden "TestRows/gpu/default/^$(basename "$file")"
        limitJobs 24
      done
      for file in golden/testdata/rows/*.test; do
        run golden "TestRows/gpu/(in-memory|host-tier|plain-plans|wrong-statistics|spilling|tasks|partitioned)/^$(basename "$file")" "${sampled[@]}"
        limitJobs 24
      done
      finish
      run golden 'TestRows/gpu/(tiny-states|colliding|small-limits|whole-files|pieces-of|no-room)' "${sampled[@]}"
      run golden TestTheFrozen
      for tests in TestRandomGoFunctions TestModels 'TestGoFunctions|TestTheStandard|TestAGoFunction|TestMacros'; do
        run golden "$tests" env GQC_TEST_ANSWERS=answers
      done
      names=$(cd runtime && ./test -test.list '^Test')
      for shard in {1..8}; do run runtime "^($(sed -n "$shard~8p" <<<"$names" | paste -sd '|'))\$"; done
      run runtime/arrowio '.*'
      run runtime/gorgonia '.*'
      run runtime/gpumetrics '.*'
      ;;
    oracle)
      # The public files are read if a folder shared/data is above this one.
      run oracle 'TestPublicFilesRead|TestPublicCSV|TestFlatTypes|TestFilesThat'
      run oracle 'TestNestedFilesThat|TestListsThat|TestRandomJSON'
      count=${RANDOM_COUNT:-250}
      for shard in {0..3}; do run oracle TestRandomQueries env GQC_RANDOM_COUNT="$count" GQC_RANDOM_SEED=$((shard * count)); done
      ;;
    suite)
      for part in {0..11}; do run oracle "TestTheGPUAnswersDuckDBs/^part-$part\$"; done
      ;;
    sanitize)
      # racecheck is slow on the decompressors, so it meets them in their own tests only.
      sanitizer=("${sampled[@]}" GQC_TEST_SANITIZER=1 compute-sanitizer --error-exitcode 1 --force-blocking-launches)
      # Spilling is too slow under memcheck for one process, and some 25 of them fill an 80 GB GPU.
      for file in golden/testdata/rows/*.test; do
        run golden "TestRows/gpu/^spilling$/^$(basename "$file")" "${sanitizer[@]}" --tool memcheck
        limitJobs 12
      done
      finish
      for setting in default in-memory tiny-states spilling; do
        run golden "TestRows/gpu/^$setting$" "${sanitizer[@]}" --kernel-name-exclude kns=decompress --tool racecheck
      done
      for setting in default in-memory tiny-states; do run golden "TestRows/gpu/^$setting$" "${sanitizer[@]}" --tool memcheck; done
      run runtime 'TestDecoding(Every|Pages|Zstd|Damaged)' "${sanitizer[@]}" --tool memcheck
      run runtime '(TestTextFilesUnder|TestDeletedRowsAre).*/gpu/tiny-states' "${sanitizer[@]}" --tool memcheck
      run runtime TestAGPUPartitionsAndPacks "${sanitizer[@]}" --tool memcheck
      run runtime 'TestDecodingEvery/gpu/(SNAPPY|ZSTD)' "${sanitizer[@]}" --tool racecheck
      ;;
    bench)
      ./bench tpch --sf "${SF:-10}" --queries Q,X --runs 3 --duckdb-runs 2 --chart tpch.svg --gqc ./gqc --generated ./generated \
        --together 6 || status=1
      ;;
    cluster)
      TIMEOUT=40s run runtime 'TestAGPUPartitionsAndPacks|TestAFilterKeepsRows'
      finish
      export PYTHONPATH=$PWD/python${PYTHONPATH:+:$PYTHONPATH}
      ./gqc cluster start --workers 2 || status=1
      timeout 100 ./bench tpch --sf "${SF:-10}" --only streaming --runs 3 --duckdb-runs 0 --gqc ./gqc \
        --variant GQC_DEVICE_MEMORY_LIMIT=512MiB --variant GQC_SCHEDULER_FILE=scheduler.json || status=1
      ./gqc cluster stop || status=1
      ;;
    serve) ./bench serve --sf "${SF:-10}" ./gqc || status=1 ;;
    zstd) ./bench tpch --sf "${SF:-10}" --files zstd --only streaming --runs 3 --duckdb-runs 1 || status=1 ;;
    checksums)
      rewrite checksums
      ./bench tpch --sf "${SF:-10}" --files checksums --only streaming --runs 3 --duckdb-runs 0 --gqc ./gqc \
        --variant=GQC_VERIFY_CHECKSUMS={false,true,false} || status=1
      ;;
    files)
      rewrite pyarrow
      rewrite small
      for style in delta gzip lz4 pyarrow small; do
        ./bench tpch --sf "${SF:-10}" --files $style --queries Q1,Q6 --only streaming --runs 3 --duckdb-runs 2 || status=1
      done
      ;;
    clicks | groups | events) ./bench "$step" --sf "${MILLIONS:-100}" --runs 3 --duckdb-runs 1 --duckdb-patience 500ms --pipelines || status=1 ;;
    nested) ./bench nested --sf "${MILLIONS:-100}" --runs 5 --duckdb-runs 1 || status=1 ;;
    analyst) ./bench analyst --sf "${MILLIONS:-100}" --runs 5 --duckdb-runs 1 --only in-memory || status=1 ;;
    tpcds)
      # One process would take minutes to compile the kernels, so several check the answers and fill the cache first.
      check=(./bench tpcds --sf "${SF:-10}" --runs 1 --duckdb-runs 0 --queries)
      "${check[@]}" Q1 >/dev/null || exit
      for first in {2..9}; do
        GQC_DEVICE_MEMORY_LIMIT=9GiB "${check[@]}" "$(seq -s, -f Q%g "$first" 8 99)" >/dev/null &
        jobs+=($!)
      done
      finish
      ./bench tpcds --sf "${SF:-10}" --runs 3 --duckdb-runs 1 --duckdb-patience 500ms || status=1
      ;;
    small)
      for sf in 0.01 0.1 1; do
        for device in gpu cpu; do
          GQC_DEVICE=$device ./bench tpch --sf $sf --runs 3 --duckdb-runs 1 2>&1 | grep -E '^(SF|bench:|\| Total)' || status=1
        done
      done
      ;;
    large) ./bench tpch --sf 100 --runs 1 --duckdb-runs 0 --gqc ./gqc --variant "GQC_EXECUTOR=in-memory GQC_DEVICE_MEMORY_LIMIT=8GiB" || status=1 ;;
    start)
      for device in auto gpu; do GQC_DEVICE=$device ./bench start ./gqc --sf "${SF:-10}" || status=1; done
      GQC_DEVICE=auto ./bench start ./gqc --sf 1 --each || status=1
      ;;
    functions) LD_LIBRARY_PATH=$PWD/xgboost:${LD_LIBRARY_PATH:-} ./bench functions --sf "${MILLIONS:-100}" --runs 5 || status=1 ;;
    text) ./bench text --sf "${SF:-10}" --runs 1 || status=1 ;;
    deletes) ./bench deletes --sf "${SF:-10}" --runs 15 || status=1 ;;
    memory) ./bench memory ./gqc --sf "${SF:-10}" || status=1 ;;
    write)
      written=$(mktemp -d -p /dev/shm)
      ./bench write --sf "${SF:-10}" --runs 1 --out "$written" && python3 readback.py "$written" || status=1
      rm -r "$written"
      ;;
    *) echo "gpu.sh: there is no step $step" && status=2 ;;
  esac
  finish
done
awaitData
exit $status
