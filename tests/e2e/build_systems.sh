#!/bin/bash
# One small project, built with CC=byway-cc by each of the usual tools.
# shellcheck source=../derive.sh
source "$(dirname "$0")/../derive.sh"
export CC=byway-cc CXX=byway-c++
unset MAKEFLAGS

test_make() {
  copy_project
  make -f Makefile.plain
  expect_tool ./tool
}

test_autoconf_and_libtool() {
  copy_project
  autoreconf -i
  ./configure --disable-static
  make
  expect_equal "$(head -c 2 tool)" '#!'
  expect_tool ./tool
}

test_cmake_with_a_precompiled_header() {
  copy_project
  cmake -B out -G Ninja -DCMAKE_BUILD_TYPE=Release
  ninja -C out
  ninja -C out | grep 'no work to do'
  expect_tool out/tool
}

test_meson_and_its_thin_archives() {
  copy_project
  meson setup out
  ninja -C out
  expect_equal "$(head -c 7 out/libcheck.a)" '!<thin>'
  expect_tool out/tool
  expect_status 1 grep 'out of sight' stderr
}

test_ccache_before_and_behind() {
  copy_project
  export CCACHE_DIR=$PWD/ccache
  for _ in miss hit; do
    rm -f main.o check.o
    ccache byway-cc -c main.c
    BYWAY_CC="ccache $clang" byway-cc -c check.c
  done
  expect_equal "$(ccache --print-stats | awk '/^(direct|preprocessed)_cache_hit/ { n += $2 } END { print n }')" 2
  byway-cc main.o check.o -o tool
  expect_tool ./tool
}

test_an_oss_fuzz_script() {
  copy_project
  local flags='-O1 -gline-tables-only -fsanitize=address,fuzzer-no-link'
  CFLAGS=$flags CXXFLAGS="$flags -stdlib=libc++" LIB_FUZZING_ENGINE=-fsanitize=fuzzer \
    OUT=$PWD bash -eu build.sh
  ./fuzzer -runs=10
  expect_status 0 derive ./fuzzer
  expect_json stdout '.harness and any(.functions[]; .name == "check") and .sources["harness.cc"]'
}

run_tests
