/* Sides that no input takes, and their near twins that one does, for the input "[ab". */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
  unsigned char *at;
  int depth;
  char *stack;
} Reader;

static volatile int sink;

static char *allocate(size_t size) {
  return malloc(size);
}

static int grow(Reader *reader) {
  char *stack = allocate(16);
  if (!stack) /* allocation */
    return 0;
  free(reader->stack);
  reader->stack = stack;
  return 1;
}

static int open_list(Reader *reader) {
  if (!reader) /* infeasible */
    return 0;
  if (!grow(reader)) /* allocation */
    return 0;
  if (*reader->at & 0x80) /* infeasible */
    sink = 1;
  return 1;
}

static void advance(Reader *reader) {
  reader->at++;
}

static void copy_next(unsigned char *to) {
  to[0] = to[1];
}

static void read_letters(Reader *reader) {
  if (reader->at[0] != '[' || reader->at[1] < 'a' || reader->at[1] > 'z')
    return;
  reader->at++;
  if (reader->at[0] == '0') /* infeasible */
    sink = 2;
  copy_next(reader->at);
  if (reader->at[0] == '1') /* feasible */
    sink = 3;
  if (reader->at[0] != 'b')
    return;
  advance(reader);
  if (reader->at[1] == '2') /* feasible */
    sink = 4;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  unsigned char text[8] = {0};
  memcpy(text, data, size < 7 ? size : 7);
  Reader reader = {text, 0, NULL};
  if (*reader.at != '[')
    return 0;
  if (!open_list(&reader)) /* allocation */
    abort();
  read_letters(&reader);
  free(reader.stack);
  return 0;
}
