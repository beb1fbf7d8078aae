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

/* Real arguments lie side by side, so a program may compare a short one with a longer text. Not
 * even a sanitizer should take that for a fault. */
static char *copy_word(const char *word) {
  enum { WORD_PADDING = 64 };
  size_t size = strlen(word) + 1;
  return strncpy(allocate_padded(size + WORD_PADDING), word, size + WORD_PADDING);
}

/* A copy, as the program may write to its arguments. */
static char *make_argument(const char *argument, const uint8_t *input, size_t size) {
  const char *placeholder = strstr(argument, PLACEHOLDER_ARGUMENT);
  if (!placeholder || __byway_setup.delivery != DELIVERY_ARGUMENT)
    return copy_word(argument);
  const char *rest = placeholder + strlen(PLACEHOLDER_ARGUMENT);
  size_t before = (size_t)(placeholder - argument), length = strnlen((const char *)input, size);
  char *result = allocate_padded(before + length + strlen(rest) + 1);
  char *copy = mempcpy(result, argument, before);
  memcpy(mempcpy(copy, input, length), rest, strlen(rest) + 1);
  __byway_observer_delivered(copy, length);
  return result;
}

static char *make_option(const char *word, const uint8_t *input) {
  bool is_file = strcmp(word, PLACEHOLDER_FILE) == 0;
  char *copy = copy_word(is_file ? __byway_setup.input_path : word);
  if (__byway_observer_option && !is_file)
    __byway_observer_option(copy, (size_t)(word - (const char *)input), strlen(word) + 1);
  return copy;
}

int __byway_deliver(const uint8_t *input, size_t size) {
  if (__byway_setup.delivery == DELIVERY_HARNESS)
    return call_harness(input, size);
  if (__byway_setup.has_options) { /* they are input, so there is no prelude */
    __byway_snapshot_touch();
    input = __byway_channel->inputs + guest_current_job()->offset;
    size = guest_current_job()->size;
  }
  size_t start = guest_content_start(input, size), room = (size_t)argument_count + 1;
  options_each_word (word, input, start)
    room++;
  char **copies = allocate_padded((room - __byway_setup.has_options) * sizeof *copies);
  int count = 0;
  for (int i = 0; i < argument_count; i++) {
    if (!i || !__byway_setup.has_options || strcmp(arguments[i], PLACEHOLDER_OPTIONS) != 0)
      copies[count++] = make_argument(arguments[i], input + start, size - start);
    else
      options_each_word (word, input, start)
        copies[count++] = make_option(word, input);
  }
  copies[count] = NULL;
  __byway_options_reset();
  errno = 0;
  int status = __byway_main(count, copies, environ);
  __byway_faults_recover();
  exit(status);
}
