/* The part of the runtime that every variant has: it takes jobs from the tool and runs the program
 * on them. Whatever is not static is prefixed, as it shares a name space with the program. */
#pragma once

#include "abi/channel.h"

#include <signal.h>
#include <stddef.h>
#include <sys/stat.h>
#include <sys/types.h>
#include <time.h>

extern Channel *__byway_channel;
extern Setup __byway_setup;
extern bool __byway_is_early; /* the server comes before the set-up; see EARLY_SERVER_VARIABLE */

/* The call sites that led to the function being entered; see instrument/context.h. */
extern _Thread_local uint64_t __byway_context;

/* The runtime's own descriptors, below those in abi/channel.h. */
enum {
  DESCRIPTOR_FIRST_OWN = 193,
  DESCRIPTOR_EXTENT = DESCRIPTOR_FIRST_OWN,
  DESCRIPTOR_NULL,
  DESCRIPTOR_INPUT,
  DESCRIPTOR_SCRATCH
};

enum { GUEST_MMAP_THRESHOLD = 1 << 20 }; /* malloc takes smaller blocks from its heap */

/* What a variant adds: an observer of runs. */

/* Once, in the server. Returns how much memory of its own the limit should not count. */
size_t __byway_observer_start(void);
/* In the process that runs the job, before it. */
void __byway_observer_begin(Job *job, const uint8_t *input);
/* The input has been copied to `copy`, where the program will find it. */
void __byway_observer_delivered(const void *copy, size_t size);
/* Likewise an option, of `size` bytes from `offset` on in the input; may be absent. */
void __byway_observer_option(const void *copy, size_t offset, size_t size) __attribute__((weak));
/* The program has issued a message of failure. */
void __byway_observer_message(void);
/* After the job has ended; in the server if that was the end of its process. */
void __byway_observer_end(Job *job);
/* Whether this process should make way for a new one. */
bool __byway_observer_is_worn(void);

/* Variables of its own in the instrumented program; may be absent. */
char *__byway_observer_memory(size_t *size) __attribute__((weak));

/* Its part in a snapshot; each may be absent. It keeps what it has seen of the run so far, and
 * later takes that as seen again. It counts the branches in that. And it names private memory that
 * is no part of a snapshot. */
bool __byway_observer_save(void) __attribute__((weak));
void __byway_observer_restore(void) __attribute__((weak));
uint64_t __byway_observer_count(void) __attribute__((weak));
char *__byway_observer_unsaved(size_t *size) __attribute__((weak));

/* Whether the run has so far shown anything to report; may be absent. */
bool __byway_observer_has_news(const Job *job) __attribute__((weak));

/* delivery.c */
void __byway_delivery_start(int argc, char **argv);
/* Gives the program its input, and runs it. Only a harness returns. */
int __byway_deliver(const uint8_t *input, size_t size);

/* Whether the harness asks for its input with these two; see instrument/probe_harness.c. */
bool __byway_harness_asks(void);
const uint8_t *__byway_harness_data(void);
/* `threshold` is what the size is about to be compared with, or 0. */
size_t __byway_harness_size(size_t threshold);

/* snapshot.c */
typedef int Entry(const uint8_t *input, size_t size);
enum { RESULT_CUT_SHORT = INT32_MIN };
/* In the process that runs jobs, before the first. */
void __byway_snapshot_adopt(void);
bool __byway_snapshot_is_taken(void);
/* Goes back to the snapshot, if there is one that fits such an input. */
bool __byway_snapshot_restore(size_t input_size);
/* Calls `entry`, or goes on from within it if the snapshot was restored. */
int __byway_snapshot_run(Entry *entry, const uint8_t *input, size_t size, bool is_restored);
/* From here on the run depends on its input. This returns once more for each later run. */
void __byway_snapshot_touch(void);
/* The run tests whether the input's size is below `threshold`. */
void __byway_snapshot_note_size_test(size_t threshold);
/* Ends the run with RESULT_CUT_SHORT, if there is a snapshot to start the next from. */
void __byway_snapshot_cut_short(void);

/* passes.c: `caller` is about to open a file. */
void __byway_passes_note_open(const char *path, const void *caller);

/* scratch.c */
void __byway_scratch_start(void);
void __byway_scratch_write_input(const uint8_t *input, size_t size);
void __byway_scratch_clean(void);
/* Cleans it, and makes it the working directory again. */
void __byway_scratch_return(void);
/* The tool does this too, unless it was killed. */
void __byway_scratch_remove(void);

/* rerun.c. `observed` is memory that is not the program's. Those that return false have failed. */
bool __byway_rerun_start(char *observed, size_t observed_size);
/* As __byway_deliver, but returns the exit status if the process can be used again. */
int __byway_rerun(const uint8_t *input, size_t size);
bool __byway_rerun_reset(void);

/* fault.c */
void __byway_faults_start(void);
/* In the process that runs jobs, before the first. */
void __byway_faults_adopt(void);
/* The program has gone on after whatever signals its own handlers took. */
void __byway_faults_recover(void);
/* Has a hanging child note where it is. */
void __byway_faults_sample(pid_t child);
/* Where the program's own action for a fatal signal is kept; NULL for any other signal. */
struct sigaction *__byway_faults_action(int signal);

/* glibc's sigaction, which the probe hides behind one of its own. */
int __sigaction(int signal, const struct sigaction *action, struct sigaction *old);

/* message.c, options.c, passes.c and pinned.c: forget the last run. */
void __byway_passes_reset(void);
void __byway_messages_reset(void);
void __byway_options_reset(void);
void __byway_pinned_reset(void);
/* Is told of every file that the program opens; may be absent. */
void __byway_file_opened(int descriptor) __attribute__((weak));
/* Likewise of every call of getopt or its like, before it. */
struct option;
void __byway_options_parsed(int count, char *const *words, const char *letters,
                            const struct option *options) __attribute__((weak));
/* Likewise of every `result` of stat, which it returns. */
int __byway_file_described(int result, struct stat *status) __attribute__((weak));

/* denials.c. After a failure to write: notes that, if it was for want of permission. */
void __byway_write_denied(const char *path);

/* Ends the variant with a reason that the tool will show. */
_Noreturn void __byway_give_up(const char *what);

static inline uint64_t guest_nanoseconds(clockid_t clock) {
  struct timespec now = {0};
  clock_gettime(clock, &now);
  return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

/* Where an input's content starts, after any options. */
static inline size_t guest_content_start(const uint8_t *input, size_t size) {
  return __byway_setup.has_options ? options_size(input, size) : 0;
}

static inline Job *guest_current_job(void) {
  return &__byway_channel->jobs[__byway_channel->cursor % BATCH_LIMIT];
}
