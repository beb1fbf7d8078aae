/* Decides when a snapshot is taken and when it is used, and jumps into it (see snapshot.h). */
#include "runtime/guest/snapshot.h"

#include <alloca.h>
#include <errno.h>
#include <setjmp.h>
#include <sys/single_threaded.h>
#include <unistd.h>

enum {
  /* What going back to a snapshot costs, with a margin: it is to be a clear gain. */
  RESTORE_NANOSECONDS = 2000,
  BYTES_PER_NANOSECOND = 12,
  NANOSECONDS_PER_COUNT = 2, /* what a counted branch stands for, where no clock may be used */
  WORK_NANOSECONDS = 10000,  /* a prelude that has taken so long is more than a few tests */
  MAIN_ALLOWANCE = 4 << 20,  /* a `main` must be put back in any case, by a fork if not so */
  LEAST_IMAGE = 64 << 10,    /* libc's variables alone take about this */
  IMAGE_LIMIT = 256 << 20,
  STACK_LIMIT = 8 << 20,
  SOUND_USES = 4,      /* a snapshot that is lost sooner has cost more than it saved */
  MISS_ALLOWANCE = 64, /* inputs that it does not fit, until a new process takes a better one */
  FAILURE_LIMIT = 16,  /* of those in a row, until the next process takes none */
  PAUSE_RUNS = 256,    /* which it makes before its successor tries again */
};

typedef enum {
  STATE_OFF,
  STATE_PAUSED, /* too many have failed; a row of crashes or hangs can do that, and will pass */
  STATE_TRIAL,  /* the next prelude is only timed: a harness's first holds its lazy set-up */
  STATE_WANTED, /* the next is saved at its end */
  STATE_TAKEN,
} State;

typedef struct {
  size_t least, most;
} Sizes;

static State state;
static bool is_in_prelude, is_cut_short;
static uint64_t prelude_began, prelude_nanoseconds = UINT64_MAX; /* the least so far */
static Sizes sizes;                  /* of the inputs whose prelude is the same as the last one's */
static char *stack_low, *stack_high; /* what the program's frames take up at the snapshot */
static jmp_buf into_snapshot, after_run;
static int result;
static uint64_t uses, misses; /* the latter had another prelude, by their size */
static bool may_miss;

static bool is_harness(void) {
  return __byway_setup.delivery == DELIVERY_HARNESS;
}

void __byway_snapshot_adopt(void) {
  bool can_tell =
      is_harness() ? __byway_harness_asks() : __byway_setup.delivery != DELIVERY_ARGUMENT;
  if (__byway_setup.snapshots == SNAPSHOTS_NONE || __byway_setup.fresh || !can_tell)
    return;
  state = __byway_channel->snapshot_failures >= FAILURE_LIMIT ? STATE_PAUSED
          : is_harness()                                      ? STATE_TRIAL
                                                              : STATE_WANTED;
}

bool __byway_snapshot_is_taken(void) {
  return state == STATE_TAKEN;
}

static uint64_t nanoseconds_so_far(void) {
  if (__byway_setup.snapshots == SNAPSHOTS_BY_CLOCK)
    return guest_nanoseconds(CLOCK_MONOTONIC) - prelude_began;
  return __byway_observer_count ? NANOSECONDS_PER_COUNT * __byway_observer_count() : 0;
}

/* The largest image that is worth restoring in place of the prelude that has just ended. */
static size_t size_limit(void) {
  uint64_t spent = nanoseconds_so_far();
  prelude_nanoseconds = spent < prelude_nanoseconds ? spent : prelude_nanoseconds;
  uint64_t limit = is_harness() ? 0 : MAIN_ALLOWANCE;
  if (prelude_nanoseconds > RESTORE_NANOSECONDS)
    limit += (prelude_nanoseconds - RESTORE_NANOSECONDS) * BYTES_PER_NANOSECOND;
  return limit < LEAST_IMAGE ? 0 : limit < IMAGE_LIMIT ? limit : IMAGE_LIMIT;
}

/* Its frame lies below all that must be saved. That may be on another stack, as in a coroutine. */
static __attribute__((noinline)) bool save(size_t limit) {
  stack_low = __builtin_frame_address(0);
  if (!limit || stack_low > stack_high || stack_high - stack_low > STACK_LIMIT ||
      !__libc_single_threaded || (__byway_observer_save && !__byway_observer_save()))
    return false;
  __byway_channel->snapshot_failures++; /* until it proves sound, as it may end in a crash */
  __byway_prelude_save();
  return __byway_image_save(stack_low, stack_high, limit);
}

static void leave_prelude(void) {
  is_in_prelude = false;
  __byway_prelude_unwatch();
}

void __byway_snapshot_touch(void) {
  misses += may_miss;
  may_miss = false;
  if (!is_in_prelude)
    return;
  int reason = errno;
  leave_prelude();
  size_t limit = size_limit();
  if (state == STATE_TRIAL)
    state = limit ? STATE_WANTED : STATE_OFF;
  else if (!_setjmp(into_snapshot))
    state = save(limit) ? STATE_TAKEN : STATE_OFF;
  errno = reason;
}

/* A test that follows the prelude's work ends it, so that the snapshot fits both of its sides. */
void __byway_snapshot_note_size_test(size_t threshold) {
  if (is_in_prelude && state == STATE_WANTED && nanoseconds_so_far() > WORK_NANOSECONDS)
    __byway_snapshot_touch();
  if (!is_in_prelude)
    return;
  if (guest_current_job()->size < threshold)
    sizes.most = threshold - 1 < sizes.most ? threshold - 1 : sizes.most;
  else
    sizes.least = threshold > sizes.least ? threshold : sizes.least;
}

/* A process that cannot go back ends before the job has begun, and its successor runs that. */
bool __byway_snapshot_restore(size_t input_size) {
  if (state == STATE_PAUSED && ++misses > PAUSE_RUNS) {
    __byway_channel->snapshot_failures = FAILURE_LIMIT - 1;
    _exit(0);
  }
  if (state != STATE_TAKEN)
    return false;
  if (misses > 2 * uses + MISS_ALLOWANCE)
    _exit(0);
  if ((may_miss = input_size < sizes.least || input_size > sizes.most))
    return false;
  if (!__libc_single_threaded || !__byway_prelude_restore() || !__byway_image_restore())
    _exit(0);
  if (++uses == SOUND_USES)
    __byway_channel->snapshot_failures = 0;
  if (__byway_observer_restore)
    __byway_observer_restore();
  return true;
}

/* The frames below this one hold registers of the run that was saved, so it must never return. */
static __attribute__((noinline)) _Noreturn void run_from_start(Entry *entry, const uint8_t *input,
                                                               size_t size) {
  if (state != STATE_TAKEN) {
    stack_high = __builtin_frame_address(0);
    sizes = (Sizes){0, SIZE_MAX};
    is_in_prelude = state == STATE_TRIAL || __byway_prelude_watch();
    state = is_in_prelude ? state : STATE_OFF;
    prelude_began = guest_nanoseconds(CLOCK_MONOTONIC);
  }
  result = entry(input, size);
  _longjmp(after_run, 1);
}

static __attribute__((noinline)) _Noreturn void enter_snapshot(volatile char *below) {
  *below = 0;
  __byway_image_restore_stack();
  _longjmp(into_snapshot, 1);
}

static __attribute__((noinline)) _Noreturn void run_from_snapshot(void) {
  enter_snapshot(alloca((size_t)((char *)__builtin_frame_address(0) - stack_low)));
}

int __byway_snapshot_run(Entry *entry, const uint8_t *input, size_t size, bool is_restored) {
  if (state == STATE_OFF || state == STATE_PAUSED)
    return entry(input, size);
  is_cut_short = false;
  if (!_setjmp(after_run)) {
    if (is_restored)
      run_from_snapshot();
    run_from_start(entry, input, size);
  }
  if (is_in_prelude)
    leave_prelude();
  return is_cut_short ? RESULT_CUT_SHORT : result;
}

void __byway_snapshot_cut_short(void) {
  if (state != STATE_TAKEN || !__libc_single_threaded)
    return;
  is_cut_short = true;
  _longjmp(after_run, 1);
}
