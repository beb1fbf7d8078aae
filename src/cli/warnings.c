#include "cli/warnings.h"

#include <pthread.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Strings warnings;

static bool is_progress(const char *message) {
  return text_ends_with(message, "(cached for next time)") ||
         text_ends_with(message, " inputs have run");
}

void warnings_note(const char *message) {
  pthread_mutex_lock(&lock);
  if (!is_progress(message) && !strings_contain(&warnings, message))
    strings_add(&warnings, message);
  pthread_mutex_unlock(&lock);
}

json_t *warnings_describe(void) {
  pthread_mutex_lock(&lock);
  json_t *list = json_texts(&warnings);
  pthread_mutex_unlock(&lock);
  return list;
}

void warnings_say_if_blind(const char *option) {
  bool is_blind = false;
  vec_each (warning, &warnings)
    is_blind |= text_starts_with(*warning, "out of sight");
  if (!is_blind)
    return;
  char *message =
      text_format("warning: %s counts only the code in sight, and some is out of sight; "
                  "build that with byway-cc too",
                  option);
  error_print_message("byway", "%s", message);
  warnings_note(message);
  free(message);
}
