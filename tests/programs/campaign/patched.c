/* A reader of records with one old crash. The marked lines are what a patch adds; BELOW stands for
 * the comparison that it gets right or wrong. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char name[37];
static volatile int is_verbose;

static void keep_name(const unsigned char *record) { /* PATCH */
  size_t length = record[4] ^ record[5];             /* PATCH */
  if (length BELOW sizeof name)                      /* PATCH */
    name[length] = '\0';                             /* PATCH */
} /* PATCH */

int main(void) {
  unsigned char record[8] = {0};
  if (fread(record, 1, sizeof record, stdin) < 4)
    return 1;
  if (memcmp(record, "KNOW", 4) == 0)
    abort();
  /* New records go here. */
  if (memcmp(record, "NAME", 4) == 0) /* PATCH */
    keep_name(record);                /* PATCH */
  if (is_verbose)                     /* PATCH */
    puts("verbose");                  /* PATCH */
  return 0;
}
