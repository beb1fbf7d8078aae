/* The recorder's observer, and the calls that its instrumentation inserts (see abi/recorder.h). A
 * run writes straight to memory that the tool shares, so it counts as far as it gets. */
#include "abi/recorder.h"
#include "runtime/guest/guest.h"

#include <pthread.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* The instrumentation defines these. Until the first job, marks go to __byway_early_marks. */
extern const uint32_t __byway_point_count;
extern uint8_t __byway_early_marks[];
extern uint8_t *__byway_marks;

static RecordArea *area;
static bool ran_early; /* constructors or LLVMFuzzerInitialize did; that counts for every run */

/* Only the thread that was given the input has steps. */
static _Thread_local struct {
  uint32_t *steps, *count;
  uint32_t room, entry, depth; /* `depth` counts the activations of the entry */
} walk;

static inline void add_step(uint32_t step) {
  if (walk.room && walk.depth) {
    walk.room--;
    *walk.steps++ = step;
    ++*walk.count;
  }
}

void __byway_outcome(uint32_t outcome) {
  __byway_marks[outcome] = MARK_REACHED;
  add_step(outcome);
}

/* Exact for small differences, and then in three steps to each doubling. It has no branch, as none
 * could be predicted. */
static inline uint8_t closeness(uint64_t difference) {
  enum { EXACT = 32, EXACT_BITS = 5 };
  unsigned top = 63 - (unsigned)__builtin_clzll(difference | EXACT);
  unsigned third = (unsigned)(difference >> (top - 4) & 15) * 3 / 16;
  unsigned rough = EXACT + 3 * (top - EXACT_BITS) + third;
  return (uint8_t)(MARK_REACHED - 1 - (difference < EXACT ? difference : rough));
}

/* A branch on comparing two numbers, of which `difference` is the first less the second. */
void __byway_compared(uint32_t first_outcome, uint32_t holds, int64_t difference) {
  uint8_t *missed = &__byway_marks[first_outcome + holds];
  uint8_t mark = closeness(difference < 0 ? -(uint64_t)difference : (uint64_t)difference);
  *missed = mark > *missed ? mark : *missed;
  __byway_outcome(first_outcome + !holds);
}

void __byway_entered(uint32_t point) {
  walk.depth += point == walk.entry;
  __byway_outcome(point);
}

void __byway_left(uint32_t point) {
  add_step(STEP_RETURNED);
  walk.depth -= point == walk.entry && walk.depth;
}

static void stop_walking(void) {
  walk.room = 0;
}

size_t __byway_observer_start(void) {
  area = mmap(NULL, record_size(__byway_point_count), PROT_READ | PROT_WRITE, MAP_SHARED,
              DESCRIPTOR_SEEN, 0);
  if (area == MAP_FAILED)
    __byway_give_up("mapping the record");
  close(DESCRIPTOR_SEEN);
  ran_early = memchr(__byway_early_marks, MARK_REACHED, __byway_point_count) || __byway_is_early;
  pthread_atfork(NULL, NULL, stop_walking);
  return 0;
}

/* A new process has none of the shared pages mapped. Writing faults them in one by one, whereas
 * reading maps a whole stretch of those that exist. */
static void map_ahead(const volatile uint8_t *start, size_t size) {
  enum { STRETCH = 1 << 16 };
  for (size_t offset = 0; offset < size; offset += STRETCH)
    (void)start[offset];
  (void)start[size - 1];
}

void __byway_observer_begin(Job *job, const uint8_t *input) {
  (void)job;
  (void)input;
  uint32_t slot = __byway_channel->cursor % RECORD_JOB_LIMIT, points = __byway_point_count;
  uint8_t *base = (uint8_t *)area;
  __byway_marks = base + record_marks_offset(points, slot);
  map_ahead(__byway_marks, points);
  if (ran_early)
    memcpy(__byway_marks, __byway_early_marks, points);
  walk.steps = (uint32_t *)(base + record_steps_offset(points, area->step_limit, slot));
  walk.count = &area->step_counts[slot];
  walk.room = area->step_limit;
  walk.entry = area->entry;
  walk.depth = *walk.count = 0;
  map_ahead((uint8_t *)walk.steps, 1);
}

void __byway_observer_delivered(const void *copy, size_t size) {
  (void)copy;
  (void)size;
}

void __byway_observer_message(void) {
}

void __byway_observer_end(Job *job) {
  (void)job;
}

bool __byway_observer_is_worn(void) {
  return true;
}
