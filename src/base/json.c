#include "base/json.h"

#include "base/file.h"

#include <math.h>

enum { LAYOUT = JSON_INDENT(2) | JSON_REAL_PRECISION(12) };

json_t *json_text(const char *text) {
  json_t *string = json_string(text);
  if (string)
    return string;
  Text converted = {0};
  for (const uint8_t *byte = (const uint8_t *)text; *byte; byte++) {
    if (*byte < 0x80)
      text_add_bytes(&converted, byte, 1);
    else
      text_add(&converted, "%c%c", 0xc0 | *byte >> 6, 0x80 | (*byte & 0x3f));
  }
  string = json_string(converted.items);
  vec_free(&converted);
  return string;
}

json_t *json_texts(const Strings *strings) {
  json_t *array = json_array();
  vec_each (text, strings)
    json_array_append_new(array, json_text(*text));
  return array;
}

json_t *json_seconds(double seconds) {
  return json_real(round(seconds * 1000) / 1000);
}

void json_print(json_t *value) {
  json_dumpf(value, stdout, LAYOUT);
  putchar('\n');
  json_decref(value);
}

bool json_write(const char *path, json_t *value, Error *error) {
  char *dump = json_dumps(value, LAYOUT);
  if (!dump)
    memory_exhausted();
  char *text = text_format("%s\n", dump);
  bool ok = file_write(path, text, strlen(text), error);
  free(text);
  free(dump);
  json_decref(value);
  return ok;
}
