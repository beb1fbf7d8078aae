/* Calls the program's entry with the input where it expects it. */
#include "runtime/guest/guest.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The program defines one of the first two. Its own `main` has been renamed. */
int __byway_main(int argc, char **argv, char **environment) __attribute__((weak));
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) __attribute__((weak));
int LLVMFuzzerInitialize(int *argc, char ***argv) __attribute__((weak));

extern const char __byway_asks_for_input __attribute__((weak));

static int argument_count;
static char **arguments;

void __byway_delivery_start(int argc, char **argv) {
  argument_count = argc;
  arguments = argv;
  program_invocation_name = argv[0];
  if (__byway_setup.delivery == DELIVERY_HARNESS && LLVMFuzzerInitialize)
    LLVMFuzzerInitialize(&argument_count, &arguments);
}

/* Zeros follow the copy, so that reading a little past its end gives the same in every run. */
#ifndef INPUT_PADDING
#define INPUT_PADDING 32
#endif

static void *allocate_padded(size_t size) {
  char *block = malloc(size + INPUT_PADDING);
  if (!block)
    _exit(EXIT_FAILURE);
  memset(block + size, 0, INPUT_PADDING);
  return block;
}

static uint8_t *harness_copy; /* NULL until the harness has its input */

bool __byway_harness_asks(void) {
  return &__byway_asks_for_input;
}

const uint8_t *__byway_harness_data(void) {
  __byway_snapshot_touch();
  if (!harness_copy) {
    const Job *job = guest_current_job();
    harness_copy =
        memcpy(allocate_padded(job->size), __byway_channel->inputs + job->offset, job->size);
    __byway_observer_delivered(harness_copy, job->size);
  }
  return harness_copy;
}

size_t __byway_harness_size(size_t threshold) {
  __byway_snapshot_note_size_test(threshold);
  return guest_current_job()->size;
}

/* One that asks for its input only tests whether the pointer that it got is NULL. */
static int call_harness(const uint8_t *input, size_t size) {
  const uint8_t *data = __byway_harness_asks() ? input : __byway_harness_data();
  errno = 0;
  int result = LLVMFuzzerTestOneInput(data, size);
  free(harness_copy);
  harness_copy = NULL;
  return result;
}

/* A copy, as the program may write to its arguments. */
static char *make_argument(const char *argument, const uint8_t *input, size_t size) {
  const char *placeholder = strstr(argument, PLACEHOLDER_ARGUMENT);
  if (!placeholder || __byway_setup.delivery != DELIVERY_ARGUMENT)
    return memcpy(allocate_padded(strlen(argument) + 1), argument, strlen(argument) + 1);
  const char *rest = placeholder + strlen(PLACEHOLDER_ARGUMENT);
  size_t before = (size_t)(placeholder - argument), length = strnlen((const char *)input, size);
  char *result = allocate_padded(before + length + strlen(rest) + 1);
  char *copy = mempcpy(result, argument, before);
  memcpy(mempcpy(copy, input, length), rest, strlen(rest) + 1);
  __byway_observer_delivered(copy, length);
  return result;
}

int __byway_deliver(const uint8_t *input, size_t size) {
  if (__byway_setup.delivery == DELIVERY_HARNESS)
    return call_harness(input, size);
  char **copies = allocate_padded(((size_t)argument_count + 1) * sizeof *copies);
  for (int i = 0; i < argument_count; i++)
    copies[i] = make_argument(arguments[i], input, size);
  copies[argument_count] = NULL;
  errno = 0;
  int status = __byway_main(argument_count, copies, environ);
  __byway_faults_recover();
  exit(status);
}
