/* Follows getopt and its like through a command line that the program cuts from its input. Each
 * option that they know is offered as a token: in place of the word that they come to next, and
 * before it. */
#include "runtime/models/model.h"

#include <getopt.h>
#include <string.h>

/* A word of the input, and the byte that parts it from the others. */
typedef struct {
  uint32_t offset, size;
  char separator;
} Word;

static void offer(Word word, const char *dashes, const char *name, size_t size, const char *value) {
  char text[TOKEN_LIMIT];
  int length = snprintf(text, sizeof text, "%s%.*s%s", dashes, (int)size, name, value);
  if (length + 1 >= (int)sizeof text)
    return;
  Event event = {.kind = EVENT_TOKEN, .offset = word.offset, .size = word.size, .is_whole = true};
  __byway_record_text(event, text, (size_t)length, __byway_context);
  text[length] = word.separator;
  event.size = 0;
  __byway_record_text(event, text, (size_t)length + 1, __byway_context);
}

void __byway_options_parsed(int count, char *const *words, const char *letters,
                            const struct option *options) {
  int next = optind ?: 1;
  Word word = {.offset = next < count && words[next] ? __byway_origin(words[next]) : TRACE_NOWHERE};
  if (word.offset == TRACE_NOWHERE || !letters || __byway_setup.has_options)
    return;
  word.size = (uint32_t)strlen(words[next]);
  size_t end = word.offset + word.size;
  word.separator = (char)(end < __byway_tracer.input_size ? __byway_tracer.input[end]
                          : word.offset                   ? __byway_tracer.input[word.offset - 1]
                                                          : ' ');
  for (const char *letter = letters + strspn(letters, "+-:"); *letter; letter++)
    if (*letter != ':')
      offer(word, "-", letter, 1, letter[1] == ':' ? "1" : "");
  for (; options && options->name; options++)
    offer(word, "--", options->name, strlen(options->name), options->has_arg ? "=1" : "");
}
