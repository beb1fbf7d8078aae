/* Models of the functions that compare texts. */
#include "runtime/models/model.h"

#include <ctype.h>
#include <string.h>

/* Passes on `result`, after noting where the texts differ if they do. */
static int compared(int result, const void *a, const void *b, size_t limit, bool is_string,
                    bool any_case) {
  const uint8_t *x = a, *y = b;
  size_t i = 0;
  if (result) {
    while (i + 1 < limit && (x[i] || !is_string) &&
           (any_case ? tolower(x[i]) == tolower(y[i]) : x[i] == y[i]))
      i++;
    __byway_texts_differ((Comparison){x, y, limit, is_string}, i, __byway_context);
  }
  return result;
}

int MODEL(memcmp)(const void *a, const void *b, size_t size) {
  return compared(memcmp(a, b, size), a, b, size, false, false);
}
SAME_MODEL(bcmp, memcmp);

int MODEL(strcmp)(const char *a, const char *b) {
  return compared(strcmp(a, b), a, b, SIZE_MAX, true, false);
}

int MODEL(strcoll)(const char *a, const char *b) {
  return compared(strcoll(a, b), a, b, SIZE_MAX, true, false);
}

int MODEL(strncmp)(const char *a, const char *b, size_t limit) {
  /* A limit that came from the input is the token's length, and hides the rest of the keyword. */
  size_t shown = model_argument(2, limit) ? SIZE_MAX : limit;
  return compared(strncmp(a, b, limit), a, b, shown, true, false);
}

int MODEL(strcasecmp)(const char *a, const char *b) {
  return compared(strcasecmp(a, b), a, b, SIZE_MAX, true, true);
}

int MODEL(strncasecmp)(const char *a, const char *b, size_t limit) {
  return compared(strncasecmp(a, b, limit), a, b, limit, true, true);
}
