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

test_tables_of_campaigns() {
  { race afl 1010 && race byway-fuzz 1035; } |
    jq -rs -L "$root/bench" 'include "campaigns"; additions(1000)' | tr -s ' ' >report
  expect_text report "| t | byway-fuzz | 1 | 1000 | 35 | 35 to 35 | 3.50 |"
  printf '{"target": "t", "part": "all", "index": 0, "covered": 9, "faults": %s}' \
    '{"a": 1, "b": 5}' '{"a": 2.04}' '{}' |
    jq -rs -L "$root/bench" 'include "campaigns"; parts' | tr -s ' ' >report
  expect_text report "| all | 9 |"
  expect_text report "| all | 1 | 2 | - |"
}

run_tests
