/* Makes the record of a source file, by running byway's own clang as a preprocessor. */
#pragma once

#include "record/arguments.h"

#define BYWAY_CLANG BYWAY_LLVM_BIN "/clang"
#define BYWAY_CLANG_CXX BYWAY_LLVM_BIN "/clang++"

/* `input` is a file that holds standard input, or NULL. Call record_free whatever the result. */
bool capture_source(const Arguments *arguments, const Source *source, const char *input,
                    Record *record, Error *error);

/* Runs one of byway's tools. On failure the error holds what it printed, and no more. */
bool capture_run(const Strings *command, const char *directory, const char *input, Bytes *output,
                 Error *error);
