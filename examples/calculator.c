/* A calculator that reads one expression a line from standard input, such as `2 * arcsin(1) / pi`.
 * Its function names are the kind of keyword that mutation does not come upon. */
#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum token { END, NUMBER, NAME, OPERATOR, OPEN, CLOSE };

static const char *at;
static enum token token;
static char text[16];
static double number, last_result;
static int depth;

static void fail(const char *message) {
  fprintf(stderr, "error: %s\n", message);
  exit(1);
}

static void read_number(void) {
  double scale = 1;
  for (number = 0; isdigit((unsigned char)*at); at++)
    number = number * 10 + (*at - '0');
  if (*at == '.')
    for (at++; isdigit((unsigned char)*at); at++)
      number += (*at - '0') * (scale /= 10);
  token = NUMBER;
}

static void read_name(void) {
  size_t size = 0;
  while (islower((unsigned char)*at)) {
    if (size + 1 == sizeof text)
      fail("the name is too long");
    text[size++] = *at++;
  }
  text[size] = '\0';
  token = NAME;
}

static void advance(void) {
  while (*at == ' ')
    at++;
  if (isdigit((unsigned char)*at)) {
    read_number();
    return;
  }
  if (islower((unsigned char)*at)) {
    read_name();
    return;
  }
  switch (*at) {
  case '\0':
  case '\n':
    token = END;
    return;
  case '(':
    token = OPEN;
    break;
  case ')':
    token = CLOSE;
    break;
  case '+':
  case '-':
  case '*':
  case '/':
  case '^':
    token = OPERATOR;
    break;
  default:
    fail("unexpected character");
  }
  text[0] = *at++;
}

static double sum(void);

static double bracketed(void) {
  if (token != OPEN)
    fail("expected (");
  if (++depth > 100)
    fail("too many brackets");
  advance();
  double value = sum();
  if (token != CLOSE)
    fail("expected )");
  depth--;
  advance();
  return value;
}

static double within_one(double value) {
  if (value < -1 || value > 1)
    fail("the argument is out of range");
  return value;
}

static double named(void) {
  char name[sizeof text];
  strcpy(name, text);
  advance();
  if (strcmp(name, "pi") == 0)
    return 4 * atan(1);
  if (strcmp(name, "last") == 0)
    return last_result;
  if (strcmp(name, "sin") == 0)
    return sin(bracketed());
  if (strcmp(name, "cos") == 0)
    return cos(bracketed());
  if (strcmp(name, "sqrt") == 0)
    return sqrt(bracketed());
  if (strcmp(name, "floor") == 0)
    return floor(bracketed());
  if (strcmp(name, "arcsin") == 0)
    return asin(within_one(bracketed()));
  if (strcmp(name, "arccos") == 0)
    return acos(within_one(bracketed()));
  if (strcmp(name, "arctan") == 0)
    return atan(bracketed());
  fail("unknown name");
  return 0;
}

static int take(char symbol) {
  if (token != OPERATOR || text[0] != symbol)
    return 0;
  advance();
  return 1;
}

static double power(void) {
  double sign = take('-') ? -1 : 1, value = number;
  if (token == NUMBER)
    advance();
  else if (token == NAME)
    value = named();
  else
    value = bracketed();
  return sign * (take('^') ? pow(value, power()) : value);
}

static double product(void) {
  for (double value = power();;) {
    if (take('*'))
      value *= power();
    else if (take('/'))
      value /= power();
    else
      return value;
  }
}

static double sum(void) {
  for (double value = product();;) {
    if (take('+'))
      value += product();
    else if (take('-'))
      value -= product();
    else
      return value;
  }
}

int main(void) {
  char line[256];
  while (fgets(line, sizeof line, stdin)) {
    at = line;
    advance();
    last_result = sum();
    if (token != END)
      fail("expected an operator");
    printf("%g\n", last_result);
  }
  return 0;
}
