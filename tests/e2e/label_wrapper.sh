#!/bin/bash
# BYWAY_LABELS: byway-cc labels what the native compiler builds.
source "$(dirname "$0")/../lib.sh"
temperature=$root/tests/cases/labels/temperature.c
export BYWAY_LABELS=mcc,wm AFL_QUIET=1

tells_hot_from_cold() {
  printf '\144' | afl-showmap -q -o hot.map -- "$1"
  printf '\234' | afl-showmap -q -o cold.map -- "$1"
  ! cmp -s hot.map cold.map
}

test_labels_reach_the_fuzzer() {
  cp "$temperature" a.c
  export BYWAY_CC=afl-clang-fast
  byway-cc -O2 a.c -o direct
  tells_hot_from_cold ./direct
  byway-cc -O2 -c a.c
  byway-cc a.o -o linked
  tells_hot_from_cold ./linked
  BYWAY_CC=afl-gcc byway-cc -O2 -g3 -x c a.c -o by-gcc
  tells_hot_from_cold ./by-gcc
  BYWAY_LABEL_OPTIONS='--only-function other' byway-cc -O2 a.c -o chosen
  ! tells_hot_from_cold ./chosen || fail "the choice was ignored"

  byway build --for afl -o from-records linked
  ! tells_hot_from_cold ./from-records || fail "the record has labels"
}

test_the_build_is_otherwise_the_same() {
  echo 'static int forced(int n) { return n + 1; }' >forced.h
  cat >'a b.c' <<'END'
#include <stdio.h>
int main(int argc, char **argv) {
  int unused;
  printf("%s %d %d\n", __FILE__, size, forced(argc) > 1 && argv[0]);
}
END
  echo 'int size = 3;' >size.h
  echo '-include size.h -include forced.h' >flags
  for compiler in '' gcc; do
    arguments=(@flags -Wall -g -MD -MP -c 'a b.c' -o a.o)
    BYWAY_CC=$compiler BYWAY_LABELS='' byway-cc "${arguments[@]}" 2>expected
    mv a.d expected.d && mv a.o plain.o
    BYWAY_CC=$compiler byway-cc "${arguments[@]}" 2>actual
    expect_text actual unused
    diff expected actual
    diff expected.d a.d
    ! cmp -s a.o plain.o || fail "nothing was labelled"
    ! grep -aq byway- <(readelf -p .debug_str -p .debug_line_str a.o) || fail "a scratch path is left"
    byway-cc a.o -o program
    expect_equal "$(./program)" 'a b.c 3 1'
  done
}

test_macros_expand_once() {
  echo 'int (f)(int); int g(int n) { return n > 0 ? ONCE : 0; }' >a.c
  echo 'int f(int n) { return n; } int g(int); int main(void) { return g(1); }' >b.c
  byway-cc -c '-DONCE=f(2)' '-Df(x)=f(x + 1)' a.c
  byway-cc a.o b.c -flto -o program
  expect_status 3 ./program
}

test_goes_on_without_labels() {
  echo 'int main(int argc, char **argv) { return argc > 1 && argv[1]; }' >a.c
  printf '#!/bin/bash\ncase "$*" in *-fdebug-prefix-map*) rm a.o; echo refused >&2; exit 1;; esac\nexec gcc "$@"\n' >picky
  chmod +x picky
  BYWAY_CC=./picky expect_status 0 byway-cc -c a.c -o a.o
  expect_text stderr "'a.c' is built without labels"
  expect_text stderr refused
  byway-cc a.o -o program
  ./program
}

test_rejections() {
  cp "$temperature" a.c
  BYWAY_LABELS=mcc,typo expect_status 1 byway-cc -c a.c -o a.o
  expect_text stderr "in BYWAY_LABELS, 'typo' is no criterion"
  [[ ! -e a.o ]]
  BYWAY_LABEL_OPTIONS=--typo expect_status 1 byway-cc -c a.c -o a.o
  expect_text stderr BYWAY_LABEL_OPTIONS
  echo 'int f(void) { return undeclared; }' >wrong.c
  expect_status 1 byway-cc -c wrong.c
  expect_equal "$(grep -c 'error:' stderr)" 1
}

run_tests
