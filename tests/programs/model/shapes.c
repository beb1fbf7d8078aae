/* Entries whose inter paths can be counted by eye: "all" with infeasible ones, and "feasible". */
#include <stdlib.h>
#include <string.h>

int external(void);
static int total;

static int same(const char *a, const char *b) {
  while (*a && *a == *b)
    a++, b++;
  return *a == *b;
}

static int token(const char *in) {
  switch (in[0]) {
  case '+': return 10;
  case '-': return 20;
  default: return 30;
  }
}

static void check(const char *in) {
  if (in[0] == '!')
    exit(1);
}

static int twice(int n) { return 2 * n; }

void one_byte(const char *in) { /* all: 4, feasible: 3 */
  if (in[0] == 'a') total++;
  if (in[0] == 'b') total--;
}

void overwritten(char *in, char *other) { /* all: 4, feasible: 4 */
  if (in[0] == 'a') other[0] = 'b';
  if (in[0] == 'b') total--;
}

void returned(const char *in) { /* all: 9, feasible: 3 */
  int kind = token(in);
  if (kind == 10) total++;
  else if (kind == 20) total--;
}

void folded(const char *in) { /* all: 2, feasible: 2 */
  if (external()) total = twice(total);
  if (external()) total--;
  if (in[0] == 'a') total++;
}

void loop(const char *in) { /* all: 6, feasible: 6 */
  while (*in != ';')
    if (*in++ == 'a') total++;
  if (in[1] == 'x') total++;
}

void halting(const char *in) { /* all: 3, feasible: 3 */
  check(in);
  if (in[1] == 'a') total++;
}

void nested(const char *in) { /* all: 3, feasible: 3 */
  if (in[0] == '(') {
    nested(in + 1);
    if (in[1] == ')') total++;
  }
}

void indirect(const char *in) { /* all: 6, feasible: 5 */
  void (*const handlers[])(const char *) = {one_byte, folded};
  handlers[external()](in);
  if (external()) exit(0);
}

int main(int count, char **words) {
  const char *in = words[count - 1];
  for (int i = 0; i < twice(2); i++)
    for (const char *at = in; *at; at++)
      if (*at == '#') break;
      else if (*at == '\\') goto done;
  check(in);
  if (same(in, "go") || token(in + 2) == 10) nested(in);
done:
  return total;
}

int external(void) { return rand() & 1; }
