#!/bin/bash
# The parts of the benchmark that need no download: its options and its tables.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"

test_wrong_options_are_refused_before_any_work() {
  export ARENA=$PWD/arena
  expect_status 2 "$root/bench/run" --targets nothing
  expect_text stderr "no target 'nothing'"
  expect_status 2 "$root/bench/run" --runners nobody
  expect_status 2 "$root/bench/run" --seconds 0
  expect_status 2 "$root/bench/run" --repeats
  [[ ! -e arena ]] || fail "a refused run left files"
}

# race RUNNER COVERED
race() {
  jq -nc --arg runner "$1" "{target: \"t\", \$runner, seconds: 1, covered: $2,
    runs_per_second: 5, peak_megabytes: 6, seeds: 7, median_size: 8}"
}

test_tables_give_medians_and_ratios() {
  {
    race byway 900 && race byway 410 && race byway 100
    race afl 100 && race afl 300
    race libfuzzer 150
    echo '{"target": "t", "build_seconds": 4, "first_seconds": 6, "cached_seconds": 0.05}'
  } | jq -rs -L "$root/bench" 'include "figures"; report' | tr -s ' ' >report
  expect_text report "| t | byway | 1 | 410 | 100 to 900 | 2.05 | 5 | 6 | 7 | 8 |"
  expect_text report "| t | afl | 1 | 200 | 100 to 300 | 1.00 |"
  expect_text report "| t | 4.00 | 6.00 | 1.50 | 0.05 |"
}

run_tests
