/* Jansson, with a way to hold users' text that may not be UTF-8. */
#pragma once

#include "base/error.h"

#include <jansson.h>

/* A JSON string. Text that is not UTF-8 is read as Latin-1, so that no byte is lost. */
json_t *json_text(const char *text);
json_t *json_texts(const Strings *strings);

/* A time, to the millisecond. */
json_t *json_seconds(double seconds);

/* Prints `value` on standard output, and releases it. */
void json_print(json_t *value);

/* Writes `value` atomically, and releases it. */
bool json_write(const char *path, json_t *value, Error *error);
