#!/bin/bash
# Hash tables, decoded data, copied input, counts, and odd types: each program exits with 42 on an
# input that is hard to come by. They are linked into one, so that the variants are built only once.
# shellcheck source=../lib.sh
source "$(dirname "$0")/../lib.sh"

# build_all COMPILER LANGUAGE FILE...: makes ./all, whose second argument is the number of the program
# to run. It has no branch of its own for the search to spend time on.
build_all() {
  local compiler=$1 main=all.$2 source name names=()
  shift 2
  echo '#include <stdlib.h>' >"$main"
  for source; do
    name=$(basename "${source%.*}" | tr - _)_main
    "$compiler" -w -c "-Dmain=$name" "$source" -o "$name.o"
    echo "int $name(int, char **);" >>"$main"
    names+=("$name,")
  done
  cat >>"$main" <<END
int missed(void) { return 0; }
int solved(void) { return 42; }
int (*mains[])(int, char **) = {${names[*]}}, (*ends[])(void) = {missed, solved};
int main(int argc, char **argv) { return ends[mains[atoi(argv[2])](2, argv) == 42](); }
END
  "$compiler" -w "$main" ./*.o -lz -lm -o all
}

solve_all() {
  local source number=0 seed unsolved=()
  for source; do
    byway seeds --runs 100000 --target solved -o "out$number" --json -- ./all @@ "$number" >record 2>log ||
      true
    seed=$(jq -r '.targets[0].seed // empty' record)
    if [[ $seed ]]; then
      expect_status 42 ./all "out$number/seeds/$seed" "$number"
    else
      unsolved+=("${source##*/}")
    fi
    number=$((number + 1))
  done
  ((${#unsolved[@]} == 0)) || fail "not solved: ${unsolved[*]}"
}

test_each_kind_in_c() {
  local sources=("$root"/tests/{cases/depth,programs/kinds}/*.c)
  BYWAY_CC=clang-19 build_all byway-cc c "${sources[@]}"
  solve_all "${sources[@]}"
}

test_each_kind_in_cxx() {
  local sources=("$root"/tests/{cases/depth,programs/kinds}/*.cc)
  build_all byway-c++ cc "${sources[@]}"
  solve_all "${sources[@]}"
}

test_input_is_followed_or_said_to_be_lost() {
  local way
  cc -shared -fPIC "$root/tests/cases/wrong/unseen-library.c" -o libunseen.so
  byway-cc -w "$root/tests/cases/wrong/unseen.c" "$PWD/libunseen.so" -lz -o unseen
  for way in {0..7}; do
    expect_status 0 byway seeds --runs 200 --disable operand -o "out$way" -- ./unseen "$way" @@
    expect_json "out$way/run.json" '.unmodelled == []'
    grep -aq dcba "out$way"/seeds/* || fail "the input was not followed in way $way"
  done
  expect_status 0 byway seeds --runs 200 -o out8 -- ./unseen 8 @@
  expect_text stdout 'no model: parse_input'
}

test_a_library_that_reads_the_file_is_named() {
  cat >library.c <<'END'
#include <stdio.h>
#include <unistd.h>
int first;
void by_path(const char *path) { FILE *file = fopen(path, "r"); first = getc(file); fclose(file); }
void by_stream(FILE *file) { first = getc(file); }
void by_descriptor(int descriptor) { read(descriptor, &first, 1); }
void free_put(const char **text) { first = **text; }
END
  cat >user.c <<'END'
#include <stdio.h>
void by_path(const char *), by_stream(FILE *), by_descriptor(int), free_put(const char **);
int main(int argc, char **argv) {
  char text[8] = "";
  FILE *file = fopen(argv[2], "r");
  switch (argv[1][3]) {
  case 'p': by_path(argv[2]); break;
  case 's': by_stream(file); break;
  case 'd': by_descriptor(fileno(file)); break;
  default: fread(text, 1, 7, file), free_put(&(const char *){text});
  }
}
END
  cc -w -c library.c
  byway-cc -w user.c library.o -o user
  local name
  for name in by_path by_stream by_descriptor free_put; do
    expect_status 0 byway seeds --runs 200 -o "$name" -- ./user "$name" @@
    expect_json "$name/run.json" ".unmodelled == [\"$name\"]"
  done
}

test_recv_on_standard_input_is_explained() {
  expect_status 1 byway seeds --runs 400 -- "$root/tests/cases/wrong/recv-stdin.c"
  expect_text stderr "asks for its input with recv"
}

run_tests
