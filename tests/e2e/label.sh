#!/bin/bash
# byway label: labelled programs behave as before, fuzzers see the labels, and choosing works.
source "$(dirname "$0")/../lib.sh"
temperature=$root/tests/cases/labels/temperature.c
clang=$(byway-cc -print-prog-name=clang)

# expect_same_output ORIGINAL LABELLED COMPILER...: both print the same, on either stream.
expect_same_output() {
  "${@:3}" -w "$1" -o original
  "${@:3}" -w "$2" -o labelled
  ./original >expected 2>&1
  ./labelled >actual 2>&1
  diff expected actual || fail "$1 behaves differently under: ${*:3}"
}

expect_unchanged_by_labels() {
  byway label --labels all --no-prune --json -o out.c "$1" >report
  expect_json report '.functions.skipped == 0 and .labels.kept > 300'
  for level in -O0 -O2; do
    expect_same_output "$1" out.c gcc $level
    expect_same_output "$1" out.c "$clang" $level
  done
  expect_same_output "$1" out.c gcc -fsanitize=address,undefined
  expect_same_output "$1" out.c "$clang" -fsanitize=memory
  byway label --labels all --cc gcc --json -o out.c "$1" -- -O2 -D_FORTIFY_SOURCE=2 >report
  expect_json report '.functions.skipped == 0'
  expect_same_output "$1" out.c gcc -O2 -D_FORTIFY_SOURCE=2
}

test_traps() {
  expect_unchanged_by_labels "$root/tests/cases/labels/traps.c"
}

test_corners() {
  expect_unchanged_by_labels "$root/tests/programs/labels/corners.c"
}

test_random_programs_keep_their_checksums() {
  "$root/scripts/check-csmith" 1 4
}

test_fuzzers_see_each_label() {
  printf '\144' >hot
  printf '\234' >cold
  byway label --labels mcc -o out.c "$temperature"
  for compiler in afl-clang-fast afl-gcc; do
    AFL_QUIET=1 $compiler -O2 out.c -o labelled
    afl-showmap -q -o hot.map -- ./labelled <hot
    afl-showmap -q -o cold.map -- ./labelled <cold
    ! cmp -s hot.map cold.map || fail "$compiler gives 100 and -100 the same map"
  done

  cat >harness.c <<'END'
static int byte;
int getchar(void) { return byte; }
int check(void);
int LLVMFuzzerTestOneInput(const unsigned char *data, unsigned long size) {
  byte = size ? *data : 0;
  return check();
}
END
  mkdir both kept
  cp hot cold both
  "$clang" -O2 -c harness.c
  "$clang" -O2 -fsanitize=fuzzer -Dmain=check out.c harness.o -o fuzzer
  ./fuzzer -merge=1 kept both
  expect_equal "$(find kept -type f | wc -l)" 2
}

test_says_why_a_label_is_pruned() {
  cat >a.c <<'END'
int f(unsigned char byte, int n, int *p) {
  if (n < 0)
    return byte + 1;
  if (p && *p > 0)
    return n * 2;
  return 0;
}
END
  expect_status 0 byway label --labels mcc,abs --list a.c
  expect_text stdout 'a.c:5: 9 abs: n < 0 [dropped: the conditions that lead to it rule it out]'
  expect_text stdout 'a.c:4: 7 mcc: !p [dropped: it repeats label 6]'
  expect_status 0 byway label --labels mcc --list "$temperature"
  expect_text stdout 'temperature > 50 && temperature < -50 [dropped: no values make it true]'
  expect_status 0 byway label --labels mcc --json "$temperature"
  expect_json stdout '.format == 1 and .labels.total == 4 and .labels.pruned == 1'
}

test_counts_of_each_criterion() {
  cat >a.c <<'END'
#define IN_RANGE(n) ((n) >= 3 && (n) < 9)
int f(int a, int b) {
  while (IN_RANGE(a))
    a += b << 1;
  return a ? 1 : 2;
}
int wide(int a, int b, int c, int d, int e, int f, int g) { return a || b || c || d || e || f || g; }
END
  byway label --labels all --only-function f --json a.c >report
  expect_json report '.criteria | map_values(.total) ==
    {fc: 1, sc: 3, dc: 4, cc: 6, mcc: 6, gacc: 6, limit: 4, abs: 5, aor: 4, ror: 6, cor: 1}'
  byway label --labels mcc --only-function 'w*' --json a.c >report
  expect_json report '.labels.total == 4 * 21 and .labels.pruned == 0'
}

test_keys_do_not_depend_on_other_labels() {
  byway label --labels ror --json "$temperature" | jq '[.list[].key]' >alone
  byway label --labels all --json "$temperature" >report
  jq '[.list[] | select(.criterion == "ror").key]' report | diff - alone
  expect_json report '[.list[].key] | length == (unique | length)'
}

test_skips_and_names_what_it_cannot_label() {
  cat >a.c <<'END'
int nested(int n) { int inner(int m) { return m < n; } return inner(1); }
int parallel(int n) {
  int sum = 0;
#pragma omp parallel for reduction(+ : sum)
  for (int i = 0; i < n; i++) sum += i;
  return sum;
}
int main(int argc, char **argv) { return argc > 1 || nested(2) + parallel(3) != 4; }
END
  expect_status 0 byway label --cc gcc --json -o out.c a.c -- -fopenmp
  expect_json stdout '.functions == {labelled: 1, skipped: 2}'
  expect_text stderr "a.c:1: 'nested' is not labelled"
  expect_text stderr "'parallel' is not labelled, as it has parallel regions"
  gcc -fopenmp out.c && ./a.out
}

test_long_expressions_still_compile() {
  { printf 'int f(int n) { return n' && printf ' + n%.0s' {1..400} && echo '; }'
    printf 'int g(int n) { return n == 0' && printf ' || n == %d' {1..200} && echo '; }'; } >a.c
  byway label --labels all -o out.c a.c
  "$clang" -fsyntax-only out.c
}

test_chooses_by_file_and_by_diff() {
  mkdir src
  echo 'static inline int h(int n) { return n > 1; }' >src/h.h
  printf '#include "h.h"\nint f(int n) {\n  if (n > 2)\n    return 1;\n  return n > 3;\n}\n' >src/a.c
  byway label --labels dc --only-file '*.h' --json src/a.c >report
  expect_json report '[.list[].function] == ["h", "h"]'
  git init -q && git add src && git -c user.name=a -c user.email=a@b commit -qm first
  sed -i 's/n > 3/n > 4/' src/a.c
  git diff >a.diff
  for diff in HEAD a.diff; do
    byway label --labels dc --diff $diff --json src/a.c >report
    expect_json report '[.list[].predicate] == ["n > 4", "!(n > 4)"]'
  done
  expect_status 1 byway label --diff no-such-thing src/a.c
  expect_text stderr 'neither a file nor a revision'
}

test_ltest_file_round_trip() {
  cp "$temperature" 'a,b.c'
  byway label --labels mcc -o out.c --write-labels out.labels 'a,b.c'
  expect_text out.labels '1,uncoverable,MCC,"a,b.c:7","a,b.c:7",byway,,0.'
  sed -i 's/^3,unknown/3, covered /' out.labels
  byway label --labels mcc --read-labels out.labels --json 'a,b.c' >report
  expect_json report '[.list[].state] == ["infeasible", "kept", "left_out", "kept"]'
  echo '5,perhaps,MCC,a.c:1' >>out.labels
  expect_status 1 byway label --read-labels out.labels 'a,b.c'
  expect_text stderr 'out.labels:6: this is no row'
}

test_rejections() {
  cp "$temperature" a.c
  expect_status 2 byway label
  expect_status 2 byway label --labels mcc,typo a.c
  expect_text stderr "'typo' is no criterion"
  expect_status 1 byway label missing.c
  expect_status 1 byway label -o ./a.c a.c
  cmp a.c "$temperature"
  echo 'int f(void) { return undeclared; }' >wrong.c
  expect_status 1 byway label -o out.c wrong.c
  expect_text stderr 'wrong.c:1:'
  [[ ! -e out.c ]]
  touch a.cpp empty.c
  expect_status 1 byway label a.cpp
  expect_status 0 byway label empty.c
}

test_control_characters_in_names_do_not_reach_the_terminal() {
  local name=$'a\e[2J.c'
  printf 'int f(int c) { return c == \047\033\047 ? 1 : 2; }\n' >"$name"
  expect_status 0 byway label --list "$name"
  expect_text stdout "a?[2J.c:1: 1 "
  ! grep -q $'\e' stdout stderr || fail "the list has an escape"
  expect_status 1 byway label -o "$name" "$name"
  expect_text stderr "would overwrite 'a?[2J.c'"
}

run_tests
