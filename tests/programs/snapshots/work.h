/* What each of these programs does: a prelude that builds a table, and work that takes other
 * branches if anything is left of an earlier run. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { KEY_COUNT = 3000 };

static unsigned char *table[KEY_COUNT];
static volatile int sink;

static void build_table(void) {
  for (int i = 0; i < KEY_COUNT; i++) {
    table[i] = malloc(8);
    snprintf((char *)table[i], 8, "%d", i);
  }
  srand(7);
}

static void free_table(void) {
  for (int i = 0; i < KEY_COUNT; i++)
    free(table[i]);
}

static void work(const unsigned char *data, size_t size, int leaks) {
  for (size_t i = 0; i < size; i++) {
    if (table[data[i]][0]++ % 3 == 0)
      sink++;
    if (rand() % 2)
      sink++;
  }
  /* More than the limit on memory allows, unless it is given back after each run. */
  if (leaks && size && data[0] % 4 == 0 &&
      mmap(NULL, 200 << 20, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) == MAP_FAILED)
    abort();
  for (int i = 0; leaks && size && data[0] % 4 == 1 && i < 40; i++) {
    char *block = calloc(1, 300000);
    if (block[1000]++)
      abort();
  }
  if (size && data[0] == 255)
    abort();
}
