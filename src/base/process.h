/* Child processes. They get an argument vector, never a shell string, and die with their parent. */
#pragma once

#include "base/error.h"

#include <sys/types.h>

typedef struct {
  const Strings *arguments;   /* the first is looked up in PATH */
  const char *executable;     /* what to run in its place; may be NULL */
  const char *directory;      /* where it runs; NULL for here */
  const Strings *environment; /* NAME=VALUE to add, NAME to remove; may be NULL */
  const char *input;          /* a file for standard input; NULL to inherit it */
  const char *output;         /* a file for standard output; NULL to inherit it */
  const char *errors;         /* likewise for standard error; may be the same as `output` */
  int confinement;            /* rules from confine_make_rules; 0 for none */
  /* Called in the child just before exec, where only async-signal-safe calls are allowed. */
  void (*prepare)(void *context);
  void *context;
} Command;

/* Starts a child and returns its id, or -1. It is killed when the calling thread ends. */
pid_t process_start(const Command *command, Error *error);

/* Waits for a child. The result is its exit status, or 128 plus the signal that ended it. */
int process_wait(pid_t child);

/* Runs a child to its end. The result is as process_wait's, or -1 if it did not start. */
int process_run(const Command *command, Error *error);

/* Where PATH has the program `name`, or NULL. The caller frees it. */
char *process_find(const char *name);

/* How many processors this process may use. */
unsigned process_count_cores(void);

/* Calls `task` for each index below `count`, on up to `jobs` threads. After a failure no more tasks
 * start, and `error` is that of the first to fail. */
typedef bool Task(void *context, size_t index, Error *error);
bool process_in_parallel(size_t count, unsigned jobs, Task *task, void *context, Error *error);
