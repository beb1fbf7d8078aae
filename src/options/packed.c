#include "options/packed.h"

Strings packed_options(const Bytes *input) {
  Strings options = {0};
  size_t size = packed_size(input);
  options_each_word (word, input->items, size)
    strings_add(&options, word);
  return options;
}

json_t *packed_describe(const Bytes *input) {
  Strings options = packed_options(input);
  json_t *list = json_texts(&options);
  strings_free(&options);
  return list;
}

char *packed_as_command(const Bytes *input) {
  Strings options = packed_options(input);
  char *line = options.count ? strings_as_command(&options) : text_copy("");
  strings_free(&options);
  return line;
}

Bytes packed_content(const Bytes *input) {
  size_t size = packed_size(input);
  return size ? (Bytes){input->items + size, input->count - size, 0} : *input;
}

bool packed_make(Bytes *input, const Strings *options, Bytes content) {
  input->count = 0;
  if (options->count)
    vec_append(input, OPTIONS_MARK, OPTIONS_MARK_SIZE);
  bool is_plain = true;
  vec_each (word, options) {
    for (const char *letter = *word; *letter; letter++)
      is_plain &= options_allow_byte((uint8_t)*letter);
    vec_append(input, *word, strlen(*word) + 1);
    vec_push(input, OPTIONS_WORD_END);
  }
  if (options->count)
    vec_push(input, OPTIONS_END);
  size_t size = input->count;
  vec_append(input, content.items, content.count);
  return is_plain && (!size || packed_size(input) == size);
}

/* Where the solver only wanted some other byte, it may have chosen one that does not print. */
static void add_mended_word(Strings *options, const uint8_t *start, const uint8_t *end) {
  char *word = memory_copy(start, (size_t)(end - start));
  for (char *letter = word; *letter; letter++)
    if (!options_allow_byte((uint8_t)*letter))
      *letter = 'a';
  strings_add(options, word);
  free(word);
}

bool packed_mend(const Bytes *candidate, Bytes *mended) {
  static const uint8_t ending[] = {OPTIONS_WORD_END, OPTIONS_END};
  const uint8_t *last =
      memmem(candidate->items, MIN(candidate->count, OPTIONS_SIZE_LIMIT), ending, sizeof ending);
  if (!last)
    return false;
  Strings options = {0};
  for (const uint8_t *start = candidate->items + OPTIONS_MARK_SIZE, *end; start <= last;
       start = end + 1) {
    end = rawmemchr(start, OPTIONS_WORD_END);
    add_mended_word(&options, start, end);
  }
  size_t size = (size_t)(last - candidate->items) + sizeof ending;
  bool ok =
      packed_make(mended, &options, (Bytes){candidate->items + size, candidate->count - size, 0});
  strings_free(&options);
  return ok;
}

bool packed_is_value(const char *word) {
  return *word != '-' || !word[1];
}

size_t packed_phrase_size(const Strings *options, size_t first) {
  size_t end = first + 1;
  while (end < options->count && packed_is_value(options->items[end]))
    end++;
  return end - first;
}
