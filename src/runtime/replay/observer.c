/* The observer of the build with sanitizers. It observes nothing itself: it has the sanitizers
 * write their reports to the tool's log, after a mark for each job.
 *
 * This build comes from the program's text, where `main` keeps its name, so it is linked with
 * --wrap=main. Started without the tool it is an ordinary program, for users to repeat a crash. */
#include "abi/replay.h"
#include "runtime/guest/guest.h"

#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int __byway_serve(int argc, char **argv); /* the guest's `main` */
int __real_main(int argc, char **argv, char **environment) __attribute__((weak));
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) __attribute__((weak));
int LLVMFuzzerInitialize(int *argc, char ***argv) __attribute__((weak));
void __sanitizer_set_report_fd(void *descriptor);
size_t __sanitizer_get_current_allocated_bytes(void) __attribute__((weak));
int __lsan_do_recoverable_leak_check(void);

static bool seeks_leaks;
static pid_t runner;       /* the process in which the job began */
static size_t held_before; /* bytes of the heap, then */

/* Every fatal signal gets a report, whatever handlers are installed later. A program's own
 * definitions of these come first in the link, and hold. */
#define OPTIONS                                                                                    \
  "handle_segv=2:handle_sigbus=2:handle_sigfpe=2:handle_sigill=2:handle_sigtrap=2:handle_abort=2:" \
  "detect_leaks=0:allocator_may_return_null=1:print_summary=1:"                                    \
  "external_symbolizer_path=" BYWAY_LLVM_BIN "/llvm-symbolizer"

const char *__asan_default_options(void) {
  return OPTIONS ":print_legend=0:detect_odr_violation=0:quarantine_size_mb=32";
}

const char *__ubsan_default_options(void) {
  return OPTIONS ":print_stacktrace=1:report_error_type=1";
}

const char *__msan_default_options(void) {
  return OPTIONS;
}

/* A harness's own mutator may call this, which is libFuzzer's. Nothing mutates here. */
__attribute__((weak)) size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t limit) {
  (void)data, (void)limit;
  return size;
}

/* The sanitizers' choice of a descriptor holds for one process. */
static void report_to_log(void) {
  __sanitizer_set_report_fd((void *)DESCRIPTOR_SEEN);
}

size_t __byway_observer_start(void) {
  pthread_atfork(NULL, NULL, report_to_log);
  return 0;
}

void __byway_observer_begin(Job *job, const uint8_t *input) {
  (void)input;
  dprintf(DESCRIPTOR_SEEN, REPLAY_MARK "%td\n", job - __byway_channel->jobs);
  runner = getpid();
  if (seeks_leaks)
    held_before = __sanitizer_get_current_allocated_bytes();
}

void __byway_observer_delivered(const void *copy, size_t size) {
  (void)copy, (void)size;
}

void __byway_observer_message(void) {
}

/* A `main` is checked for leaks as it exits. A harness is checked here, if it holds more memory
 * than it did: the check takes as long as many runs. */
void __byway_observer_end(Job *job) {
  (void)job;
  if (seeks_leaks && runner == getpid() && __sanitizer_get_current_allocated_bytes() > held_before)
    __lsan_do_recoverable_leak_check();
}

bool __byway_observer_is_worn(void) {
  return false;
}

static void run_file(const char *path) {
  FILE *stream = fopen(path, "rb");
  long size = stream && fseek(stream, 0, SEEK_END) == 0 ? ftell(stream) : -1;
  uint8_t *input = size >= 0 ? malloc((size_t)size) : NULL;
  if (!input || fseek(stream, 0, SEEK_SET) != 0 ||
      fread(input, 1, (size_t)size, stream) != (size_t)size)
    __byway_give_up(path);
  fclose(stream);
  LLVMFuzzerTestOneInput(input, (size_t)size);
  free(input);
}

static int run_harness(int argc, char **argv) {
  if (LLVMFuzzerInitialize)
    LLVMFuzzerInitialize(&argc, &argv);
  for (int i = 1; i < argc; i++)
    if (*argv[i] != '-')
      run_file(argv[i]);
  return 0;
}

int __wrap_main(int argc, char **argv, char **environment) {
  const char *mode = getenv(REPLAY_VARIABLE);
  if (mode) {
    seeks_leaks = strcmp(mode, REPLAY_WITH_LEAKS) == 0 && __sanitizer_get_current_allocated_bytes;
    unsetenv(REPLAY_VARIABLE); /* the program may call its main, or start itself */
    return __byway_serve(argc, argv);
  }
  return __real_main ? __real_main(argc, argv, environment) : run_harness(argc, argv);
}
