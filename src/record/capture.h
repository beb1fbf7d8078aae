/* Makes the record of a source file, by running byway's own clang as a preprocessor. */
#pragma once

#include "record/arguments.h"

#define BYWAY_CLANG BYWAY_LLVM_BIN "/clang"
#define BYWAY_CLANG_CXX BYWAY_LLVM_BIN "/clang++"

/* `input` is a file that holds standard input, or NULL. Call record_free whatever the result. */
bool capture_source(const Arguments *arguments, const Source *source, const char *input,
                    Record *record, Error *error);

/* The same in two steps, for a caller that runs the preprocessor itself. The command serves only
 * in a plain environment. The record takes over `text`, the command's output. */
Strings capture_command(const Arguments *arguments, const Source *source);
bool capture_environment_is_plain(void);
Record capture_preprocessed(const Arguments *arguments, const Source *source, Bytes *text);

/* Runs one of byway's tools. On failure the error holds what it printed, and no more. */
bool capture_run(const Strings *command, const char *directory, const char *input, Bytes *output,
                 Error *error);
