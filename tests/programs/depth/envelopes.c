/* Envelopes in envelopes, each a tag, a length and its content, read with a cursor and a pointer to
 * the end. Every field goes through the same helpers, and nothing may be left over. */
#include "input.h"

typedef struct {
  const unsigned char *at, *end;
} Reader;

static int open_envelope(Reader *outer, int tag, Reader *inner) {
  if (outer->end - outer->at < 2 || outer->at[0] != tag ||
      outer->at[1] > outer->end - outer->at - 2)
    return 0;
  inner->at = outer->at + 2;
  outer->at = inner->end = inner->at + outer->at[1];
  return 1;
}

static int letter(Reader *reader, int least, int greatest) {
  return reader->at < reader->end && *reader->at >= least && *reader->at++ <= greatest;
}

static int pair(Reader *reader) {
  return letter(reader, 0x81, 0x84) && letter(reader, 0x91, 0x94);
}

static int stamp(Reader *outer) {
  Reader inner;
  return open_envelope(outer, 0xc1, &inner) && pair(&inner) && pair(&inner) && inner.at == inner.end;
}

static int name(Reader *outer, const char *wanted) {
  Reader inner;
  return open_envelope(outer, 0xc2, &inner) && inner.end - inner.at == (long)strlen(wanted) &&
         !memcmp(inner.at, wanted, strlen(wanted));
}

static int party(Reader *outer, const char *role) {
  Reader inner;
  return open_envelope(outer, 0xc3, &inner) && stamp(&inner) && name(&inner, role) &&
         stamp(&inner) && inner.at == inner.end;
}

static int parties(Reader *outer) {
  Reader inner;
  return open_envelope(outer, 0xc4, &inner) && party(&inner, "sender") &&
         party(&inner, "recipient") && inner.at == inner.end;
}

int main(int argc, char **argv) {
  read_input(argv);
  Reader file = {input, input + size}, body;
  if (open_envelope(&file, 0xc5, &body) && parties(&body) && parties(&body) && body.at == body.end)
    return 42;
  return 1;
}
