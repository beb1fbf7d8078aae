#!/bin/bash
# byway builds programs again from their records, as they really are, or says why it cannot.
# shellcheck source=../derive.sh
source "$(dirname "$0")/../derive.sh"

# write FILE LINE...: a C file that may call printf.
write() {
  mkdir -p "$(dirname "$1")"
  printf '%s\n' 'int printf(const char *, ...);' "${@:2}" >"$1"
}

test_a_deleted_source_tree() {
  mkdir tree
  (cd tree && copy_project && byway-cc main.c check.c -o ../tool)
  rm -r tree
  expect_tool ./tool
  jq -j '.sources["check.h"]' stdout | cmp - "$root/tests/programs/project/check.h"
  mkdir bin
  mv tool bin/renamed
  PATH=$PWD/bin:$PATH expect_tool renamed
}

test_a_source_file_and_its_changing_header() {
  write main.c '#include "word.h"' 'int main(void) { printf(WORD); }'
  for word in one two; do
    echo "#define WORD \"$word\"" >word.h
    expect_functions main.c main
    expect_output $word
  done
}

test_a_source_with_a_byte_order_mark_crlf_and_latin_1() {
  printf '\xef\xbb\xbf/* caf\xe9 */\r\nint main(int argc, char **argv) {\r\n  if (argc > 5)\r\n    return 1;\r\n}\r\n' >main.c
  expect_functions main.c main
  expect_json stdout '.functions[0].sites == ["3:7"]'
}

test_columns_are_those_of_the_source() {
  cat >main.c <<'END'
#define LONG_NAME_FOR_ONE 1
#define AT(i) (argv[0][(i) + 0 + 0 + 0 + 0 + 0 + 0 + 0 + 0])
int main(int argc, char **argv) {
  if (/* first */ argc ==   LONG_NAME_FOR_ONE && AT(0) == 'a' && AT(1) == 'b' && argc < 9)
    return 1;
}
END
  expect_functions main.c main
  expect_json stdout '.functions[0].sites == ["4:19", "4:50", "4:66", "4:82"]'
}

test_raw_strings_are_left_alone() {
  printf '%s\n' '#include <stdio.h>' 'int main() { int x = 0; printf(R"(a' 'x )"    ); return x; }' >main.cc
  expect_functions main.cc main
  expect_output $'a\nx '
}

test_same_named_files_and_statics() {
  for part in a b; do
    write $part/util.c "static void say(void) { printf(\"$part\"); }" "void $part(void) { say(); }"
    (cd $part && byway-cc -c util.c)
  done
  write main.c 'void a(void), b(void);' 'int main(void) { a(); b(); }'
  byway-cc main.c a/util.o b/util.o -o tool
  expect_functions ./tool main a b say say
  expect_output ab
  expect_json stdout '.sources[.functions[] | select(.name == "b").file] | contains("void b")'
  expect_json stdout '.sources[.functions[] | select(.name == "a").file] | contains("void a")'
}

test_weak_and_common_symbols_and_constructors() {
  write a.c 'int shared;' '__attribute__((weak)) int pick(void) { return 1; }' \
    '__attribute__((weak)) void absent(void);' \
    'int main(void) { printf("%d %d %d", pick(), shared, !absent); }'
  write b.c 'int shared;' 'int pick(void) { return 2; }' \
    '__attribute__((constructor)) static void start(void) { shared = 7; }'
  byway-cc -fcommon a.c b.c -o tool
  expect_functions ./tool main pick start
  expect_output '2 7 1'
}

test_constructors_and_destructors_run_in_order() {
  write main.c '#define SAY(when, name) __attribute__((when)) void name(void) { printf(#name); }' \
    'SAY(constructor, c) SAY(constructor, d) SAY(constructor(900), b) SAY(constructor(101), a)' \
    'SAY(destructor(101), z) SAY(destructor, y)' 'int main(void) { printf("-"); }'
  expect_functions main.c main a b c d y z
  expect_output abcd-yz
}

test_inline_functions_that_link_only_when_optimised() {
  write main.c 'inline __attribute__((const)) int twice(int x) { return 2 * x; }' \
    '__attribute__((noinline)) int apart(int x) { return printf("%d", twice(x)); }' \
    'int within(int x) { return apart(x) < 0; }' 'int main(int argc, char **argv) { return within(argc); }'
  byway-cc -O2 main.c -o tool
  expect_functions ./tool main twice apart within
  expect_output 2
  expect_equal "$(nm "$(jq -r '.variants[1]' stdout)" | grep -oE 'apart|within|twice')" apart
}

test_archive_members_that_only_unoptimised_code_calls() {
  write main.c 'int slow(void);' '#ifdef __OPTIMIZE__' '#define slow() 42' '#endif' \
    'int main(void) { printf("%d", slow()); }'
  write slow.c 'int slower(void);' 'int slow(void) { return slower(); }'
  write slower.c 'int slower(void) { return 42; }'
  write unused.c '__attribute__((constructor)) void unused(void) { printf("!"); }'
  byway-cc -O2 -c main.c slow.c slower.c unused.c
  ar rc libslow.a slower.o unused.o slow.o
  byway-cc main.o -L. -lslow -o tool
  expect_functions ./tool main slow slower
  expect_json stdout '.sources | has("slower.c")'
  expect_output 42
  rm libslow.a
  expect_refusal ./tool "libslow.a', which is gone"
}

test_dead_code_goes_unless_it_is_asked_for() {
  write main.c 'static int inner(void) { return 1; }' 'int unused(void) { return inner(); }' \
    'int main(void) { return 0; }'
  expect_functions main.c main
  expect_status 0 derive main.c inner
  expect_json stdout '[.functions[].name] | sort == ["inner", "main"]'
}

test_wrapped_symbols() {
  copy_project
  write wrap.c 'int __real_check(const char *);' \
    'int __wrap_check(const char *word) { return !__real_check(word); }'
  byway-cc main.c check.c wrap.c -Wl,--wrap,check -o tool
  expect_functions ./tool main check is_blank __wrap_check
  expect_output no ok
}

test_shared_libraries_keep_their_hidden_names() {
  for part in a b; do
    write $part.c "void say(void) { printf(\"$part\"); }" \
      "__attribute__((visibility(\"default\"))) void $part(void) { say(); }"
    byway-cc -shared -fPIC -fvisibility=hidden $part.c -o lib$part.so
  done
  write main.c 'void a(void), b(void);' 'int main(void) { a(); b(); }'
  byway-cc main.c -L. -la -lb -o tool
  expect_functions ./tool main a b say say
  mkdir moved
  mv liba.so libb.so moved
  expect_output ab
  expect_refusal ./tool "cannot find 'liba.so'"
  LD_LIBRARY_PATH=moved expect_functions ./tool main a b say say
}

test_code_without_records_is_linked_and_reported() {
  write plain.c 'int back(void);' 'int plain(void) { return back() + 1; }'
  write main.c 'int plain(void);' 'int back(void) { return 41; }' \
    'int main(void) { printf("%d", plain()); }'
  cc -fPIC -c plain.c
  byway-cc -c main.c
  cc -shared plain.o -o libplain.so
  ar rc mixed.a main.o plain.o
  byway-cc main.o plain.o -o object
  byway-cc mixed.a -o archive
  byway-cc main.o -L. -lplain -o shared
  cc main.o plain.o -o foreign
  rm plain.o
  for program in object archive shared; do
    expect_functions ./$program main back
    expect_text stderr 'out of sight: 1 function of'
    expect_output 42
  done
  expect_refusal ./foreign 'cannot find: plain'
  rm mixed.a
  expect_refusal ./archive "mixed.a', which is gone"
}

test_a_changed_archive_is_linked_again() {
  write main.c 'int plain(void);' 'int main(void) { printf("%d", plain()); }'
  for value in 1 2; do
    echo "int plain(void) { return $value; }" >plain.c
    cc -c plain.c && ar rc libplain.a plain.o
    byway-cc main.c -L . -l plain -o tool
    expect_functions ./tool main
    expect_output $value
  done
}

test_a_harness_with_a_driver_that_has_no_record() {
  write harness.c 'int LLVMFuzzerInitialize(int *argc, char ***argv) { return 0; }' \
    'int LLVMFuzzerTestOneInput(const char *data, long size) { return 0; }'
  write driver.c 'int main(void) { return 0; }'
  cc -c driver.c
  byway-cc harness.c driver.o -o fuzzer
  expect_functions ./fuzzer LLVMFuzzerInitialize LLVMFuzzerTestOneInput
  expect_json stdout .harness
}

test_what_is_no_program() {
  copy_project
  cc main.c check.c -o plain
  byway-cc -c check.c
  cc main.c check.o -o headless
  printf '#!/bin/sh\n' >script
  echo 'int main(void) { return missing; }' >bad.c
  expect_refusal ./absent 'No such file'
  expect_refusal absent 'here or in PATH'
  expect_refusal absent.c 'No such file'
  expect_refusal "$PWD" 'Is a directory'
  expect_refusal ./plain 'has no records'
  expect_refusal ./headless 'neither main nor'
  expect_refusal ./script 'is a script'
  expect_refusal check.o 'is an object file'
  expect_refusal meson.build 'neither an executable'
  expect_refusal bad.c "bad.c:1:25: error: use of undeclared identifier 'missing'"
  expect_refusal main.c 'cannot find: check'
}

# overwrite FILE OFFSET: changes the byte that far into the file's first record.
overwrite() {
  local start
  start=$(grep -abo -m 1 BYWAYREC "$1" | head -n 1 | cut -d : -f 1)
  printf '\x7f' | dd of="$1" bs=1 seek=$((start + $2)) conv=notrunc status=none
}

test_damaged_and_newer_records() {
  copy_project
  byway-cc main.c check.c -o damaged
  cp damaged newer
  head -c 3000 damaged >short
  overwrite damaged 32
  overwrite newer 8
  expect_refusal ./damaged 'damaged record'
  expect_refusal ./newer 'newer byway-cc'
  expect_refusal ./short 'cut short'
}

run_tests
