#!/bin/bash
# What the fuzzers need in order to fuzz an ordinary program, and what they must not lose. With
# AFL_PATH set, these try that AFL++.
# shellcheck source=../campaign.sh
source "$(dirname "$0")/../campaign.sh"
ordinary=$root/tests/programs/ordinary
alone=(--seed-time 0 --no-solving)

test_a_harness_finds_a_file_beside_itself() {
  mkdir bin
  byway-cc -w -fsanitize=fuzzer "$ordinary/beside.c" -o bin/beside
  touch bin/beside.data
  for engine in afl libfuzzer; do
    start byway fuzz -o "$engine" --engine "$engine" "${alone[@]}" --no-report --labels none -- bin/beside
    await jq -e '.campaign | .found_by.fuzzer.runs > 100 and .replays > 0' "$engine/run.json"
    finish 0
    expect_json "$engine/run.json" '.campaign.restarts == 0 and .counts.crashes == 0'
  done
}

test_a_program_goes_by_its_own_name() {
  byway-cc "$ordinary/multicall.c" -o mytool
  start byway fuzz -o out "${alone[@]}" --no-report --labels none -- ./mytool @@
  await has_files 1 'out/crashes/*'
  finish 0
  expect_json out/run.json '.crashes[0].found_by == "fuzzer"'
  out/program.sanitized out/crashes/* 2>repeated || true
  expect_text repeated ABRT
  byway build --for afl -o other -- ./mytool
  expect_status 127 ./other out/crashes/*
}

test_a_harness_that_crashes_on_the_empty_input_fails_libfuzzer() {
  echo 'int LLVMFuzzerTestOneInput(const char *data, long size) { return 7 / size > *data; }' >empty.c
  expect_status 1 byway fuzz -o out --engine libfuzzer --time 2m "${alone[@]}" "${quick[@]}" -- empty.c
  expect_text stderr 'nothing is being fuzzed'
  expect_text stderr 'crashes on the empty input'
  has_files 1 'out/crashes/*'
}

# The states of the processes in the fuzzer's group, each once.
states() {
  pgrep -g "$(pgrep -P "$(pgrep -P "$campaign" -x keeper)")" | xargs ps -o state= -p | sort | uniq -c
}

has_only_stopped_workers() {
  [[ $(states) =~ ^\ *[2-9]\ T$ ]]
}

test_libfuzzers_workers_are_the_fuzzers_build_and_are_paused_too() {
  byway-cc -w -fsanitize=fuzzer "$ordinary/beside.c" -o beside
  touch beside.data
  start byway fuzz -o out --engine libfuzzer --engine-arg=-fork=1 --seed-time 0 "${quick[@]}" -- ./beside
  await test -s out/fuzzer/1.log
  rm beside
  await grep -q 'job: 1 ' out/fuzzer/1.log
  await has_only_stopped_workers
  finish 0
  expect_json out/run.json '.campaign.restarts == 0'
}

# That of a fork server, which is a child of afl-fuzz, which is the child of a keeper.
target_environment() {
  tr '\0' '\n' <"/proc/$(pgrep -o -P "$(pgrep -P "$(pgrep -o -P "$campaign" -x keeper)")")/environ"
}

test_afls_variables_lose_no_crash() {
  echo '"WRAP"' >words
  mkdir memory
  UBSAN_OPTIONS=print_stacktrace=1 AFL_SHA1_FILENAMES=1 AFL_TMPDIR=$PWD/memory \
    start byway fuzz -o out -j 2 --sanitize undefined --sanitize-fuzzer --no-cmplog -x words \
    "${alone[@]}" --no-report --labels none -- "$programs/faults.c"
  await grep -rq '^signed-integer-overflow' out/reports
  await has_files 2 'memory/*'
  await has_files 1 'out/fuzzer/afl/1/queue/id*'
  target_environment >environment
  grep -q '^UBSAN_OPTIONS=.*abort_on_error=1' environment
  expect_text environment "AFL_TMPDIR=$PWD/memory/byway-"
  finish 0
  expect_json out/run.json '.campaign.restarts == 0'
  expect_equal "$(ls -A memory)" ''
}

test_a_crash_that_is_named_by_its_content_is_taken_up() {
  expect_status 0 byway fuzz -o out --runs 1 "${quick[@]}" -- "$programs/faults.c"
  mkdir -p out/fuzzer/afl/1/crashes
  printf ABRT >"out/fuzzer/afl/1/crashes/$(printf ABRT | sha1sum | cut -c 1-40)"
  expect_status 0 byway fuzz -o out --runs 1 "${quick[@]}" -- "$programs/faults.c"
  expect_equal "$(cat out/crashes/*)" ABRT
}

test_cmplog_solves_a_comparison_in_a_campaign() {
  echo 'int LLVMFuzzerTestOneInput(const long *data, long size) {
    if (size < 16 || !(data[1] & 1)) return 0;
    return data[0] - (size >> 30) == 0x7265746e756f6321 ? *(volatile int *)0 : 0; }' >magic.c
  start byway fuzz -o out "${alone[@]}" "${quick[@]}" -- magic.c
  await has_files 1 'out/crashes/*'
  finish 0
  expect_json out/run.json '.crashes[0].found_by == "fuzzer"'
}

test_options_files_as_people_write_them() {
  cp "$programs/sealed.c" target.c
  printf 'max_len = 40\n[libFuzzer]\nrss_limit_mb = 0\n[afl]\nextra = 1\n' >target.options
  start byway fuzz -o out --engine libfuzzer --seed-time 0 "${quick[@]}" -- target.c
  await grep -q INITED out/fuzzer/1.log
  tr '\0' ' ' <"/proc/$(pgrep -P "$(pgrep -P "$campaign" -x keeper)")/cmdline" >arguments
  finish 0
  expect_text arguments '-rss_limit_mb=0 -max_len=40 '
  expect_text stderr 'target.options:1: this option is in no section'
  expect_text stderr 'target.options:4: the section [afl] is ignored'
}

test_seeds_reach_an_afl_fuzz_that_starts_later() {
  mkdir sync
  byway seeds --attach sync -o out --target unlocked -- "$programs/locked.c"
  mkdir -p sync/main/queue
  echo notes >sync/notes
  for _ in 1 2; do
    byway seeds --attach sync -o other --runs 1 -- "$programs/locked.c"
    diff <(sha1sum sync/byway-*/queue/* | cut -c 1-40 | sort) <(cd sync && printf '%s\n' ????????????????????*)
  done
}

test_a_harness_whose_set_up_starts_a_thread() {
  sed 's/\*(volatile int \*)0 = 1/b[0] = 0/' "$root/tests/cases/wrong/thread-in-initialize.c" >threaded.c
  expect_status 0 byway fuzz --seed-time 0 --no-solving --runs 2000 "${quick[@]}" -o out -- threaded.c
  expect_json out/run.json '.campaign | .restarts == 0 and .found_by.fuzzer.runs > 1000'
}

test_the_pieces_of_a_large_sample_take_its_place() {
  cat >lines.c <<'END'
#include <stdio.h>
int main(void) {
  static volatile int sink;
  for (char line[64]; fgets(line, sizeof line, stdin);)
    if (line[0] == 'k' && line[1] == 'e') sink++;
  return 0;
}
END
  mkdir given
  { seq 3000 && echo key && seq 3000; } >given/large
  expect_status 0 byway fuzz --runs 500 "${quick[@]}" -i given -o out -- lines.c
  expect_json out/run.json '.branches.covered == .branches.total'
  expect_equal "$(find out/seeds out/fuzzer/corpus -type f -size +8k)" ''
}

run_tests
