#!/bin/bash
# byway cov's blockers: their order, their reasons and their words.
source "$(dirname "$0")/../lib.sh"
programs=$root/tests/programs/coverage

# explain TEXT PROGRAM [ARG]...: the blockers of a corpus of that one input, in the file report.
explain() {
  mkdir -p in
  printf %s "$1" >in/a
  shift
  byway cov -i in --json --blockers 100 --solutions solved -- "$@" >report
}

# expect_at FILE COMMENT FILTER: lines with that comment have blockers, and FILTER is true of all.
expect_at() {
  local lines line
  mapfile -t lines < <(grep -nF "/* $2 */" "$1" | cut -d: -f1)
  ((${#lines[@]})) || fail "no line has '$2'"
  for line in "${lines[@]}"; do
    jq "[.blockers[], .set_aside[] | select(.line == $line)]" report >"line-$line"
    expect_json "line-$line" "length > 0 and all($3)"
  done
}

test_each_blocker_has_its_reason() {
  local source=$programs/reasons.c reason
  explain xxxxxxxxxxxxxxxxxxxxxxxx "$source"
  for reason in solvable length harness checksum unmodelled unreached allocation; do
    expect_at "$source" $reason ".reason == \"$reason\""
  done
  expect_json report '[.blockers[] | .external // empty] | unique == ["fnmatch"]'
  expect_json report '[.blockers[] | select(.reason == "length").solution.size] | sort == [null, 501]'
  # shellcheck disable=SC2016 # backquotes of the text
  expect_json report 'any(.blockers[]; .condition == "reader->is_verbose" and .set_at.line == 17 and
    .needs == "VERBOSE" and (.remedy | test("^Set `VERBOSE` at .*reasons.c:[0-9]+")) and .command == null)'
  expect_json report '[.blockers[].waits_on // empty] | length > 1'
  # shellcheck disable=SC2016 # variables of jq
  expect_json report '.blockers as $all | all(range($all | length); . as $i | $all[$i].waits_on == null or
    any($all[:$i][]; .outcome == $all[$i].waits_on))'

  byway cov -i in -i solved --json --blockers 1 "$source" >after
  jq -e --slurp '[.[0].blockers[] | select(.solution).outcome] as $solved | ($solved | length) >= 4 and
    $solved - [.[1] | .blockers[], .other_blockers[] | .outcome] == $solved' report after
}

test_a_flag_is_followed_through_memory_and_round_a_store() {
  local source=$programs/flags.c number
  mkdir in
  for number in {1..50}; do echo "$number" >"in/$number"; done # enough to tell set-up code by
  explain a "$source"
  expect_at "$source" 'needs CALLS' '.reason == "harness" and .needs == "CALLS"'
  expect_at "$source" 'needs OLD' '.reason == "harness" and (.remedy | test("^Set .OLD. at"))'
}

test_what_no_search_lifts() {
  local source=$programs/states.c reason
  explain ab "$source"
  for reason in capacity unset unreached state environment unknown; do
    expect_at "$source" $reason ".reason == \"$reason\""
  done
  expect_at "$source" unset '.never == "null" and (.evidence[0].text | startswith("main() gives"))'
  expect_at "$source" state '[.evidence[].text] == ["quote() makes such a value for every input"]'
  expect_at "$source" 'contradicted by a test' '.reason == "contradicted" and
    .evidence[0].line == .line - 2 and (.evidence[0].text | endswith("is false"))'
  expect_at "$source" 'contradicted by its range' '.reason == "contradicted" and .evidence == []'
}

test_what_only_the_outside_changes() {
  local source=$programs/outside.c
  explain a "$source" @@
  expect_at "$source" 'needs -x' '.reason == "option" and .needs == "-x" and .command == null'
  expect_at "$source" 'needs --level' '.reason == "option" and .needs == "--level"'
  expect_at "$source" 'any option' '.reason == "option" and (.remedy | contains("such as with -x"))'
  expect_at "$source" variable '.reason == "environment" and .needs == "TOOL_DEBUG"'
  expect_at "$source" file '.reason == "environment" and .needs == "/nonexistent/toolrc"'
  expect_at "$source" 'failing call' '.reason == "environment" and .external == "fopen"'
  expect_at "$source" 'either way' '.reason == "solvable"'
}

test_an_option_whose_way_joins_another() {
  explain a "$root/tests/cases/wrong/option-blocker.c" @@
  expect_json report '[.blockers[] | select(.condition == "hex") | .needs, .set_at.line] == ["-x", 11]'
  expect_json report 'all(.blockers[]; .command == null and (.reason | IN("option", "environment")))'
}

test_proofs_and_allocations_are_set_aside() {
  local source=$programs/proofs.c
  explain '[ab' "$source"
  expect_at "$source" infeasible '.reason == "infeasible" and (.evidence | length) > 0'
  expect_at "$source" allocation '.reason == "allocation" and .external == "malloc"'
  expect_at "$source" feasible '.reason == "solvable"'
  expect_json report '(.set_aside_count | add) == (.set_aside | length) and
    all(.blockers[]; .reason != "infeasible" and .reason != "allocation")'
  expect_status 0 byway cov -i in --blockers 1 "$source"
  expect_text stdout 'Set aside: '
}

test_a_name_with_sum_in_it_is_no_checksum() {
  local name reason
  for name in consume_token:unmodelled lib_crc32:checksum; do
    reason=${name#*:} name=${name%:*}
    echo "int $name(const char *s) { return *(const long *)s * 3 == 0x123456789abcdef1; }" |
      gcc -xc -c - -o library.o
    printf '%s\n' '#include <stdio.h>' "int $name(const char *);" \
      "int main(void) { char t[16] = {0}; fread(t, 1, 15, stdin); if ($name(t)) puts(t); }" >user.c
    byway-cc user.c library.o -o user
    explain abcd ./user
    expect_json report "[.blockers[] | .reason, .external] == [\"$reason\", \"$name\"]"
  done
}

test_a_full_trace_is_named() {
  cat >late.c <<'END'
#include <stdio.h>
#include <string.h>
static char text[8192];
int main(void) {
  size_t size = fread(text, 1, sizeof text, stdin), hits = 0;
  unsigned long last;
  for (size_t i = 0; i < size; i++)
    for (int k = 0; k < 20; k++)
      hits += text[i] == 'A' + k ? 1 : 0;
  memcpy(&last, text + 3992, sizeof last);
  if (size >= 4000 && last * 3 == 0x123456789abcdef1)
    return 1;
}
END
  explain "$(printf %4000s '')" late.c
  expect_json report '.blockers[] | select(.condition | startswith("last")) |
    .reason == "unknown" and (.explanation | contains("trace was full"))'
}

test_a_test_of_a_length_need_not_want_a_longer_input() {
  cat >inside.c <<'END'
#include <stdlib.h>
#include <string.h>
int LLVMFuzzerTestOneInput(const char *data, size_t size) {
  char *text = strndup(data, size), *at = text;
  int length = (int)strlen(text);
  while (*at++) {}
  if (at <= &text[length])
    abort();
  free(text);
  return 0;
}
END
  explain abcdef inside.c
  expect_json report '[.blockers[] | select(.line == 7).reason] == ["unknown"]'
}

test_conditions_read_as_written() {
  cat >macros.h <<'END'
#define WIDTH_AT(text, offset) \
  ((text).at[offset] < 0x80 ? 1 : \
   ((text).at[offset] & MASK) == 0xC0 ? 2 : 3)
#define SKIP(reader) ((reader)->text.at += WIDTH_AT((reader)->text, 0))
END
  printf '%s\n' '%%' '"while" { return 7; }' >scan.l
  cat >words.c <<'END'
#include <stdio.h>
#include "macros.h"
enum { MASK = 0xe0, RED = 7 };
#define QUERY '?'
struct reader { struct { unsigned char *at; } text; };
int main(void) {
  unsigned char bytes[8] = {0};
  struct reader one = {{bytes}}, *reader = &one;
  fread(bytes, 1, 4, stdin);
  SKIP(reader);
  if (puts("é") != EOF && bytes[1] == 'z') return 1;
  switch (bytes[2]) {
  case QUERY: return 2;
  case RED: return 3;
  case 9:
#line 2 "scan.l"
    return 7;
#line 19 "words.c"
  }
}
END
  explain $'\xf0' words.c
  expect_json report '.blockers[] | select(.macro.line == 3) | .macro.name == "WIDTH_AT" and
    .condition == "(reader->text.at[0] & MASK) == 0xC0" and .span == {line: 10, column: 3, end: 15}'
  expect_json report '[.blockers[] | select(.line == 12).never] | sort == ["case 9", "case QUERY", "case RED"]'
  expect_json report '.blockers[] | select(.never == "case 9").rule | .file == "scan.l" and .line == 2'
  expect_status 0 byway cov -i in words.c
  grep -A1 'puts("é")' stdout | grep -qx ' \{30\}^~~~~~~~~~~~~~~ never true' || fail "$(cat stdout)"
}

test_functions_that_nothing_calls() {
  cat >used.c <<'END'
int used(int n) { return n ? 1 : 2; }
int spare(int n) { return n > 3 ? used(n) : 0; }
END
  cat >left.c <<'END'
static int inner(int n) { return n == 1 ? 1 : n == 2 ? 2 : 0; }
int big(int n) { return n ? inner(n) : 0; }
int twin(int n) { return inner(n); }
END
  echo 'int used(int); int main(int count, char **words) { return used(count); }' >main.c
  byway-cc -c used.c "$PWD/left.c"
  ar rcs library.a used.o left.o
  byway-cc main.c library.a -o tool
  mkdir in
  touch in/a
  for _ in fresh cached; do
    byway cov -i in --json --blockers 0 ./tool >report
    expect_json report '[.unreached[] | [.function, .behind, .opens, .public]] ==
      [["big", 6, 6, true], ["spare", 2, 2, true], ["inner", 4, 0, false], ["twin", 4, 0, true]]'
  done
  expect_status 0 byway cov -i in --blockers 0 ./tool
  expect_text stdout 'Nothing calls 4 functions (3 public), so the totals leave out their 8 outcomes.'
  expect_text stdout '6  big at left.c:2'
}

test_ways_into_the_same_code_do_not_fill_the_top() {
  cat >ways.c <<'END'
#include <stdio.h>
volatile int sink;
#define TEST(n) if (sink == n) sink++;
static void large(void) { TEST(1) TEST(2) TEST(3) TEST(4) TEST(5) TEST(6) }
static void small(void) { TEST(1) TEST(2) TEST(3) TEST(4) }
int main(void) {
  int c = getchar();
  if (c == 'a' || c == 'b' || c == 'c')
    large();
  if (c == 'd')
    small();
}
END
  mkdir in && printf x >in/a
  byway cov -i in --json ways.c >report
  expect_json report '[.blockers[].line] == [8, 10, 8, 8]'
}

test_closest_input_and_the_command_to_attack() {
  cat >near.c <<'END'
#include <stdio.h>
int main(void) {
  int count = 0;
  while (getchar() == '+')
    count++;
  if (count == 100000)
    puts("many");
  if (getchar() == '!')
    puts("bang");
}
END
  mkdir "it's"
  for text in + ++ +++ ++++++++++++x ++++xxxxxxxxxxxxxxxxxx; do printf %s $text >"it's/$text"; done
  printf %50000s '' | tr ' ' + >"it's/near"
  byway cov -i "it's" -t 5000 --json near.c >report
  expect_json report '.blockers[] | select(.line == 6) | .closest == "it'\''s/near" and
    .source == "  if (count == 100000)" and .side == "true" and .inputs == 6'
  local command
  command=$(jq -r '.blockers[] | select(.line == 8).command' report)
  [[ $command == *'--timeout 5000 --target near.c:8:'*':true -- near.c' ]] || fail "$command"
  expect_status 0 bash -c "$command"
}

run_tests
