/* Conditions of every shape. A comment gives the columns of the sites on its line, and a line
 * without one has none. The program prints a digest of everything that it computes. */
#include <stdarg.h>
#include <stdio.h>

static int last_atom(int a, int b) {
  return a && b; /* sites: 10 15 */
}

static int nested(int a, int b, int c) {
  return a > 1 && !(b == 2 || c); /* sites: 10 21 31 */
}

static int choice(int a, int b) {
  int first = a ? 4 : 5; /* sites: 15 */
  return first + (a && b < 2 ? 7 : 9); /* sites: 19 24 */
}

static int loops(int a, int b) {
  int turns = 0;
  while (a < 5 && b) /* sites: 10 19 */
    a++, b--, turns++;
  do
    turns += 2;
  while (!(turns > 9 || a == 1)); /* sites: 12 25 */
  return turns;
}

static int hinted(int a, int b) {
  if (__builtin_expect(!!(a == 1 || b == 2), 0)) /* sites: 27 37 */
    return 3;
  return (a && b) != 0 || a == 3; /* sites: 11 16 27 */
}

static int constants(int a) {
  do
    a++;
  while (0);
  for (; 1;)
    if (sizeof a == 4)
      return a;
}

static void release(int *value) { *value = 0; }

static int cleanup(int a) {
  for (;; a++) {
    __attribute__((cleanup(release))) int held = a;
    if (held > 2) /* sites: 9 */
      break;
    if (held == 1) /* sites: 9 */
      return 8;
  }
  return a;
}

static int variadic(int count, ...) {
  va_list list;
  va_start(list, count);
  count += va_arg(list, int);
  va_end(list);
  return count;
}

static int computed_goto(int a) {
  static void *const labels[] = {&&again, &&done};
  int sum = 0;
again:
  sum += a & 1 ? 2 : 3; /* sites: 10 */
  goto *labels[a-- <= 0];
done:
  return sum;
}

static int cases(int a) {
  switch (a) { /* sites: 11 */
  case -1:
  case 2:
    return 6;
  }
  return 0;
}

int main(void) {
  unsigned digest = 0;
  for (int i = 0; i < 64; i++) { /* sites: 19 */
    int a = i & 3, b = i >> 2 & 3, c = i >> 4;
    int results[] = {last_atom(a, b), nested(a, b, c), choice(a, b), loops(a, b), hinted(a, b),
                     constants(a), cleanup(a), variadic(a, b), computed_goto(a), cases(a)};
    for (int j = 0; j < 10; j++) /* sites: 21 */
      digest = digest * 31 + (unsigned)results[j];
  }
  printf("%u\n", digest);
}
