/* Each "expect" gives the share of the first side of the one branch on its line, or says that the
 * branch is independent of the input. */
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct header { unsigned magic; unsigned short kind; };
struct parser { const char *text; int verbose, depth; };
struct record { unsigned size; char *name; };
static const unsigned char classes[256] = {['a'] = 1, ['b'] = 1, ['c'] = 1, ['d'] = 1};
static const int widths[] = {1, 2, 4, 4, 8};
static volatile int hits;

static int kind_of(int c) {
  if (c == 'x') /* expect: 1/256 */
    return 1;
  if (c > 127) /* expect: 1/2 */
    return 2;
  return 0;
}

static int same(const char *a, const char *b) {
  while (*a && *a == *b)
    a++, b++;
  return *a == *b;
}

static void parse(struct parser *parser) {
  if (parser->verbose) hits++; /* expect: independent */
  if (parser->text[0] == '{') hits++; /* expect: 1/256 */
}

static void by_pointer(unsigned char c) {
  if (c < 64) hits++; /* expect: 1/4 */
}

int main(int argc, char **argv) {
  unsigned char in[64];
  char *text = (char *)in;
  struct header header;
  if (argc > 1) hits++; /* expect: independent */
  if (getenv("HOME")) hits++; /* expect: independent */
  fread(in, 1, sizeof in, stdin);
  memcpy(&header, in, sizeof header);
  if (header.magic == 0xcafe) hits++; /* expect: 1/4294967296 */
  if (header.kind < 16) hits++; /* expect: 16/65536 */
  if (in[0] + in[1] == 3) hits++; /* expect: 4/65536 */
  if ((in[2] & 3) == 1) hits++; /* expect: 1/4 */
  if (in[3] % 10 == 0) hits++; /* expect: 26/256 */
  if (text[4] < 0) hits++; /* expect: 1/2 */
  if (in[5] != 1000) hits++; /* expect: 1/1 */
  if (classes[in[6]]) hits++; /* expect: 4/256 */
  if (widths[header.kind] == 4) hits++; /* expect: 2/5 */
  if (isdigit(in[7])) hits++; /* expect: 10/256 */
  if ((isalpha)(in[8])) hits++; /* expect: 52/256 */
  if (tolower(in[9]) == 'q') hits++; /* expect: 2/256 */
  if (kind_of(in[10]) == 1) hits++; /* expect: 1/3 */
  if (kind_of(in[11]) == 7) hits++; /* expect: 1/3 */
  if (getchar() == 'a') hits++; /* expect: 1/256 */
  if (getchar() == EOF) hits++; /* expect: 1/256 */
  if (strcmp(text, "abc") == 0) hits++; /* expect: 1/16777216 */
  if (strncmp(text, "abcdef", 2) == 0) hits++; /* expect: 1/65536 */
  if (memcmp("a\0c", text, 3) == 0) hits++; /* expect: 1/16777216 */
  if (same(text, "ab")) hits++; /* expect: 1/65536 */
  if (strchr(text, ':')) hits++; /* expect: 1/2 */
  switch (in[12]) { case 1: case 2: hits++; break; case 3: hits--; } /* expect: 253/256 */
  char *copy = malloc(in[13]);
  if (copy) hits++; /* expect: independent */
  struct record *record = malloc(sizeof *record);
  fread(record, 4, 1, stdin);
  if (record->size == 9) hits++; /* expect: 1/4294967296 */
  struct parser parser = {text, argc, 0};
  parse(&parser);
  void (*volatile handler)(unsigned char) = by_pointer;
  handler(in[14]);
  return argv == NULL;
}
