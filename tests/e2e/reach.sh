#!/bin/bash
# Each of these programs exits with 42 on an input that is hard to come by. Adding a case means
# adding a file.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"

# solve RUNS FILE...: the search finds such an input for each, and an ordinary build agrees.
solve() {
  local runs=$1 source seed unsolved=()
  shift
  for source; do
    rm -rf out
    byway seeds --runs "$runs" -o out --json -- "$source" @@ >record
    seed=$(jq -r 'first(.seeds[] | select(.first_to_reach | index("exit 42")).name)' record)
    if [[ $seed ]]; then
      clang-19 -w "$source" -o plain
      expect_status 42 ./plain "out/seeds/$seed"
    else
      unsolved+=("${source##*/}")
    fi
  done
  ((${#unsolved[@]} == 0)) || fail "not solved: ${unsolved[*]}"
}

test_each_construct_of_c_and_libc() {
  solve 3000 "$root"/tests/cases/reach/*.c
}

test_each_kind_of_structure() {
  solve 8000 "$root"/tests/programs/depth/*.c
}

run_tests
