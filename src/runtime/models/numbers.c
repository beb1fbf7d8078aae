/* Models of the functions that read a number from text. The number is a variable of its own, and
 * setting it rewrites the text: solving for digits would fix how many there are. */
#include "abi/node_apply.h"
#include "runtime/models/model.h"

#include <ctype.h>
#include <stdlib.h>

NodeId __byway_numeral(uint32_t offset, size_t size, unsigned base, uint64_t value,
                       unsigned width) {
  if (offset == TRACE_NOWHERE || offset + size > __byway_tracer.input_size)
    return NODE_NONE;
  if (!size) /* whatever the program does next, it may first want to see a number at all */
    __byway_record_text((Event){.kind = EVENT_TOKEN, .offset = offset, .size = 1}, "1", 1,
                        __byway_context);
  return __byway_leaf((Node){.op = NODE_NUMERAL,
                             .width = (uint8_t)width,
                             .detail = (uint8_t)base,
                             .a = offset,
                             .b = (uint32_t)size,
                             .value = value & node_mask(width)});
}

static void parsed(const char *text, char *end, char **end_out, unsigned base, uint64_t value,
                   unsigned width) {
  if (end_out)
    *end_out = end;
  while (text < end && isspace((unsigned char)*text))
    text++;
  model_return(__byway_numeral(__byway_origin(text), (size_t)(end - text), base, value, width));
}

long MODEL(strtol)(const char *text, char **end_out, int base) {
  char *end = (char *)text;
  long value = strtol(text, &end, base);
  parsed(text, end, end_out, base ? (unsigned)base : 10, (uint64_t)value, 64);
  return value;
}
SAME_MODEL(strtoll, strtol);
SAME_MODEL(strtoimax, strtol);

unsigned long MODEL(strtoul)(const char *text, char **end_out, int base) {
  char *end = (char *)text;
  unsigned long value = strtoul(text, &end, base);
  parsed(text, end, end_out, base ? (unsigned)base : 10, value, 64);
  return value;
}
SAME_MODEL(strtoull, strtoul);
SAME_MODEL(strtoumax, strtoul);

/* From glibc 2.38 on, C23 and _GNU_SOURCE give the functions these names, in this file too. */
SAME_MODEL(__isoc23_strtol, strtol);
SAME_MODEL(__isoc23_strtoll, strtol);
SAME_MODEL(__isoc23_strtoimax, strtol);
SAME_MODEL(__isoc23_strtoul, strtoul);
SAME_MODEL(__isoc23_strtoull, strtoul);
SAME_MODEL(__isoc23_strtoumax, strtoul);

long MODEL(atol)(const char *text) {
  return MODEL(strtol)(text, NULL, 10);
}
SAME_MODEL(atoll, atol);

int MODEL(atoi)(const char *text) {
  char *end;
  int value = (int)strtol(text, &end, 10);
  parsed(text, end, NULL, 10, (uint64_t)value, 32);
  return value;
}

double MODEL(strtod)(const char *text, char **end_out) {
  char *end;
  double value = strtod(text, &end);
  parsed(text, end, end_out, 0, node_from_double(value, 64), 64);
  return value;
}

float MODEL(strtof)(const char *text, char **end_out) {
  char *end;
  float value = strtof(text, &end);
  parsed(text, end, end_out, 0, node_from_double(value, 32), 32);
  return value;
}

double MODEL(atof)(const char *text) {
  return MODEL(strtod)(text, NULL);
}
