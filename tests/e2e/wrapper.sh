#!/bin/bash
# byway-cc takes every form of command line that clang does, and leaves records.
# shellcheck source=../derive.sh
source "$(dirname "$0")/../derive.sh"

# same_as_clang ARG...: both compilers print the same and end alike.
same_as_clang() {
  local ours=0 theirs=0
  byway-cc "$@" >ours 2>&1 || ours=$?
  "$clang" "$@" >theirs 2>&1 || theirs=$?
  expect_equal "$ours $(cat ours)" "$theirs $(cat theirs)"
}

test_probes_and_diagnostics_are_the_compilers() {
  copy_project
  echo 'int f(int unused) { return missing; }' >bad.c
  echo 'int f(int unused) { return 0; }' >warns.c
  same_as_clang
  same_as_clang --version
  same_as_clang -dumpmachine
  same_as_clang -E main.c
  same_as_clang -MM main.c
  same_as_clang -S check.c -o -
  same_as_clang -c bad.c
  same_as_clang -c absent.c
  same_as_clang -c check.c -o
  same_as_clang -c check.c --no-such-flag
  same_as_clang -c -Wextra warns.c
  same_as_clang -c -Wextra -Werror warns.c
  same_as_clang -c check.c -o /dev/null
  same_as_clang -c -m32 check.c
  same_as_clang -x c-header check.h -o check.pch
}

test_a_failed_link_leaves_nothing() {
  copy_project
  expect_status 1 byway-cc main.c -o tool
  expect_text stderr "undefined reference to \`check'"
  [[ ! -e tool ]]
}

test_dependency_files_name_only_the_users_files() {
  copy_project
  for flags in '-MD -MF x.d' '-MMD -MP -MT a -MFx.d' -Wp,-MD,x.d; do
    # shellcheck disable=SC2086
    "$clang" -c check.c $flags && mv x.d expected.d && byway-cc -c check.c $flags
    cmp x.d expected.d
  done
  byway-cc main.c check.o -Wl,--dependency-file=link.d -o tool
  expect_text link.d check.o
  expect_status 1 grep /proc link.d
  expect_tool ./tool
}

test_objects_are_reproducible() {
  copy_project
  byway-cc -g -c check.c -o first.o
  byway-cc -g -c check.c -o second.o
  cmp first.o second.o
}

test_one_start_of_clang_compiles_and_records() {
  copy_project
  strace -f -e trace=execve -o calls -E ASAN_OPTIONS=detect_leaks=0 byway-cc -O2 -g -c check.c
  expect_equal "$(grep -c 'execve(".*/clang"' calls)" 1
  LD_PRELOAD='' byway-cc -O2 -g -c check.c -o started-twice.o
  cmp check.o started-twice.o
}

test_several_sources_at_once() {
  copy_project
  mkdir out
  (cd out && byway-cc -c ../main.c ../check.c && byway-cc main.o check.o)
  expect_tool out/a.out
}

test_response_files_and_thousands_of_arguments() {
  copy_project
  mkdir 'my héaders'
  mv check.h 'my héaders'
  mv check.c 'the chéck.c'
  seq -f '-DUNUSED_%g' 5000 >many
  printf '%s\r\n' '"-Imy héaders"' @many >flags
  printf '%s\n' "-c 'the chéck.c' -o the\\ chéck.o" >job
  byway-cc @flags @job
  # shellcheck disable=SC2046
  byway-cc $(cat many) -I 'my héaders' main.c 'the chéck.o' -o'a tool'
  expect_tool './a tool'
  expect_json stdout '.sources | has("the chéck.c") and has("my héaders/check.h")'
}

test_nesting_at_and_beyond_its_limits() {
  copy_project
  echo -DUNUSED >level0
  for level in {1..20}; do echo "@level$((level - 1))" >"level$level"; done
  byway-cc @level20 main.c check.c -o tool
  expect_tool ./tool
  echo @itself @itself >itself
  same_as_clang @itself -c check.c

  echo "int main(void) { return $(printf '(%.0s' {1..300})0$(printf ')%.0s' {1..300}); }" >deep.c
  same_as_clang -c deep.c
  expect_text ours 'bracket nesting level exceeded'
  byway-cc -fbracket-depth=400 deep.c -o deep
  expect_functions ./deep main
}

test_standard_input_and_languages() {
  copy_project
  byway-cc -x c -c - -o check.o <check.c
  mv main.c main.txt
  byway-cc -xc main.txt -x none check.o -o tool
  expect_tool ./tool
  expect_json stdout '.sources["<stdin>"] | contains("is_blank")'
  byway-cc -E check.c -o check.i
  byway-cc -I. check.i -x c /dev/stdin -o piped < <(cat main.txt)
  expect_tool ./piped
}

test_assembly() {
  printf '%s\n' '.data' '.globl answer' 'answer: .long VALUE' \
    '.section .note.GNU-stack,"",%progbits' >answer.S
  echo 'int printf(const char *, ...); extern int answer; int main(void) { printf("%d", answer); }' >main.c
  byway-cc -DVALUE=42 answer.S main.c -o tool
  rm answer.S
  expect_functions ./tool main
  expect_output 42
}

test_link_time_optimisation() {
  copy_project
  for mode in full thin; do
    byway-cc -O2 -Werror -flto=$mode -c check.c
    expect_equal "$(head -c 2 check.o)" BC
    byway-cc -O2 -flto=$mode --ld-path="$(dirname "$clang")/ld.lld" main.c check.o -o tool
    expect_tool ./tool
  done
}

test_records_outlast_linkers_and_strip() {
  copy_project
  byway-cc -O2 -ffunction-sections -fdata-sections -c main.c check.c
  for linker in -fuse-ld=bfd -fuse-ld=gold --ld-path="$(dirname "$clang")/ld.lld" -static; do
    byway-cc "$linker" -Wl,--gc-sections main.o check.o -o tool
    strip tool
    "$(dirname "$clang")/llvm-strip" tool
    expect_tool ./tool
  done
}

test_records_can_be_removed() {
  copy_project
  byway-cc main.c check.c -o tool
  objcopy --remove-section .byway tool
  expect_equal "$(./tool ok)" yes
  expect_status 1 grep BYWAYREC tool
}

test_partial_link_then_plain_cc() {
  copy_project
  byway-cc -c main.c check.c
  byway-cc -r main.o check.o -o both.o
  cc both.o -o tool
  expect_tool ./tool
}

test_the_stack_stays_unexecutable() {
  copy_project
  byway-cc main.c check.c -o tool
  readelf -lW tool | grep GNU_STACK | grep -v RWE
}

test_sanitizers_and_coverage_do_not_carry_over() {
  copy_project
  printf '%s\n' '#if __has_feature(address_sanitizer)' 'void __asan_describe_address(void *);' \
    '__attribute__((used)) void describe(void) { __asan_describe_address(0); }' '#endif' >>main.c
  byway-cc -O2 -D_FORTIFY_SOURCE=2 -fsanitize=address,undefined --coverage -fstack-protector-all \
    main.c check.c -o tool
  expect_tool ./tool
  nm "$(jq -r '.variants[0]' stdout)" >symbols
  # The weak ones are byway's own, and watch for the end of the input in libraries that it links.
  expect_status 1 grep -E ' [^wW ] .*(san_|gcov|_chk)' symbols
}

test_flags_that_change_meaning_do() {
  cat >main.c <<'END'
#include <stdio.h>
enum small { ONE };
int main(int argc, char **argv) {
  int large = 2147483646 + argc;
  printf("%d %d %zu", large + 1 > large, (char)(argc - 2) > 0, sizeof(enum small));
}
END
  byway-cc -O2 -fwrapv -funsigned-char -fshort-enums main.c -o tool
  expect_functions ./tool main
  expect_output '0 1 1'
}

test_a_source_that_insists_on_optimisation() {
  printf '%s\n' '#ifndef __OPTIMIZE__' '#error' '#endif' 'int main(void) { return 0; }' >main.c
  byway-cc -O2 main.c -o tool
  expect_functions ./tool main
}

test_gcc_as_the_native_compiler() {
  copy_project
  export BYWAY_CC=gcc
  byway-cc -O2 -flto -fno-tree-pre -Wlogical-op -c check.c
  byway-cc -O2 -flto main.c check.o -o tool
  expect_tool ./tool
  byway-c++ --version | grep 'g++'
  BYWAY_CC=no-such-compiler expect_status 1 byway-cc -c check.c
  expect_text stderr BYWAY_CC
}

test_what_only_gcc_can_read_still_builds() {
  printf '%s\n' '#ifdef __clang__' '#error not for clang' '#endif' 'int answer = 42;' >answer.c
  BYWAY_CC=gcc expect_status 0 byway-cc -c answer.c
  expect_text stderr "'answer.c' has no record"
  [[ -s answer.o ]]
}

test_afl_as_the_native_compiler() {
  echo 'int puts(const char *); int main(void) { __AFL_INIT(); while (__AFL_LOOP(9)) puts("run"); }' >main.c
  BYWAY_CC=afl-clang-fast byway-cc main.c -o tool
  expect_text tool __afl_area_ptr
  expect_functions ./tool main
  expect_output run
}

run_tests
