#!/bin/bash
# Ways of ordinary programs and of today's systems that a toy does not have.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"
programs=$root/tests/programs/ordinary

test_every_fuzzer_build_has_the_inline_functions() {
  byway-cc -O2 -DLIBRARY -c "$programs/inline.c" -o copies.o
  ar rcs libcopies.a copies.o
  byway-cc -O2 "$programs/inline.c" libcopies.a -o archived
  byway-cc -O2 "$programs/inline.c" -o alone
  for program in archived alone; do
    byway build --for cmplog -o built -- "./$program"
    expect_equal "$(./built <<<A)" A
  done
}

test_a_program_that_spins_at_the_end_of_its_input_is_ended() {
  for read in 0 1 2 3 4 5 6; do
    byway-cc -w -O2 -D_FORTIFY_SOURCE=2 -DREAD=$read "$programs/menu.c" -o menu
    expect_status 0 byway seeds --runs 60 -t 20000 -o "out$read" --json -- ./menu
    expect_json stdout '.counts.hangs == 0 and any(.seeds[]; .first_to_reach | index("exit 7"))'
  done
  byway build --for afl -o built -- ./menu
  expect_equal "$(timeout 60 ./built <<<h)" 'q quits'
}

test_a_null_pointer_may_go_to_a_function_without_a_model() {
  cat >null.c <<'END'
#include <stdio.h>
#include <sys/times.h>
int main(void) {
  struct tms *volatile nothing = NULL;
  times(nothing);
  return getchar() * 3 == 'k' * 3 && getchar() == '!' ? 42 : 0;
}
END
  byway seeds --runs 100 -o out --json -- null.c >record
  expect_json record 'any(.seeds[]; .first_to_reach | index("exit 42"))'
}

test_a_program_may_have_its_own_getline_and_wrap_getchar() {
  cat >own.c <<'END'
int getchar(void), __real_getchar(void);
int __wrap_getchar(void) { return __real_getchar() + 1; }
int getline(char *line, int room) { return (*line = getchar()) == 'b' ? room : 0; }
int main(void) { char line[9]; return getline(line, 9); }
END
  byway-cc -w -std=c99 own.c -Wl,--wrap=getchar -o own
  byway seeds --runs 100 -o out --json -- ./own >record
  expect_json record 'any(.seeds[]; .first_to_reach | index("exit 9"))'
  byway build --for afl -o built -- ./own
  expect_status 9 ./built <<<a
}

test_a_search_whose_every_run_is_too_slow_fails() {
  echo 'int sleep(int), getchar(void); int main(void) { sleep(600); return getchar() == 9; }' >slow.c
  expect_status 1 byway seeds --time 1 -t 400 -- slow.c
  expect_text stderr 'hangs on every input'
  expect_text stderr 'raise -t'
}

test_a_mapping_beyond_the_memory_limit_names_it() {
  expect_status 1 byway seeds --runs 400 -m 500 -- "$programs/big_mapping.c"
  expect_text stderr 'memory limit of 500 MB'
  expect_text stderr 'lift it with -m 0'
  expect_status 0 byway seeds --runs 400 -m 0 -- "$programs/big_mapping.c"
}

test_a_huge_function_is_announced_and_still_solved() {
  {
    echo 'int getchar(void); int main(void) { int c = getchar(); if (c != 77) return 0;'
    echo 'switch (getchar()) { case 9: return 42; default: return 1; case 1 << 9:;'
    for _ in $(seq 5001); do echo 'if (c) return 2;'; done
    echo '} }'
  } >huge.c
  expect_status 0 byway seeds --runs 300 --json -- huge.c
  expect_text stderr "'main' has 5003 branches, so it takes a while, and is not optimised"
  expect_json stdout 'any(.seeds[]; .first_to_reach | index("exit 42"))'
}

test_numbers_are_solved_under_their_names_of_c23() {
  clang-19 -c "$programs/c23_libc.c"
  byway-cc "$programs/c23.c" c23_libc.o -o c23
  byway seeds --runs 3000 -o out -- ./c23
  for seed in out/seeds/*; do ./c23 <"$seed"; done | sort -u | xargs >said
  expect_equal "$(cat said)" 'sscanf strtol strtoul'
}

test_a_response_file_may_be_a_pipe() {
  echo 'int puts(const char *); int main(void) { return puts(WORD) < 0; }' >'a b.c'
  cat >inner <<'END'
-DWORD='"back\\\\slash"' "a b.c"
END
  byway-cc @<(echo -c @inner) -o piped.o
  echo "@/dev/fd/5 -o piped" >outer
  byway-cc @outer 5< <(echo piped.o)
  expect_equal "$(./piped)" 'back\slash'
  byway build --for afl -o built -- ./piped
  expect_equal "$(./built)" 'back\slash'
  expect_equal "$(byway-cc @<(echo @inner -E -P) | grep -c slash)" 1
}

test_a_source_that_is_a_pipe_is_warned_of() {
  expect_status 0 byway-cc -xc -c <(echo 'int f(void) { return 1; }') -o f.o
  expect_text stderr 'has no record'
  expect_text stderr 'It is a pipe'
}

test_genhtml_takes_a_function_whose_brace_has_its_own_line() {
  printf '%s\n' 'int getchar(void);' 'static int' 'unused(int a,' '       int b)' '{' \
    '  return a > b;' '}' 'int main(void)' '' '{' '  if (getchar() == 9)' '    return unused(1, 2);' \
    '  return 0;' '}' >braces.c
  mkdir in
  echo >in/blank
  byway cov -i in --blockers 0 --lcov braces.info braces.c
  expect_equal "$(grep ^FN: braces.info | sort | xargs)" 'FN:10,main FN:5,unused'
  grep -qx DA:10,1 braces.info
  grep -qx DA:5,0 braces.info
  genhtml -q --branch-coverage -o html braces.info
}

test_a_labels_file_for_another_source_is_warned_of() {
  echo 'int main(int n, char **v) { return n > 2 ? 1 : 0; }' | tee a.c >b.c
  byway label --labels dc --write-labels a.labels -o labelled.c a.c
  expect_status 0 byway label --labels dc --read-labels a.labels -o labelled.c a.c
  expect_equal "$(cat stderr)" ''
  expect_status 0 byway label --labels dc --read-labels a.labels -o labelled.c b.c
  expect_text stderr 'no row of the .labels file matches'
  expect_status 0 byway seeds --runs 1 --labels dc --read-labels a.labels -- b.c
  expect_text stderr 'no row of the .labels file matches'
}

run_tests
