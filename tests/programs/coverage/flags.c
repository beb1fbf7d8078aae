/* Settings that the harness fixes, each by another way. */
#include <stdio.h>
#include <stdlib.h>

enum { OLD = 1, COUNT = 2, CALLS = 4 };

typedef struct {
  int mask;
  char version;
  short is_modern;
} Parser;

static void set_up(Parser *parser, int flags, int mask) {
  parser->mask = mask;
  parser->version = 2;
  if (flags & OLD)
    parser->version = 1;
}

static void detect(Parser *parser) {
  if (parser->version == 2)
    parser->is_modern = 1;
}

int main(void) {
  Parser *parser = calloc(1, sizeof *parser);
  set_up(parser, 0, COUNT);
  detect(parser);
  while (getchar() != EOF) {
    if (parser->mask & CALLS) /* needs CALLS */
      puts("call");
    if (!parser->is_modern) /* needs OLD */
      puts("old");
  }
  return 0;
}
