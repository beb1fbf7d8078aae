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

# Only the sample knows the names, and its last record lies beyond what a trace holds.
test_a_long_sample_is_carved_and_its_end_solved() {
  cat >records.c <<'END'
#include <stdint.h>
#include <stdio.h>
#include <string.h>
int main(void) {
  char line[64], name[16];
  int is_open = 0;
  for (unsigned value; fgets(line, sizeof line, stdin);) {
    uint64_t hash = 0;
    if (sscanf(line, "%15s %u", name, &value) != 2) return 1;
    for (char *letter = name; *letter; letter++) hash = (hash ^ hash >> 29 ^ *letter) * 0x9e3779b97f4a7c15;
    if (hash == 0x438377e4a40498b3u) is_open = 1;
    if (hash == 0xa4be280db740346du && is_open && value * 7 == 864197523) return 42;
  }
  return 0;
}
END
  mkdir given
  { echo 'unsealing 1' && seq -f 'filler %g' 25000 && echo 'resealing 5'; } >given/long
  expect_status 0 byway seeds --runs 1500 -i given -o out -- records.c
  expect_json out/run.json 'any(.seeds[]; (.first_to_reach | index("exit 42")) and .size < 64)'
  expect_json out/run.json '.parts.carve.uses > 0'
}

# The formats share their player, and say nothing when they fail.
test_a_harness_that_stops_short_has_no_valid_run() {
  cat >player.c <<'END'
#include <stddef.h>
static volatile int sink;
static int load(const char *data, size_t size) { return size > 1 && data[0] == 'M' && data[1] == 'Z'; }
static void play(void) { sink++; }
int LLVMFuzzerTestOneInput(const char *data, size_t size) {
  if (load(data, size)) play();
  return 0;
}
END
  expect_status 0 byway seeds --runs 1000 -o out -- player.c
  expect_json out/run.json '.parts.calls.uses | . > 100 and . < 1000'
  expect_json out/run.json 'all(.seeds[]; .valid)'
}

# A header of many fields, which one helper reads, and whose failure is tested only at its end.
test_padding_gets_through_a_long_header() {
  cat >fields.c <<'END'
#include <stdio.h>
static int has_failed;
static int read_field(void) {
  int byte = getchar();
  has_failed |= byte == EOF;
  return byte;
}
int main(void) {
  if (read_field() != 'F' || read_field() != 'M') return 1;
  for (int i = 0; i < 500; i++) read_field();
  return has_failed ? 2 : read_field() == 'x' ? 42 : 0;
}
END
  expect_status 0 byway seeds --runs 600 --disable havoc,rare,splice,grow -o out -- fields.c
  expect_json out/run.json '.branches.covered == .branches.total and .parts.pad.finds > 0'
}

# Whatever passes the first test crashes twice, unless two fields have one of a few values.
test_a_shallow_crash_hides_nothing_behind_it() {
  cat >wall.c <<'END'
#include <stdint.h>
#include <string.h>
static volatile int sink;
static int one = 1, *const tables[256] = {[3] = &one, [7] = &one};
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  if (size < 64 || memcmp(data, "WALL", 5) != 0) return 0;
  sink = *tables[data[40]];
  sink = *tables[data[50]];
  if (memcmp(data + 8, "behind", 6) == 0) sink++;
  return 0;
}
END
  expect_status 0 byway seeds --runs 1000 -o out -- wall.c
  expect_json out/run.json '.branches.covered == .branches.total and .counts.crashes > 0'
}

test_a_number_that_only_asks_for_work_is_lowered() {
  cat >image.c <<'END'
#include <stdint.h>
#include <stddef.h>
static volatile int sink;
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  if (size < 4) return 0;
  for (int row = 0; row < (data[0] << 8 | data[1]); row++) sink++;
  if (data[2] == 'I' && data[3] == 'M') sink++;
  return 0;
}
END
  mkdir given
  printf '\177\177I.' >given/tall
  expect_status 0 byway seeds --runs 60 --disable havoc,rare,pad -i given -o out -- image.c
  expect_json out/run.json '.branches.covered == .branches.total'
  expect_equal "$(grep -l IM out/seeds/* | xargs od -An -tu1 -N1 | xargs)" 0
}

run_tests
