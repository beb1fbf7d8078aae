#!/bin/bash
# byway build: executables for fuzzers, from records alone.
source "$(dirname "$0")/../lib.sh"
temperature=$root/tests/cases/labels/temperature.c
export AFL_SKIP_CPUFREQ=1 AFL_NO_AFFINITY=1 AFL_NO_UI=1 AFL_I_DONT_CARE_ABOUT_MISSING_CRASHES=1

# write_harness STATEMENT: harness.c runs it with `n` the first byte, signed.
write_harness() {
  cat >harness.c <<END
#include <stdlib.h>
#include <string.h>
volatile int sink;
int LLVMFuzzerTestOneInput(const unsigned char *data, size_t size) {
  int n = size ? (signed char)*data : 0;
  $1
  return 0;
}
END
}

# same_map PROGRAM INPUT INPUT: AFL++ cannot tell the two apart.
same_map() {
  afl-showmap -q -o first.map -- "$1" <"$2"
  afl-showmap -q -o second.map -- "$1" <"$3"
  [[ -s first.map ]] || fail "$1 is not instrumented"
  cmp -s first.map second.map
}

test_afl_tells_hot_from_cold_only_with_labels() {
  printf '\144' >hot
  printf '\234' >cold
  cp "$temperature" a.c
  byway-cc -O2 a.c -o program
  rm a.c
  byway build --for afl -o plain program
  same_map ./plain hot cold
  expect_status 0 byway build --for afl --labels mcc --json -o labelled program
  expect_json stdout '.format == 1 and .for == "afl" and .labels.total == 4 and .labels.kept == 3'
  ! same_map ./labelled hot cold || fail "the labels are not in the map"
}

test_libfuzzer_keeps_an_input_for_a_label() {
  write_harness 'sink = n + 7;'
  mkdir both plain.kept labelled.kept
  printf '\144' >both/positive
  printf '\234' >both/negative
  byway build --for libfuzzer -o plain harness.c
  byway build --for libfuzzer --labels abs -o labelled harness.c
  ./plain -merge=1 plain.kept both
  ./labelled -merge=1 labelled.kept both
  expect_equal "$(find plain.kept -type f | wc -l) $(find labelled.kept -type f | wc -l)" '1 2'
}

test_afl_solves_a_comparison_with_cmplog() {
  write_harness 'if (size >= 8 && *(const long *)data == 0x7265746e756f6321) abort();'
  byway build --for cmplog -o cmplog harness.c
  mkdir in
  printf 'abcdefghijkl' >in/seed
  # Debian 12's AFL++ runs the main executable in place of the one after -c.
  AFL_BENCH_UNTIL_CRASH=1 afl-fuzz -i in -o out -c ./cmplog -t 2000 -s 1 -E 20000 -- ./cmplog >log
  expect_text log 'Persistent mode binary detected'
  compgen -G 'out/default/crashes/id*'
}

test_the_suggested_afl_command_starts_from_a_slow_seed() {
  write_harness 'while (n == 1) sink++; if (n == 2) while (getenv("DAWDLE")) sink++;'
  byway seeds --runs 500 -t 200 -o out -- harness.c | tail -n 2 >commands
  sed -i 's/afl-fuzz/& -E 100/' commands
  DAWDLE=1 bash -e commands >log
  expect_text log 'results in a timeout (skipping)'
}

test_sanitizers_stop_the_run() {
  write_harness 'char *p = malloc(4); sink = n == 1 ? p[n + 3] : n == 2 ? 1 << n * 20 : 0; free(p);'
  printf '\0' >sound
  printf '\1' >overrun
  printf '\2' >too-far
  for fuzzer in afl libfuzzer; do
    byway build --for $fuzzer --labels all --sanitize address,undefined -o fuzzer harness.c
    ./fuzzer sound
    ! ./fuzzer overrun 2>report || fail "no crash"
    grep -aE 'heap-buffer-overflow|insufficient space' report
    ! ./fuzzer too-far 2>report || fail "no crash"
    expect_text report 'harness.c:6:'
  done
}

test_labels_raise_no_report_of_unset_memory() {
  write_harness 'int *volatile p = malloc(4); sink = *p + n; if (n == 1 && *p) abort(); free(p);'
  printf '\0' >passes-it-on
  printf '\1' >branches-on-it
  byway build --for libfuzzer --labels abs,aor --sanitize memory -o fuzzer harness.c
  ./fuzzer passes-it-on
  ! ./fuzzer branches-on-it 2>report || fail "no report"
  expect_text report use-of-uninitialized-value
}

test_libraries_keep_their_hidden_names_and_wraps() {
  for n in 1 2; do
    cat >"part$n.cc" <<END
#include <string>
__attribute__((visibility("hidden"), noinline)) int own() { return std::to_string($n)[0] - '0'; }
extern "C" int part$n() { return own(); }
END
    byway-c++ -shared -fPIC "part$n.cc" -o "libpart$n.so"
  done
  echo 'int outside(void) { return 4; }' | gcc -c -xc - -o outside.o
  cat >main.c <<'END'
#include <stdio.h>
int part1(void), part2(void), outside(void), __real_part2(void);
int __wrap_part2(void) { return 10 * __real_part2(); }
int main(void) { printf("%d %d %d\n", part1(), part2(), outside()); }
END
  byway-cc -fvisibility=hidden main.c outside.o -L. -lpart1 -lpart2 -Wl,--wrap=part2,-rpath,"$PWD" -o program
  byway build --for afl --labels all --sanitize address -o fuzzer program
  rm libpart?.so
  expect_equal "$(./fuzzer)" '1 20 4'
}

test_builtins_that_the_fuzzers_compiler_lacks() {
  cat >a.c <<'END'
#include <stdio.h>
int main(void) { if (__builtin_popcountg(0U) + getchar() == 'a') puts("a"); }
END
  byway build --for afl -o fuzzer a.c
  printf a >a
  printf b >b
  ! same_map ./fuzzer a b || fail "the unit is not instrumented"
}

test_counts_only_what_is_in_the_program() {
  echo 'static inline int small(int n) { return n < 5; }' >small.h
  cat >a.c <<'END'
#include "small.h"
int other(int);
int unused(int n) { return n > 7; }
int main(int argc, char **argv) { return small(argc) + other(argc); }
END
  printf '#include "small.h"\nint other(int n) { return small(n); }\n' >b.c
  byway-cc a.c b.c -o program
  for _ in fresh cached; do
    byway build --for afl --labels dc --json -o fuzzer program >report
    expect_json report '.labels.total == 2 and .functions == {labelled: 3, skipped: 0}'
  done
}

test_leaves_out_what_is_independent_or_covered() {
  cat >a.c <<'END'
#include <stdio.h>
int setting = 3;
int main(int argc, char **argv) {
  int byte = fgetc(fopen(argv[1], "r"));
  if (setting > 2)
    puts("set");
  return byte == 'a';
}
END
  mkdir corpus
  printf b >corpus/b
  kept() {
    byway build --for afl --labels dc --json -o fuzzer "$@" -- a.c @@ | jq .labels.kept
  }
  expect_equal "$(kept) $(kept --input-dependent) $(kept -i corpus)" '4 2 2'
  expect_equal "$(kept --input-dependent -i corpus)" 1
  expect_status 1 byway build --for afl --labels dc -i missing -o fuzzer a.c
  expect_status 2 byway build --for afl -i corpus -o fuzzer a.c
}

test_variables_of_afl_take_effect() {
  write_harness 'sink = size > 7 && !memcmp(data, "keyword", 7);'
  for name in first second; do
    AFL_LLVM_DICT2FILE=$PWD/$name byway build --for afl -o fuzzer harness.c
    expect_text $name keyword
  done
}

test_rejections() {
  cp "$temperature" a.c
  expect_status 2 byway build -o out a.c
  expect_status 2 byway build --for honggfuzz -o out a.c
  expect_status 2 byway build --for afl -o out
  expect_status 2 byway build --for afl --only-function f -o out a.c
  expect_status 2 byway build --for afl -o a.c ./a.c
  cmp a.c "$temperature"
  expect_status 1 byway build --for libfuzzer -o out a.c
  expect_text stderr 'libFuzzer needs LLVMFuzzerTestOneInput'
  expect_status 1 byway build --for afl --sanitize adress -o out a.c
  expect_text stderr adress
  expect_status 1 env PATH=/nowhere "$(command -v byway)" build --for afl -o out a.c
  expect_text stderr 'cannot find afl-clang-fast'
  echo 'int missing(void); int main(void) { return missing(); }' >b.c
  expect_status 1 byway build --for afl -o out b.c
  expect_text stderr 'uses symbols that byway cannot find: missing'
  [[ ! -e out ]]
}

run_tests
