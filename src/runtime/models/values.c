/* Models of the functions that map one small value to another. */
#include "runtime/models/model.h"

#include <arpa/inet.h>
#include <ctype.h>
#include <stdlib.h>

/* Calls a function of a character, and models it as the table of its results. */
static int through_table(int (*function)(int), int character) {
  NodeId byte = __byway_resize(model_argument(0, character), 8, false);
  uint32_t number = byte ? __byway_table_find((uintptr_t)function) : TRACE_NOWHERE;
  if (byte && number == TRACE_NOWHERE) {
    NodeTable table;
    for (int value = 0; value < 256; value++)
      table.entries[value] = (uint32_t)function(value);
    number = __byway_table_add((uintptr_t)function, &table);
  }
  if (number != TRACE_NOWHERE)
    model_return(__byway_apply(NODE_TABLE, 32, 0, byte, number));
  return function(character);
}

#define CHARACTER_MODEL(name)                                                                      \
  int MODEL(name)(int character) {                                                                 \
    return through_table(name, character);                                                         \
  }

CHARACTER_MODEL(isalnum)
CHARACTER_MODEL(isalpha)
CHARACTER_MODEL(isblank)
CHARACTER_MODEL(iscntrl)
CHARACTER_MODEL(isdigit)
CHARACTER_MODEL(isgraph)
CHARACTER_MODEL(islower)
CHARACTER_MODEL(isprint)
CHARACTER_MODEL(ispunct)
CHARACTER_MODEL(isspace)
CHARACTER_MODEL(isupper)
CHARACTER_MODEL(isxdigit)
CHARACTER_MODEL(tolower)
CHARACTER_MODEL(toupper)

uint16_t MODEL(ntohs)(uint16_t value) {
  model_return(__byway_apply(NODE_BSWAP, 16, 0, model_argument(0, value), NODE_NONE));
  return ntohs(value);
}
SAME_MODEL(htons, ntohs);

uint32_t MODEL(ntohl)(uint32_t value) {
  model_return(__byway_apply(NODE_BSWAP, 32, 0, model_argument(0, value), NODE_NONE));
  return ntohl(value);
}
SAME_MODEL(htonl, ntohl);

/* The sign is taken to stay as it is. */
long MODEL(labs)(long value) {
  model_return(
      __byway_apply_number(NODE_MUL, model_argument(0, value), value < 0 ? UINT64_MAX : 1));
  return labs(value);
}

int MODEL(abs)(int value) {
  model_return(
      __byway_apply_number(NODE_MUL, model_argument(0, value), value < 0 ? UINT64_MAX : 1));
  return abs(value);
}
