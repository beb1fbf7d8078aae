#!/bin/bash -eu
# In the style of an OSS-Fuzz project.
$CC $CFLAGS -c check.c
ar rcs libcheck.a check.o
$CXX $CXXFLAGS -std=c++17 harness.cc -o "$OUT/fuzzer" $LIB_FUZZING_ENGINE libcheck.a
