/* A custom mutator for afl-fuzz. It offers the campaign's inputs as its mutations, which takes
 * moments where AFL++'s own syncing takes up to half an hour. Then, with each entry of the fuzzer's
 * queue, it mutates one rare input in its free bytes. It also hands back a sample of what the
 * fuzzer runs. */
#include "abi/bridge.h"
#include "campaign/bridge/mutate.h"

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
  Random random;
  MaskedInput rare; /* that is being mutated */
  uint8_t mutant[MUTANT_SIZE_LIMIT];
  bool gave_mutant; /* last, rather than an input of the inbox */
} State;

void *afl_custom_init(void *fuzzer, unsigned seed) {
  (void)fuzzer;
  State *state = calloc(1, sizeof *state);
  int descriptor = open(getenv(BRIDGE_VARIABLE) ?: "", O_RDWR | O_CLOEXEC);
  void *shared = mmap(NULL, sizeof(Bridge), PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
  if (!state || shared == MAP_FAILED) {
    perror("byway's bridge cannot reach its campaign");
    exit(EXIT_FAILURE);
  }
  *state = (State){
      .bridge = shared, .descriptor = descriptor, .cursor = sizeof(Bridge), .random = {seed}};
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

static void take_rare_input(State *state) {
  Bridge *bridge = state->bridge;
  state->rare.mutants = 0;
  if (bridge->masked_read < bridge->masked_written) {
    state->rare = bridge->masked[bridge->masked_read % BRIDGE_MASKED_COUNT];
    bridge->masked_read++;
  }
}

unsigned afl_custom_fuzz_count(State *state, const uint8_t *entry, size_t entry_size) {
  (void)entry, (void)entry_size;
  state->bridge->entries++;
  take_rare_input(state);
  unsigned count = state->rare.mutants;
  for (uint64_t cursor = state->cursor; step(state, &cursor);)
    count++;
  return count;
}

size_t afl_custom_fuzz(State *state, uint8_t *entry, size_t entry_size, uint8_t **result,
                       const uint8_t *other, size_t other_size, size_t size_limit) {
  uint32_t size = step(state, &state->cursor);
  state->gave_mutant = !size && state->rare.mutants;
  if (state->gave_mutant) {
    size_t made = mutate_masked(&state->rare, other, other_size, &state->random, state->mutant);
    *result = state->mutant;
    return made < size_limit ? made : size_limit;
  }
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
  (void)size_limit;
  return state->gave_mutant ? "op:masked" : "op:byway";
}
