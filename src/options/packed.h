/* Packs options in front of an input's content, and takes them off again; see abi/options.h. */
#pragma once

#include "abi/options.h"
#include "base/json.h"

/* Where the content starts: 0 if the input has no options. */
static inline size_t packed_size(const Bytes *input) {
  return options_size(input->items, input->count);
}

/* The caller frees them. */
Strings packed_options(const Bytes *input);

/* The same as a list, and as a shell would take them. */
json_t *packed_describe(const Bytes *input);
char *packed_as_command(const Bytes *input);

/* A view into the input. */
Bytes packed_content(const Bytes *input);

/* Replaces `input`, which `content` must not view. Returns false if a word is not allowed, or if
 * there are too many. */
bool packed_make(Bytes *input, const Strings *options, Bytes content);

/* Whether an edit has left the options of `candidate` out of shape. */
static inline bool packed_is_broken(const Bytes *candidate) {
  return options_are_marked(candidate->items, candidate->count) && !packed_size(candidate);
}

/* Makes `mended` what such an edit meant: a word ends at its first NUL, or else gains one. Returns
 * false if that cannot be told, or is not allowed. */
bool packed_mend(const Bytes *candidate, Bytes *mended);

/* A *phrase* is an option with its values: a word that is no value, and the values that follow.
 * This is the number of words in the one that starts at `first`. */
size_t packed_phrase_size(const Strings *options, size_t first);

/* Whether a word looks like a value, and not like an option's name. */
bool packed_is_value(const char *word);
