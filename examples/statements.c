/* Checks a program in a small part of C, from standard input, and counts its statements:
 *
 *   statement:  if (test) statement [else statement]  |  while (test) statement
 *               do statement while (test);  |  { statement... }  |  [test];
 *   test:       letter = test  |  sum [< sum]
 *   sum:        term [+|- term]...
 *   term:       letter  |  number  |  (test)
 *
 * To come to `else`, an input needs a keyword, a whole condition and a whole statement first. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum symbol { DO, ELSE, IF, WHILE, LETTER, NUMBER, OPEN, CLOSE, BEGIN, FINISH, PLUS, MINUS, LESS,
              ASSIGN, SEMICOLON, END };

static const char *const keywords[] = {[DO] = "do", [ELSE] = "else", [IF] = "if", [WHILE] = "while"};
static int next = ' ', depth, statements, alternatives;
static enum symbol symbol;

static void fail(const char *message) {
  fprintf(stderr, "syntax error: %s\n", message);
  exit(1);
}

static enum symbol read_word(void) {
  char word[8];
  size_t size = 0;
  for (; next >= 'a' && next <= 'z'; next = getchar()) {
    if (size + 1 == sizeof word)
      fail("the word is too long");
    word[size++] = (char)next;
  }
  word[size] = '\0';
  for (enum symbol keyword = DO; keyword <= WHILE; keyword++)
    if (strcmp(word, keywords[keyword]) == 0)
      return keyword;
  if (size > 1)
    fail("unknown word");
  return LETTER;
}

static void advance(void) {
  while (next == ' ' || next == '\n')
    next = getchar();
  if (next >= 'a' && next <= 'z') {
    symbol = read_word();
    return;
  }
  if (next >= '0' && next <= '9') {
    while (next >= '0' && next <= '9')
      next = getchar();
    symbol = NUMBER;
    return;
  }
  switch (next) {
  case '(': symbol = OPEN; break;
  case ')': symbol = CLOSE; break;
  case '{': symbol = BEGIN; break;
  case '}': symbol = FINISH; break;
  case '+': symbol = PLUS; break;
  case '-': symbol = MINUS; break;
  case '<': symbol = LESS; break;
  case '=': symbol = ASSIGN; break;
  case ';': symbol = SEMICOLON; break;
  case EOF: symbol = END; return;
  default: fail("unexpected character");
  }
  next = getchar();
}

static void descend(void) {
  if (++depth > 200)
    fail("nested too deeply");
}

static void test(void);

static void condition(void) {
  if (symbol != OPEN)
    fail("expected (");
  advance();
  test();
  if (symbol != CLOSE)
    fail("expected )");
  advance();
}

static void term(void) {
  if (symbol == LETTER || symbol == NUMBER)
    advance();
  else
    condition();
}

static void sum(void) {
  for (term(); symbol == PLUS || symbol == MINUS; term())
    advance();
}

static void test(void) {
  int is_letter = symbol == LETTER;
  descend();
  sum();
  if (symbol == ASSIGN && is_letter) {
    advance();
    test();
  } else if (symbol == LESS) {
    advance();
    sum();
  }
  depth--;
}

static void semicolon(void) {
  if (symbol != SEMICOLON)
    fail("expected ;");
  advance();
}

static void statement(void);

static void alternative(void) {
  alternatives++;
  advance();
  statement();
}

static void statement(void) {
  descend();
  statements++;
  if (symbol == IF) {
    advance();
    condition();
    statement();
    if (symbol == ELSE)
      alternative();
  } else if (symbol == WHILE) {
    advance();
    condition();
    statement();
  } else if (symbol == DO) {
    advance();
    statement();
    if (symbol != WHILE)
      fail("expected while");
    advance();
    condition();
    semicolon();
  } else if (symbol == BEGIN) {
    for (advance(); symbol != FINISH;)
      statement();
    advance();
  } else {
    if (symbol != SEMICOLON)
      test();
    semicolon();
  }
  depth--;
}

int main(void) {
  advance();
  statement();
  if (symbol != END)
    fail("expected the end");
  printf("%d statements, %d with else\n", statements, alternatives);
  return 0;
}
