#!/bin/bash
# scripts/check-layers passes the tree, and notices a folder that uses one above it.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"

# refused FILE HEADER TEXT: with FILE including HEADER, the check fails and says TEXT.
refused() {
  cp -r "$root/src" .
  echo "#include \"$2\"" >>"src/$1"
  expect_status 1 "$root/scripts/check-layers" src
  expect_text stderr "$3"
}

test_the_tree_passes() {
  expect_status 0 "$root/scripts/check-layers" "$root/src"
}

test_a_cycle() {
  refused expr/pool.c search/search.h 'depend on each other'
}

test_the_runtime_using_the_tool() {
  refused runtime/guest/server.c base/text.h 'runtime base'
}

run_tests
