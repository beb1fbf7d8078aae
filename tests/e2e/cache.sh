#!/bin/bash
# The cache saves work, and nothing that happens to it changes a result.
# shellcheck source=../derive.sh
source "$(dirname "$0")/../derive.sh"

set_up() {
  export XDG_CACHE_HOME=$PWD/cache
  entries=$XDG_CACHE_HOME/byway/1
  copy_project
  byway-cc main.c check.c -o tool
}

test_a_second_run_builds_nothing() {
  set_up
  expect_tool ./tool
  expect_text stderr 'compiling 2 units'
  stat -c '%i %n' "$entries"/* >before
  expect_tool ./tool
  expect_equal "$(cat stderr)" ''
  stat -c '%i %n' "$entries"/* | cmp - before
}

test_only_a_changed_unit_is_compiled() {
  set_up
  expect_tool ./tool
  sed -i 's/"no"/"never"/' main.c
  byway-cc main.c check.c -o tool
  expect_tool ./tool
  expect_output never
  expect_equal "$(find "$entries" -name '*.bc' | wc -l)" 5 # three units, two programs
}

test_damaged_entries_are_made_again() {
  set_up
  expect_tool ./tool
  truncate -s 3 "$entries"/*.bin
  for entry in "$entries"/*.{bc,o}; do
    printf damage | dd of="$entry" bs=1 seek=200 conv=notrunc status=none
  done
  expect_tool ./tool
}

test_runs_share_an_empty_cache() {
  set_up
  local runs=() run
  for run in 1 2 3; do
    (mkdir $run && cd $run && expect_tool ../tool) &
    runs+=($!)
  done
  for run in "${runs[@]}"; do
    wait "$run"
  done
}

test_the_size_cap_removes_the_oldest_and_only_byways_own() {
  set_up
  mkdir -p "$entries"
  for name in 0000000000000001.o 0000000000000002.o 0000000000000003.o notes.txt; do
    truncate -s 800K "$entries/$name"
  done
  touch -d '1 day ago' "$entries"/*1.o
  touch -d '2 days ago' "$entries"/{*2.o,*3.o,notes.txt}
  exec {held}<"$entries/0000000000000003.o"
  flock -s "$held"
  BYWAY_CACHE_MB=1 expect_tool ./tool
  expect_equal "$(cd "$entries" && echo 00000000* notes*)" \
    '0000000000000001.o 0000000000000003.o notes.txt'
  BYWAY_CACHE_MB=lots expect_refusal ./tool BYWAY_CACHE_MB
}

test_a_cap_of_nothing_keeps_what_is_in_use() {
  set_up
  BYWAY_CACHE_MB=0 expect_tool ./tool
}

test_without_a_place_for_the_cache() {
  set_up
  mkdir temporary
  XDG_CACHE_HOME=$PWD/tool TMPDIR=$PWD/temporary expect_functions ./tool main check is_blank
  expect_text stderr 'nothing will be cached'
  rmdir temporary
}

test_entries_that_lost_their_mode_are_made_again() {
  set_up
  expect_tool ./tool
  chmod a-x "$entries"/*.bin
  expect_tool ./tool
}

run_tests
