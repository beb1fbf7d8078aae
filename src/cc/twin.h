/* Preprocessing for a record without starting clang a second time.
 *
 * Loading clang takes longer than preprocessing a usual source file, and is a third of what it
 * takes to compile one. So the native clang is started with preload/twin.c, which forks just before
 * main and preprocesses in the copy. Whenever that yields no text, the wrapper runs clang again. */
#pragma once

#include "base/memory_file.h"
#include "record/arguments.h"

/* A zeroed one is closed. */
typedef struct {
  MemoryFile job;      /* the copy's arguments, each followed by a NUL */
  MemoryFile text;     /* its output, followed by a NUL if it succeeded */
  Strings environment; /* to start clang with */
} Twin;

/* Prepares to preprocess the one source of `arguments`, unless something speaks against it. */
bool twin_open(Twin *twin, const Arguments *arguments);

/* After clang has ended: replaces `text` by what the copy wrote, if that is whole. */
bool twin_read(const Twin *twin, Bytes *text);

void twin_close(Twin *twin);
