/* A custom mutator for afl-fuzz that mutates nothing. It offers the campaign's inputs as its
 * mutations, which takes moments where AFL++'s own syncing takes up to half an hour, and it hands
 * back a sample of what the fuzzer runs. */
#include "abi/bridge.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { RUNS_PER_SAMPLE = 199 }; /* a prime, so as not to keep step with any stage */

typedef struct {
  Bridge *bridge;
  int descriptor;
  uint64_t cursor; /* in the inbox */
  uint8_t *input;
} State;

void *afl_custom_init(void *fuzzer, unsigned seed) {
  (void)fuzzer, (void)seed;
  State *state = calloc(1, sizeof *state);
  int descriptor = open(getenv(BRIDGE_VARIABLE) ?: "", O_RDWR | O_CLOEXEC);
  void *shared = mmap(NULL, sizeof(Bridge), PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
  if (!state || shared == MAP_FAILED) {
    perror("byway's bridge cannot reach its campaign");
    exit(EXIT_FAILURE);
  }
  *state = (State){.bridge = shared, .descriptor = descriptor, .cursor = sizeof(Bridge)};
  return state;
}

void afl_custom_deinit(State *state) {
  munmap(state->bridge, sizeof(Bridge));
  close(state->descriptor);
  free(state->input);
  free(state);
}

/* Returns the size of the input at `*cursor` and steps over it, or returns 0 at the end. */
static uint32_t step(const State *state, uint64_t *cursor) {
  uint32_t size = 0;
  if (*cursor >= state->bridge->inbox_end ||
      pread(state->descriptor, &size, sizeof size, (off_t)*cursor) != sizeof size)
    return 0;
  *cursor += sizeof size + size;
  return size;
}

unsigned afl_custom_fuzz_count(const State *state, const uint8_t *entry, size_t entry_size) {
  (void)entry, (void)entry_size;
  state->bridge->entries++;
  unsigned count = 0;
  for (uint64_t cursor = state->cursor; step(state, &cursor);)
    count++;
  return count;
}

size_t afl_custom_fuzz(State *state, uint8_t *entry, size_t entry_size, uint8_t **result,
                       const uint8_t *other, size_t other_size, size_t size_limit) {
  (void)other, (void)other_size;
  uint32_t size = step(state, &state->cursor);
  free(state->input);
  state->input = size && size <= size_limit ? malloc(size) : NULL;
  if (state->input &&
      pread(state->descriptor, state->input, size, (off_t)(state->cursor - size)) == size) {
    *result = state->input;
    return size;
  }
  *result = entry;
  return entry_size;
}

/* Sees every input that is about to run, and leaves it as it is. */
size_t afl_custom_post_process(const State *state, uint8_t *input, size_t size, uint8_t **result) {
  uint64_t run = ++state->bridge->runs;
  BridgeSample *sample = &state->bridge->samples[run / RUNS_PER_SAMPLE % BRIDGE_SAMPLE_COUNT];
  if (run % RUNS_PER_SAMPLE == 0 && !sample->size && size <= BRIDGE_SAMPLE_LIMIT) {
    memcpy(sample->bytes, input, size);
    sample->size = (uint32_t)size;
  }
  *result = input;
  return size;
}

/* In the names of the queue's files. */
const char *afl_custom_describe(const State *state, size_t size_limit) {
  (void)state, (void)size_limit;
  return "op:byway";
}
