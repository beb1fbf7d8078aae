#!/bin/bash
# Campaigns that are killed, and fuzzers that are missing, refuse or die.
# shellcheck source=../campaign.sh
source "$(dirname "$0")/../campaign.sh"

# The processes that have RUN_MARK in their environment. A dead one has no environment.
marked() {
  grep -lzx "RUN_MARK=$PWD" /proc/[0-9]*/environ 2>/dev/null | cut -d / -f 3
}

none_is_marked() {
  [[ ! $(marked) ]]
}

fuzzer_id() {
  awk '$1 == "fuzzer_pid" { print $3; found = 1 } END { exit !found }' out/fuzzer/afl/1/fuzzer_stats
}

test_a_killed_campaign_leaves_no_process_and_resumes() {
  local command=(env "RUN_MARK=$PWD" byway fuzz -o out "${quick[@]}" -- "$programs/faults.c") fuzzer
  start "${command[@]}"
  await fuzzer_id
  await has_files 1 'out/crashes/*'
  fuzzer=$(fuzzer_id)
  (($(marked | wc -l) > 4)) || fail "the mark does not reach the campaign's processes"

  mkdir second
  (cd second && expect_status 1 byway fuzz -o ../out "${quick[@]}" -- "$programs/faults.c")
  expect_text second/stderr "another byway is writing"

  kill -9 "$campaign"
  await none_is_marked
  expect_equal "$(awk -v id="$fuzzer" '$5 == id' /proc/sysvipc/shm)" ""
  expect_named_by_content out/seeds/* out/crashes/*
  sha1sum out/seeds/* out/crashes/* >saved
  rm out/fuzzer/afl/1/fuzzer_stats
  start "${command[@]}"
  await fuzzer_id
  finish 0
  sha1sum --quiet -c saved
  expect_json out/run.json '.counts.crashes == 1 and .campaign.found_by.given.branches > 0'
  none_is_marked
}

test_a_crash_that_the_fuzzer_left_is_not_lost() {
  expect_status 0 byway fuzz -o out --runs 1 "${quick[@]}" -- "$programs/faults.c"
  mkdir -p out/fuzzer/afl/1/crashes
  printf '..ABRT..' >out/fuzzer/afl/1/crashes/id:000000,sig:06
  expect_status 0 byway fuzz -o out --runs 1 "${quick[@]}" -- "$programs/faults.c"
  expect_equal "$(cat out/crashes/*)" ABRT
}

has_another_fuzzer() {
  [[ $(fuzzer_id) != "$1" ]] && fuzzer_id
}

test_a_fuzzer_that_dies_is_started_again() {
  start env "RUN_MARK=$PWD" byway fuzz -o out "${quick[@]}" -- "$programs/faults.c"
  await fuzzer_id
  local first
  first=$(fuzzer_id)
  kill -9 "$first"
  await has_another_fuzzer "$first"
  finish 0
  expect_text stderr "AFL++ ended with status 137; starting it again"
  expect_json out/run.json '.campaign.restarts == 1'
  none_is_marked
}

test_a_missing_fuzzer() {
  expect_status 1 env -u AFL_PATH PATH="$PWD" "$(command -v byway)" fuzz -- "$programs/faults.c"
  expect_text stderr "cannot find afl-fuzz"
  expect_text stderr "Install AFL++"
}

test_a_fuzzer_that_refuses() {
  expect_status 1 byway fuzz -o out --engine-arg=-p --engine-arg=sideways --seed-time 0.1 \
    "${quick[@]}" -- "$programs/faults.c"
  expect_text stderr "AFL++ keeps ending as soon as it starts"
  expect_text stderr "Unknown -p power schedule"
  expect_json out/run.json '.campaign.restarts == 3'

  mkdir mock
  printf '#!/bin/sh\necho "PROGRAM ABORT : Pipe at the beginning of core_pattern"\nexit 1\n' >mock/afl-fuzz
  chmod +x mock/afl-fuzz
  expect_status 1 env PATH="$PWD/mock:$PATH" byway fuzz -o out --seed-time 0 "${quick[@]}" \
    -- "$programs/faults.c"
  expect_text stderr "/proc/sys/kernel/core_pattern"
}

run_tests
