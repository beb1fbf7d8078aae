/* Blockers that no search lifts, for the input "ab". Each test's comment has its reason. */
#include <stdio.h>
#include <stdlib.h>

enum { PLAIN = 1, QUOTED };

typedef struct {
  char *letters;
  size_t count, room;
} Word;

typedef struct {
  const char *name;
  int mode, depth;
} Lexer;

static volatile int sink;

static void grow(Word *word) {
  word->letters = realloc(word->letters, word->room *= 2);
}

static void add(Word *word, int letter) {
  if (word->count == word->room) /* capacity */
    grow(word);
  word->letters[word->count++] = (char)letter;
}

/* A loop that reallocates does not test for a full buffer. */
static void pad(Word *word, size_t count) {
  for (size_t i = 2; i < count * word->count; i++) /* unknown */
    word->letters = realloc(word->letters, 64);
}

static void quote(Lexer *lexer) {
  lexer->mode = QUOTED;
  sink = lexer->mode;
  lexer->mode = PLAIN;
}

static void finish(const Lexer *lexer) {
  if (!lexer->name) /* unset */
    sink = 1;
  if (lexer->mode == QUOTED) /* state */
    sink = 2;
  if (lexer->depth != 1) /* unreached */
    sink = 6;
}

static int read_number(const unsigned char *bytes) {
  int number = 0;
  for (int i = 0; i < 2; i++)
    number = number * 256 + bytes[i];
  return number;
}

int main(void) {
  Word word = {malloc(16), 0, 16};
  Lexer *lexer = calloc(1, sizeof *lexer);
  unsigned char bytes[2] = {0};
  char number[16];
  fread(bytes, 1, 2, stdin);
  if (bytes[0] < 300) {
    lexer->name = "standard input";
    lexer->depth = 1;
  }
  if (read_number(bytes) == 80000)
    lexer->depth = 2;
  add(&word, bytes[0]);
  pad(&word, word.count);
  quote(lexer);
  finish(lexer);
  if (bytes[0] > bytes[1])
    return 1;
  if (bytes[0] - bytes[1] == 3) /* contradicted by a test */
    sink = 3;
  if (read_number(bytes) > 70000) /* contradicted by its range */
    sink = 4;
  if (sprintf(number, "%d", bytes[0]) < 0) /* environment */
    sink = 5;
  return 0;
}
