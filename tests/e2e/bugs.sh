#!/bin/bash
# Solving for faults: byway fuzz finds the bug in each program of tests/programs/bugs and says what
# it solved, and finds none in their correct twins.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"
# shellcheck source=../programs/bugs/all.sh
source "$root/tests/programs/bugs/all.sh"

# The search alone, so that nothing depends on the fuzzer's luck.
fuzz() {
  timeout 300 byway fuzz --no-report --no-cmplog --seed-time 1000 --sanitize address "$@"
}

# expect_found NAME: the output folder of that name has one crash. If it was solved for, and not
# met by chance first, its report says what the program's comment does.
expect_found() {
  expect_json "$1/run.json" '.crashes | length == 1'
  if grep -h '^Solved: ' "$1"/reports/*.txt >"$1.solved"; then
    expect_text "$1.solved" "$(sed -n 's|^/\* solved: \(.*\) \*/$|\1|p' "$bugs/$1.c")"
  fi
}

test_each_bug_is_found() {
  build_all
  local name
  for name in "${harnesses[@]}"; do
    BUG=$name expect_status 3 fuzz --fail-on-crash --disable samples -o "$name" -- ./all
    expect_found "$name"
  done
  for name in index divisor negative wrapped-size long-token use-after-free; do
    expect_text "$name.solved" 'Solved: '
  done

  BUG=index expect_status 0 fuzz --fail-on-crash --runs 5000 --disable faults -o off -- ./all
  BUG=index expect_status 0 fuzz --fail-on-crash --runs 5000 --disable bounds -o unbound -- ./all
}

test_a_bug_in_a_main_is_solved() {
  byway-cc -g "$bugs/read-length.c" -o reader
  expect_status 3 fuzz --fail-on-crash --disable samples -o read-length -- ./reader @@
  expect_found read-length
  expect_text read-length.solved 'Solved: '
}

test_correct_twins_have_no_findings() {
  build_all -DCORRECT=1
  expect_status 0 fuzz --fail-on-crash --runs 40000 -o out -- ./all
  expect_json out/run.json '.crashes == []'
}

test_cov_lists_how_close_a_corpus_comes() {
  mkdir corpus
  printf 'pt1;pt2;pt3;' >corpus/three
  expect_status 0 byway cov --blockers 0 --operations --json -i corpus -- "$bugs/many-records.c"
  expect_json stdout '.operations[] | select(.kind == "write") |
    .object == "global" and .object_size == 700 and .headroom == 697 and .fault == null'
  printf 'pt1;%.0s' {1..701} >corpus/many
  expect_status 0 byway cov --blockers 0 --operations -i corpus -- "$bugs/many-records.c"
  expect_text stdout 'write in LLVMFuzzerTestOneInput: outside its 700 bytes (global), on corpus/many'
}

run_tests
