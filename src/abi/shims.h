/* What the tool shares with the shims: a few functions that the linker's --wrap puts between the
 * program and libc or its fuzzer, in every build that byway makes (see program/shims). */
#pragma once

/* A string that a link may define: what the build is to take for its argv[0]. */
#define SHIM_NAME_SYMBOL "__byway_program_name"

/* Is set in the environment of a program that is confined. */
#define SHIM_CONFINED_VARIABLE "BYWAY_CONFINED"

/* clang-format off */

/* The functions that make a temporary file. */
#define SHIM_TEMPORARY_MAKERS(X) \
  X(mkstemp) X(mkstemp64) X(mkostemp) X(mkostemp64) X(mkstemps) X(mkstemps64) \
  X(mkostemps) X(mkostemps64) X(mkdtemp) X(tmpfile) X(tmpfile64)

/* The functions that can meet the end of standard input. */
#define SHIM_READERS(X) \
  X(getc) X(fgetc) X(getc_unlocked) X(fgetc_unlocked) X(__uflow) X(getchar) X(getchar_unlocked) \
  X(fgets) X(fgets_unlocked) X(__fgets_chk) X(getline) X(getdelim) X(__getdelim) \
  X(fread) X(fread_unlocked) X(__fread_chk) X(__fread_unlocked_chk) X(read) X(__read_chk) \
  X(scanf) X(fscanf) X(vfscanf) X(__isoc99_scanf) X(__isoc99_fscanf) X(__isoc99_vfscanf) \
  X(__isoc23_scanf) X(__isoc23_fscanf) X(__isoc23_vfscanf)

/* clang-format on */
