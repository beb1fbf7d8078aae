/* Reading a document, and wording its values for a terminal. */
#pragma once

#include "base/json.h"

#include <math.h>
#include <stdio.h>

/* Short text, by value, for use within one call of printf. */
typedef struct {
  char text[48];
} Phrase;

#define each_item(item, array)                                                                     \
  for (size_t item##_index = 0; item##_index < json_array_size(array); item##_index++)             \
    for (const json_t *(item) = json_array_get(array, item##_index); (item); (item) = NULL)

/* A logarithm that is null reads as -INFINITY. */
static inline double number_at(const json_t *object, const char *key) {
  const json_t *value = json_object_get(object, key);
  return json_is_number(value) ? json_number_value(value) : -INFINITY;
}

static inline const char *string_at(const json_t *object, const char *key) {
  return json_string_value(json_object_get(object, key)) ?: "";
}

/* 12,345 */
Phrase word_count(double count);
/* 1 crash; 12,345 crashes */
Phrase word_counted(double count, const char *one, const char *many);
/* 61.2% or <0.0001%; never 0% or 100% unless it is. */
Phrase word_percent(double percent);
/* Likewise, from the logarithm of a share. */
Phrase word_log2_share(double log2_share);
/* A decimal string: in full, or as 3.27e45. */
Phrase word_huge(const char *digits);

/* Prints the user's text with control characters as '?'. */
void word_print(FILE *stream, const char *text);

/* From the current directory, if it is below that. CMake gives compilers whole paths. */
void word_print_file(FILE *stream, const char *path);

/* FILE:LINE, and :COLUMN if the object has one. */
void word_print_place(FILE *stream, const json_t *place);
