#!/bin/bash
# No crash is lost, none is false, and one bug is one finding.
# shellcheck source=../crashes.sh
source "$(dirname "$0")/../crashes.sh"

# both WORDS ARGUMENT...: seeds and fuzz each keep just these crashes, and none as a seed.
both() {
  expect_status 0 byway seeds --runs 400 -o a "${@:2}"
  expect_words a/crashes "$1"
  judge 3 -i a/crashes -o b "${@:2}"
  expect_words b/crashes "$1"
  ! grep -rqE "^(${1// /|})" a/seeds b/seeds || fail "a crash is among the seeds"
}

test_state_of_an_earlier_input_hides_no_fault() {
  mkdir in
  printf S >in/a
  printf Rxxxxxxxx >in/b
  judge 3 -i in -o out -- "$wrong/stale-state.c"
  expect_text stdout global-buffer-overflow
}

test_an_ignored_sigchld() {
  both BOOM -- "$wrong/sigchld.c" @@
  expect_status 0 env --ignore-signal=CHLD byway seeds --runs 400 -o c -- "$wrong/sigchld.c" @@
  expect_words c/crashes BOOM
}

test_a_forked_child() {
  both BOOM -- "$wrong/child.c" @@
  expect_text a/reports/* 'a process that the program forks'
  expect_json b/run.json '.crashes[0].cause | startswith("SIGSEGV in work at child.c")'
  expect_text b/reports/* AddressSanitizer
}

test_a_shared_helper() {
  both 'PLTE TITL' -- "$wrong/group-helper.c" @@
}

test_the_programs_own_handler() {
  both 'BUG1 BUG2' -- "$wrong/own-handler-merges.c"
}

test_a_handler_that_exits_hides_no_crash_and_one_that_recovers_makes_none() {
  give EXIT JUMP MEND
  byway seeds --runs 1 -i in -o out -- "$programs/handlers.c"
  expect_words out/crashes EXIT
  expect_json out/run.json '.counts.unconfirmed == 0'
}

test_helpers_smashed_stacks_and_null_calls() {
  give NAME VALU TITL AUTH SMA1 SMA2 OPEN CLOS
  byway seeds --runs 1 -i in -o a -- "$wrong/merged-bugs.c"
  expect_words a/crashes 'AUTH CLOS OPEN SMA1 SMA2 TITL'
  judge 3 -i in -o b -- "$wrong/merged-bugs.c"
  expect_words b/crashes 'AUTH CLOS NAME OPEN SMA1 SMA2 TITL VALU'
  expect_json b/run.json '[.crashes[].severity[:1]] | add == "ccccmmmm"'
}

test_loops_that_share_an_inlined_helper() {
  give '#rem' '"str'
  start byway seeds --time 1h -t 100 -o a -- "$wrong/hangs.c" @@ # finds both at once
  await has_files 2 'a/hangs/*'
  finish 0
  judge 0 -t 100 -i in -o b -- "$wrong/hangs.c" @@
  for out in a b; do
    expect_json $out/run.json '[.hangs[].cause] | sort == ["hang in skip_comment", "hang in skip_string"]'
  done
}

test_one_macro_is_one_finding() {
  judge 3 -o out -- "$wrong/ub-macro.c"
  expect_json out/run.json '.crashes | length == 1 and .[0].on_empty_input and .[0].severity == "note"'
  expect_text stdout 'in the macro ALIGN'
}

test_what_a_line_itself_does_is_not_laid_to_a_macro() {
  cat >shifts.c <<'END'
#define WIDTH 40
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define BIT(n) (1 << (n))
int main(int count, char **words) {
  volatile int sink = count << WIDTH;
  sink = MAX(sink, 2) + (count << WIDTH);
  sink = BIT(count + 40);
  sink = 1 + BIT(count + 50);
  return 0;
}
END
  judge 3 -o out -- shifts.c @arg
  expect_json out/run.json '[.crashes[] | [.line, (.cause | contains("macro BIT"))]] == [[5, false], [6, false], [7, true]]'
}

test_another_way_is_kept_and_outlives_the_fix_of_the_first() {
  byway-cc "$programs/ways.c" -o ways
  byway seeds --runs 600 -o out -- ./ways
  expect_json out/run.json '.crashes | length == 1 and .[0].ways == 1'
  local first other
  first=$(head -qc 4 out/crashes/*)
  other=$(head -qc 4 out/ways/*/*)
  byway-cc "-DFIXED=\"$first\"" "$programs/ways.c" -o ways
  expect_status 3 byway replay -i out --sanitize none --json -- ./ways
  expect_json stdout '[.inputs[].verdict] == ["still there", "fixed"]'
  byway seeds --runs 1 -o out -- ./ways
  expect_equal "$(head -c 4 "out/crashes/$(jq -r '.crashes[0].name' out/run.json)")" "$other"
}

test_a_flood_is_on_disk_when_the_run_is_interrupted() {
  cpp -P "$wrong/many-crashes.c" | sed 's/;/;\n/g' >spread.c
  start byway fuzz --seed-time 1h --no-report --labels none -o out -- spread.c
  await test -d out/pending
  finish 0
  local kept
  kept=$(jq '.counts.crashes + .counts.pending' out/run.json)
  ((kept > 0))
  expect_equal "$(find out/crashes out/pending -type f | wc -l)" "$kept"
  byway seeds --runs 3000 -o out -- spread.c
  expect_json out/run.json '.counts | .crashes == 160 and .pending == 0'
}

test_a_full_tmpdir_is_an_error() {
  head -c 160000 /dev/zero >sample
  mkdir small
  byway seeds --runs 1 -o warm -- "$wrong/full-tmpdir.c"
  unshare -rm mount -t tmpfs tmpfs small || return 0 # no way to mount here
  # shellcheck disable=SC2016 # for the inner shell
  expect_status 1 unshare -rm sh -c 'mount -t tmpfs -o size=64k tmpfs small &&
    TMPDIR=$PWD/small byway seeds --runs 200 -i sample -o out -- "$0"' "$wrong/full-tmpdir.c"
  expect_text stderr 'No space left on device'
  expect_equal "$(ls out/crashes)" ''
}

test_a_leak_that_reaches_the_limit_is_no_crash() {
  expect_status 0 byway seeds --runs 2000 -m 64 -o out -- "$wrong/leak.c"
  expect_json out/run.json '.counts | .crashes == 0 and .unconfirmed > 0'
  expect_text stdout 'did not come again'
  expect_text stdout 'a leak may have reached -m'
  mkdir -p out/fuzzer/afl/1/crashes
  printf 'of a fuzzer' >out/fuzzer/afl/1/crashes/id:000000,sig:11
  judge 0 -o out -- "$wrong/leak.c"
  grep -rq 'of a fuzzer' out/unconfirmed
}

test_leaks_are_looked_for_on_request() {
  give LEAK FINE
  for entry in -DHARNESS -DMAIN; do
    byway-cc $entry ${entry/-DHARNESS/-fsanitize=fuzzer} "$programs/leaky.c" -o leaky
    judge 3 --leaks -i in -o "out$entry" -- ./leaky
    expect_json "out$entry/run.json" '[.crashes[].cause[:19]] == ["memory-leak in copy"]'
    [[ $(repeat "out$entry"/reports/*) != 0 ]]
    expect_status 3 byway replay -i "out$entry" -- ./leaky
  done
  expect_status 0 byway replay -i in -- ./leaky
  judge 2 --leaks --sanitize undefined -- ./leaky
}

test_exit_in_a_harness() {
  start byway fuzz --engine libfuzzer --seed-time 0.1 --no-report --labels none --fail-on-crash \
    --time 1h -o out -- "$wrong/exit-in-harness.c"
  await grep -q 'giving up on libFuzzer' stderr
  finish 0
  expect_text stderr 'the harness calls exit()'
  expect_json out/run.json '.counts.crashes == 0 and .campaign.restarts <= 3'
}

test_a_crash_that_needs_the_limit() {
  byway-cc "$wrong/crash-needs-limit.c" -o program
  printf 'IMG1\377\377\377\177' >large
  byway seeds --runs 1 -i large -o a -- ./program
  judge 3 -i large -o b -- ./program
  for report in {a,b}/reports/*; do
    expect_text "$report" 'under the memory limit, -m 1024'
  done
  expect_equal "$(repeat a/reports/*)" 139
  repeat b/reports/*
  expect_text repeated 'AddressSanitizer: SEGV'
}

run_tests
