/* How a program is run: its arguments, how it gets its input, and its limits. */
#pragma once

#include "abi/channel.h"
#include "program/program.h"
#include "run/denials.h"

typedef struct {
  uint64_t timeout_ms;
  uint64_t memory_mb;    /* 0 for no limit */
  uint64_t max_size;     /* of an input, in bytes */
  const char *extension; /* of the input's file; may be NULL */
  bool is_confined;      /* see base/confine.h */
  Strings writable;      /* besides the scratch directory; the command line owns them */
} Limits;

typedef struct {
  Strings arguments; /* the program's name first; placeholders are still in place */
  Delivery delivery;
  Limits limits;
  Denials *denials; /* NULL unless it is confined */
} Launch;

/* `command` is PROGRAM and its arguments as the user gave them. Those that name a file by a
 * relative path are made absolute, as the program runs elsewhere. */
bool launch_init(Launch *launch, const Program *program, const Strings *command, Limits limits,
                 Error *error);
void launch_free(Launch *launch);

/* Adds an argument for a program that runs elsewhere, with a relative path in it made absolute. */
void launch_add_argument(Strings *arguments, const char *argument);

/* The arguments, with `input_path` in place of each @@. */
Strings launch_arguments(const Launch *launch, const char *input_path);

/* The shell command that runs the program, or `executable` if that is not NULL, on a file. */
char *launch_command(const Launch *launch, const char *executable, const char *input_path);
