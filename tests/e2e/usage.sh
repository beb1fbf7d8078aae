#!/bin/bash
# A word that byway does not know is answered with the one that was meant.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"

# answers TEXT WORD...: `byway WORD...` is wrong usage, and says TEXT.
answers() {
  expect_status 2 byway "${@:2}"
  expect_text stderr "$1"
  [[ ! -s stdout && ! -e byway-out ]]
}

test_flags_of_libfuzzer() {
  answers 'spells it: --time 60' seeds ./fuzzer -max_total_time=60
  answers 'spells it: --max-size 9' seeds --max_len=9 ./fuzzer
  answers 'spells it: --runs 5' seeds -runs=5 ./fuzzer
  answers "spells it: -x 'my words'" seeds '-dict=my words' ./fuzzer
  answers 'spells it: -t 25000' seeds -timeout=25 ./fuzzer
  answers 'always follows and solves' seeds -use_value_profile=1 ./fuzzer
  answers "'byway seeds' has nothing like it" seeds -only_ascii=1 ./fuzzer
  answers "'byway build' has nothing like it" build -runs=5 ./fuzzer
}

test_flags_of_afl() {
  answers 'spells it: --seed 7' seeds -s 7 -- ./tool
  answers 'spells it: -j N' seeds -M main -- ./tool
  answers 'CC=byway-cc' seeds -Q -- ./tool
  answers "'-p' is a flag of AFL++" seeds -p fast -- ./tool
  answers 'For no limit, give 0' seeds -m none -- ./tool
  answers 'A command comes first' -i in -o out -- ./tool
}

test_slips() {
  answers "Did you mean 'byway seeds'?" seed
  answers 'Did you mean --time?' seeds -time 5 ./tool
  answers 'Did you mean --target?' seeds --traget f ./tool
  answers 'Did you mean --dictionary?' seeds --dict words ./tool
  answers "an option of 'byway build'" seeds --for afl ./tool
  answers "put -- before the program's name" seeds ./tool --verbose
  answers 'put it after --' label -DX=1 a.c
}

test_values() {
  answers 'needs a value' seeds -o -- ./tool
  answers "not '-1'" seeds --runs -1 ./tool
  answers "not 'soon'" seeds --time soon ./tool
  answers 'afl|cmplog|libfuzzer' build --for honggfuzz ./tool
}

test_libfuzzers_arguments_after_a_harness() {
  mkdir corpus
  expect_status 0 byway seeds --runs 9 -- "$root/tests/programs/untidy/locked.c" -max_len=4 corpus
  expect_text stderr 'put --max-size 4 before the program'
  expect_text stderr "'corpus' is not read as a corpus"
}

test_help() {
  expect_equal "$(byway help seeds)" "$(byway seeds --help)"
  expect_status 1 bash -c 'byway --help >/dev/full'
}

run_tests
