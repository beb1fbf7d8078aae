#!/bin/bash
# The parts of the search: their switches, their counters, and what they leave in the corpus.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"

write_parser() {
  cat >parser.c <<'END'
#include <stdint.h>
#include <string.h>
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  static volatile int sink;
  if (size >= 8 && (data[0] | data[1] << 8) * 3 == 0x12345 - 0x12345 % 3) sink++;
  if (size >= 8 && memcmp(data + 2, "MAGIC", 5) == 0) sink++;
  return 0;
}
END
}

test_every_part_has_a_switch_and_counters() {
  write_parser
  expect_status 0 byway seeds --runs 2000 -o all -- parser.c
  expect_json all/run.json '[.parts[].kind] | unique == ["feedback", "mutator", "stage", "support"]'
  expect_json all/run.json '.branches.covered == .branches.total and all(.parts[]; .enabled)'
  expect_json all/run.json '.parts | .concolic.finds > 0 and .branch.finds > 0 and .edges.uses > 0'
  expect_json all/run.json '([.techniques[].runs] | add) == .counts.runs'
  local part
  for part in $(jq -r '.parts | keys[]' all/run.json); do
    expect_status 0 byway seeds --runs 2000 --disable "$part" -o "$part" -- parser.c
    expect_json "$part/run.json" ".parts.\"$part\" | .enabled == false and .uses + .runs == 0"
    expect_json "$part/run.json" '.counts.seeds > 0'
  done
}

test_without_the_solver_the_magic_is_missed() {
  write_parser
  expect_status 0 byway seeds --runs 300 --disable concolic,revisit --disable lookahead,descend,havoc,rare \
    -o out -- parser.c
  expect_json out/run.json '.branches.covered < .branches.total'
  expect_text stdout "nothing was left to try"
}

test_an_unknown_part_lists_the_known() {
  write_parser
  expect_status 2 byway seeds --disable havoc,havok -- parser.c
  expect_text stderr "no part named 'havok'"
  expect_text stderr "lookahead"
  [[ ! -e byway-out ]] || fail "a folder was made"
}

test_a_line_number_as_exit_status_gets_no_seed_for_each() {
  cat >lines.c <<'END'
#include <stdio.h>
int main(void) {
  int line = 1;
  for (int c; (c = getchar()) != EOF; line += c == '\n')
    if (c == '!') return line;
  return 0;
}
END
  mkdir given
  local count
  for ((count = 0; count < 100; count++)); do
    { head -c "$count" <(yes '') && echo '!'; } >"given/$count"
  done
  expect_status 0 byway seeds --runs 20000 -i given -o out -- lines.c
  expect_json out/run.json '.branches.covered == .branches.total and .counts.seeds <= 4'
}

run_tests
