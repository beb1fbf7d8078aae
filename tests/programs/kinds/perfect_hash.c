/* A hash picks one entry of a constant table, through a table of numbers, and only that entry is
 * compared. Two particular keywords must follow each other. */
#include "../depth/input.h"

#define FOUR(stem) {stem "-in"}, {stem "-out"}, {stem "-up"}, {stem "-down"}
#define SIXTEEN(stem) FOUR(stem "get"), FOUR(stem "set"), FOUR(stem "add"), FOUR(stem "cut")
static const struct {
  const char *name;
} keywords[] = {SIXTEEN("re"), SIXTEEN("un"), SIXTEEN("pre"), SIXTEEN("post")};
static uint16_t numbers[1024];

static unsigned hash_of(const char *text) {
  unsigned hash = 0;
  while (*text)
    hash = hash * 131 + (uint8_t)*text++;
  return hash ^ hash >> 11;
}

static int find(const char *text) {
  unsigned number = text ? numbers[hash_of(text) & 1023] : 0;
  return number && strcmp(keywords[number - 1].name, text) == 0 ? (int)number : 0;
}

int main(int argc, char **argv) {
  for (int i = 64; i--;)
    numbers[hash_of(keywords[i].name) & 1023] = (uint16_t)(i + 1);
  read_input(argv);
  if (find(strtok((char *)input, " ")) != 3)
    return 1;
  return find(strtok(NULL, " ")) == 38 ? 42 : 0;
}
