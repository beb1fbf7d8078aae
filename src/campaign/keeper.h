/* Runs a fuzzer under a keeper (see keeper/main.c), which pauses it on request and ends all that it
 * started when the campaign is gone, however that went. A zeroed Keeper has no process. */
#pragma once

#include "base/error.h"

#include <sys/types.h>

enum { KEEPER_PAUSE = 'p', KEEPER_RESUME = 'r' };

/* From asking a fuzzer to end to killing it. */
#define KEEPER_GRACE_SECONDS 1.0

/* The variable that names the fuzzer's scratch directory. */
#define KEEPER_SCRATCH "BYWAY_SCRATCH"

/* The variable that holds the descriptor of the rules that confine it, if any do. */
#define KEEPER_RULES "BYWAY_RULES"

typedef struct {
  pid_t process;
  int orders;
} Keeper;

typedef struct {
  const Strings *command;
  const Strings *environment; /* as in a Command */
  const char *folder;         /* that the fuzzer writes to; from the root */
  const char *log;            /* for all that it prints */
  /* The fuzzer's variable for where it puts temporary files; may be NULL. If the user has set it,
   * the scratch directory is made there and takes its place, so that no two fuzzers share one. */
  const char *scratch_variable;
  /* Unless this is NULL, the fuzzer is confined together with the program. They may write in its
   * two folders and in these. */
  const Strings *writable;
} KeeperOptions;

/* The fuzzer runs in a new scratch directory, which is also its TMPDIR. */
bool keeper_start(Keeper *keeper, KeeperOptions options, Error *error);

void keeper_order(const Keeper *keeper, char order);

/* Whether the fuzzer has ended by itself. keeper_wait then returns at once. */
bool keeper_has_ended(const Keeper *keeper);

/* Has the fuzzer end, without waiting. */
void keeper_dismiss(const Keeper *keeper);

/* Returns the fuzzer's status, as process_wait does, and zeroes the Keeper. */
int keeper_wait(Keeper *keeper);

/* Waits a while for the keepers of an earlier campaign in `folder` to end. */
void keeper_await_earlier(const char *folder);
