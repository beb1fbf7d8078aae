# shellcheck shell=bash
# What the tests of the wrapper, the records and the cache share. `derive` is tools/derive.c.
# shellcheck source=lib.sh
source "$(dirname "${BASH_SOURCE[0]}")/lib.sh"
PATH=$PATH:${BYWAY_BIN:-$root/build/bin}/../tests

# The clang that byway-cc stands in for.
clang=$(byway-cc -print-prog-name=clang)
export clang

# Copies a small project here: `tool ok` prints yes, by way of a library in check.c.
copy_project() {
  cp "$root"/tests/programs/project/* .
}

# expect_functions PROGRAM NAME...: byway sees these functions in PROGRAM, and no others.
expect_functions() {
  expect_status 0 derive "$1"
  shift
  expect_equal "$(jq -r '.functions[].name' stdout | sort | xargs)" \
    "$(printf '%s\n' "$@" | sort | xargs)"
}

# expect_output TEXT ARG...: both variants from the last `derive` print TEXT.
expect_output() {
  local wanted=$1 index
  shift
  for index in 0 1; do
    expect_equal "$("$(jq -r ".variants[$index]" stdout)" "$@")" "$wanted"
  done
}

# expect_tool PROGRAM: it is the project's tool, it runs, and byway can build it again.
expect_tool() {
  expect_equal "$("$1" ok)" yes
  expect_functions "$1" main check is_blank
  expect_output yes ok
}

# expect_refusal PROGRAM TEXT: byway cannot use PROGRAM, and says TEXT.
expect_refusal() {
  expect_status 1 derive "$1"
  expect_text stderr "$2"
}
