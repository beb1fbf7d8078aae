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
  bool has_options; /* @options is among the arguments, and inputs are packed */
  Limits limits;
  Denials *denials; /* NULL unless it is confined */
} Launch;

/* Whether PROGRAM's arguments hold @options. */
bool launch_wants_options(const Strings *command);

/* `command` is PROGRAM and its arguments as the user gave them. Those that name a file by a
 * relative path are made absolute, as the program runs elsewhere. */
bool launch_init(Launch *launch, const Program *program, const Strings *command, Limits limits,
                 Error *error);
void launch_free(Launch *launch);

/* Whether some of the arguments are input. */
static inline bool launch_varies_arguments(const Launch *launch) {
  return launch->delivery == DELIVERY_ARGUMENT || launch->has_options;
}

/* Adds an argument for a program that runs elsewhere, with a relative path in it made absolute. */
void launch_add_argument(Strings *arguments, const char *argument);

/* Reads an input. Under @options, it is packed with those of the command that it belongs to. */
bool launch_read_input(const Launch *launch, const char *path, Bytes *input, Error *error);

/* A copy with the options of `input` in the place of @options. Free its `arguments` alone. */
Launch launch_with_options(const Launch *launch, const Bytes *input);

/* The arguments, with `input_path` in place of each @@. */
Strings launch_arguments(const Launch *launch, const char *input_path);

/* The shell command that runs the program, or `executable` if that is not NULL, on a file. */
char *launch_command(const Launch *launch, const char *executable, const char *input_path);
