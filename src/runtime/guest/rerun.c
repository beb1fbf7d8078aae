/* Runs a `main` many times in one process, which is some twenty times as fast as a fork for each.
 *
 * After a run the executable's variables, its arguments, streams and descriptors are put back. What
 * it allocated is left to leak, until the server replaces the process. State inside shared
 * libraries stays, so the tool compares these runs with fresh ones, and forks if they differ.
 * Once there is a snapshot (see snapshot.h), that takes over the putting back. */
#include "runtime/guest/guest.h"

#include <fcntl.h>
#include <malloc.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdio_ext.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/single_threaded.h>
#include <unistd.h>

enum {
  VARIABLES_LIMIT = 4 << 20, /* copying more than this costs as much as a fork */
  STRETCH_LIMIT = 8,
  LEAK_LIMIT = 64 << 20,
};

extern char __data_start[], _end[];

typedef struct {
  char *start, *end;
} Stretch;

static Stretch stretches[STRETCH_LIMIT];
static int stretch_count;
static char *saved;
static int first_free_descriptor;
static FILE *marker; /* streams that were opened after it are the run's */
static FILE *standard[3];
static pid_t owner;
static jmp_buf back;
static int exit_status;

static void leave_out(char *start, char *end) {
  for (int i = 0, count = stretch_count; i < count; i++) {
    Stretch *stretch = &stretches[i];
    if (start < stretch->start || end > stretch->end || start == end)
      continue;
    stretches[stretch_count++] = (Stretch){end, stretch->end};
    stretch->end = start;
  }
}

/* To their copy or from it. Returns its size. */
static size_t copy_variables(bool restore) {
  size_t size = 0;
  for (const Stretch *stretch = stretches; stretch < stretches + stretch_count; stretch++) {
    size_t length = (size_t)(stretch->end - stretch->start);
    if (saved)
      memcpy(restore ? stretch->start : saved + size, restore ? saved + size : stretch->start,
             length);
    size += length;
  }
  return size;
}

static FILE *open_marker(void) {
  return fopencookie(NULL, "r", (cookie_io_functions_t){0});
}

bool __byway_rerun_start(char *observed, size_t observed_size) {
  stretches[stretch_count++] = (Stretch){__data_start, _end};
  leave_out(observed, observed + observed_size);
  leave_out(__start_byway_own_zeros, __stop_byway_own_zeros);
  leave_out(__start_byway_own_data, __stop_byway_own_data);
  size_t size = copy_variables(false);
  if (!size || size > VARIABLES_LIMIT)
    return false;
  /* Shared, which keeps it out of the image that image.c may take. */
  saved = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (saved == MAP_FAILED || !(marker = open_marker()))
    return false;
  copy_variables(false);
  standard[STDIN_FILENO] = stdin;
  standard[STDOUT_FILENO] = stdout;
  standard[STDERR_FILENO] = stderr;
  first_free_descriptor = dup(STDOUT_FILENO);
  return first_free_descriptor >= 0 && dup2(first_free_descriptor, DESCRIPTOR_NULL) >= 0 &&
         close(first_free_descriptor) == 0;
}

/* glibc keeps its streams on a list, the newest first. */
static void close_streams(void) {
  FILE *newest = open_marker();
  for (FILE *stream = newest, *next; stream && stream != marker; stream = next) {
    next = stream->_chain;
    if (stream != standard[0] && stream != standard[1] && stream != standard[2]) {
      __fpurge(stream);
      fclose(stream);
    }
  }
}

static bool reset_standard_stream(int descriptor) {
  FILE *stream = standard[descriptor];
  if (fileno(stream) != descriptor) {
    close(descriptor);
    if (!freopen("/dev/null", descriptor == STDIN_FILENO ? "r" : "w", stream) ||
        fileno(stream) != descriptor)
      return false;
  }
  __fpurge(stream);
  fflush(stream); /* forgets its place in the file */
  clearerr(stream);
  return dup2(DESCRIPTOR_NULL, descriptor) >= 0;
}

static bool has_leaked_much(void) {
  enum { RUNS_PER_LOOK = 16 };
  static unsigned runs;
  static size_t at_first;
  if (runs++ % RUNS_PER_LOOK)
    return false;
  struct mallinfo2 heap = mallinfo2();
  at_first = at_first ?: heap.arena + heap.hblkhd;
  return heap.arena + heap.hblkhd > at_first + LEAK_LIMIT;
}

/* A snapshot puts back all that is in memory, streams included. */
static bool reset_around_snapshot(void) {
  __byway_scratch_return();
  for (int descriptor = STDIN_FILENO; descriptor <= STDERR_FILENO; descriptor++)
    if (dup2(DESCRIPTOR_NULL, descriptor) < 0)
      return false;
  return true;
}

bool __byway_rerun_reset(void) {
  if (__byway_snapshot_is_taken())
    return reset_around_snapshot();
  close_streams();
  close_range((unsigned)first_free_descriptor, DESCRIPTOR_FIRST_OWN - 1, 0);
  copy_variables(true);
  __byway_scratch_return();
  return reset_standard_stream(STDIN_FILENO) && reset_standard_stream(STDOUT_FILENO) &&
         reset_standard_stream(STDERR_FILENO) && !has_leaked_much();
}

/* The program's own exit handlers have run by now, as they were registered later. */
static void come_back(int status, void *unused) {
  (void)unused;
  exit_status = status;
  if (__libc_single_threaded && getpid() == owner)
    _longjmp(back, 1);
}

int __byway_rerun(const uint8_t *input, size_t size) {
  owner = owner ?: getpid();
  if (!_setjmp(back)) {
    on_exit(come_back, NULL);
    __byway_deliver(input, size);
  }
  return exit_status;
}
