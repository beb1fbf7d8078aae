/* A blocker of each kind, for an input of 24 times x. Each test's comment has its reason. */
#include <fnmatch.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { STRICT = 1, VERBOSE = 4 };

typedef struct {
  int is_verbose, level;
} Reader;

static volatile int sink;

static void configure(Reader *reader, int flags) {
  if (flags & VERBOSE) /* harness */
    reader->is_verbose = 1; /* the option */
}

typedef struct {
  void *next;
  int kind;
} Item;

typedef struct {
  void *next;
  int kind, size;
} Table;

/* The numbers share bits, and a table's is stored through another type than it is read through. */
static void show(const Item *item) {
  if (item->kind == 5) /* harness */
    sink = 8;
  if (item->kind == 6) /* unreached */
    sink = 9;
}

static void make_items(int has_table) {
  Item item = {0};
  Table table = {0};
  item.kind = 7;
  if (has_table)
    table.kind = 6;
  show(has_table ? (Item *)&table : &item);
}

static int is_word(const char *text, const char *word) {
  while (*word) /* solvable */
    if (*text++ != *word++)
      return 0;
  return 1;
}

static int is_numbered(const char *text) {
  for (int i = 0; i < 3; i++) /* unreached */
    if (fnmatch("[0-9]*[0-9][.][5][6][7][8]", text + i, 0))
      return 0;
  return 1;
}

static void scale(int factor) {
  if (factor == 7) /* unreached */
    sink = 7;
}

static void read_text(Reader *reader, const char *text, size_t size) {
  uint32_t sum = 0, stored;
  for (int i = 4; i < 16; i++)
    sum = sum * 31 + (uint8_t)text[i];
  memcpy(&stored, text, sizeof stored);
  if (sum == stored) /* checksum */
    sink = 1;
  if (text[16] == 'Q') /* solvable */
    sink = 2;
  if (is_word(text + 17, "hello")) /* solvable */
    sink = 3;
  if (size > 500) /* length */
    sink = 4;
  if (size > 50000000) /* length */
    sink = 5;
  if (reader->is_verbose) /* harness */
    sink = 6;
  scale(is_numbered(text) ? 2 : 1);
  make_items(is_numbered(text));
  if (fnmatch("*[0-9][-][0-9][.][t][a][r]", text, 0) == 0) /* unmodelled */
    scale(7);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  if (size < 24)
    return 0;
  char *text = calloc(1, size + 1);
  if (!text) /* allocation */
    abort();
  Reader reader = {0};
  configure(&reader, STRICT);
  read_text(&reader, memcpy(text, data, size), size);
  free(text);
  return 0;
}
