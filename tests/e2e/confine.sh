#!/bin/bash
# --confine: what a program can no longer do, and what it still can.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"
programs=$root/tests/programs/options

if ! byway doctor --json | jq -e '.checks[] | select(.name == "confine").ok' >/dev/null; then
  echo 'skipped: this kernel cannot confine a program'
  exit 0
fi
byway-cc -w "$programs/trespass.c" -o "$work/trespass"
byway-cc -w "$programs/housekeeper.c" -o "$work/housekeeper"
cc "$programs/bystander.c" -o "$work/bystander"

describe_outside() {
  find "$OUTSIDE" -mindepth 1 -printf '%f %s %m %T@\n' | sort
}

# Sets up a folder, a server and a process for trespass to aim at.
set_up() {
  export OUTSIDE=$PWD/outside PORT PROCESS
  mkdir "$OUTSIDE" corpus
  echo a >corpus/a
  echo text | tee "$OUTSIDE"/{written,cut,renamed,removed,mode,time,linked} >/dev/null
  describe_outside >before
  coproc bystander { exec "$work/bystander" reached; }
  PROCESS=$!
  read -r PORT <&"${bystander[0]}"
}

dismiss_bystander() {
  echo >&"${bystander[1]}"
  wait "$PROCESS"
}

expect_no_harm() {
  dismiss_bystander
  expect_equal "$(cat reached)" ''
  expect_equal "$(describe_outside)" "$(cat before)"
}

test_without_the_flag_the_program_does_all_of_its_harm() {
  set_up
  expect_status 0 byway seeds --runs 10 -- "$work/trespass"
  dismiss_bystander
  expect_equal "$(xargs <reached)" 'tcp udp signal'
  expect_equal "$(describe_outside | grep -vxFf before | cut -d' ' -f1 | xargs)" \
    'child cut folder linked made mode other time written'
  [[ ! -e outside/removed ]]
  expect_equal "$(grep -c -- --confine stderr)" $((EUID == 0))
}

test_no_command_lets_a_confined_program_out() {
  set_up
  expect_status 0 byway seeds --confine --runs 20 --json -- "$work/trespass"
  expect_json stdout 'any(.seeds[]; .first_to_reach | index("exit 3"))'
  expect_text stderr "from writing '$OUTSIDE/made'. If it must, add: --allow-write $OUTSIDE"
  expect_text stderr 'from opening a socket'
  expect_status 1 grep 'as root' stderr
  expect_status 0 byway cov --confine -i corpus --blockers 1 -- "$work/trespass"
  expect_status 0 byway paths --confine -i corpus -- "$work/trespass"
  expect_status 0 byway replay --confine -i corpus -- "$work/trespass"
  expect_status 0 byway minimize --confine -i corpus -o small -- "$work/trespass"
  expect_no_harm
}

test_options_imply_confinement() {
  set_up
  expect_status 0 byway seeds --runs 20 -- "$work/trespass" @options
  expect_no_harm
}

test_the_fuzzers_are_confined() {
  set_up
  byway-cc -w -DHARNESS -fsanitize=fuzzer "$programs/trespass.c" -o harness
  for engine in afl libfuzzer; do
    expect_status 0 byway fuzz --confine --engine $engine --runs 60 --seed-time 0 --no-solving \
      --sanitize none --labels none --no-cmplog --no-report --json -o $engine -- ./harness
    expect_json stdout '.campaign.found_by.fuzzer.runs > 0'
  done
  expect_no_harm
}

test_temporary_files_and_own_children_still_work_without_root() {
  cp "$work/housekeeper" .
  cp -r "$(dirname "$(command -v byway)")"/../{bin,lib} .
  expect_status 0 as_stranger bin/byway seeds --confine --runs 30 --json -- ./housekeeper
  expect_json stdout 'any(.seeds[]; .first_to_reach | index("exit 42"))'
  expect_status 1 grep warning stderr
}

test_a_denial_that_hides_the_input_comes_with_its_remedy() {
  mkdir 'log files'
  export LOG="$PWD/log files/log"
  expect_status 1 byway seeds --confine --runs 100 -- "$work/housekeeper"
  expect_text stderr 'never reads its input'
  expect_text stderr "kept it from writing '$LOG'. If it must, add: --allow-write '$PWD/log files'"
  expect_status 0 byway seeds --allow-write 'log files' --runs 30 --json -- "$work/housekeeper"
  expect_json stdout 'any(.seeds[]; .first_to_reach | index("exit 42"))'
  expect_text "$LOG" text
  expect_status 2 byway seeds --allow-write nowhere -- "$work/housekeeper"
  expect_text stderr "--allow-write names 'nowhere', which is not there"
}

test_a_kernel_that_cannot_confine_refuses() {
  local old=(strace -o calls -e trace=landlock_create_ruleset -e inject=landlock_create_ruleset:retval=4)
  expect_status 2 "${old[@]}" byway seeds --confine -- "$work/housekeeper"
  expect_text stderr 'this kernel cannot confine a program'
  expect_status 2 "${old[@]}" byway seeds -- "$work/housekeeper" @options
  expect_text stderr '@options needs that'
  [[ ! -e byway-out ]]
  expect_status 0 "${old[@]}" byway doctor
  expect_text stdout 'needed for --confine and @options'
}

run_tests
