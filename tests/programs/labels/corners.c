/* More ways in which labels can change a program, beyond cases/labels/traps.c. */
#include <assert.h>
#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define likely(x) __builtin_expect(!!(x), 1)
#define MAX(a, b) ({ __typeof__(a) left = (a), right = (b); left > right ? left : right; })

struct bits { unsigned long wide : 40; int narrow : 3; bool flag : 1; };
struct pair { int set, unset; };
enum colour { RED, GREEN };

static int global;
static jmp_buf landing;
int never_defined(void);

static int bump(void) { return global += 10; }

static void unspecified_order(int n) {
  int cells[64] = {0};
  global = 1;
  printf("%d ", global + bump());
  printf("%d ", (global + 1) * 2 - bump());
  printf("%d ", global + (n > 0 && bump() > 0));
  global += bump() + n;
  printf("%d ", global);
  global = 1;
  cells[global + 1] = bump();
  printf("%d %d\n", cells[2], cells[12]);
}

static void bit_fields(struct bits bits) {
  printf("%d %d %d\n", (bits.wide - 1) + 1 == 0, bits.narrow - 1 < 0, bits.flag + 1);
  bits.narrow += 1;
  bits.wide <<= 1;
}

/* MemorySanitizer allows copying and adding what was never set, but not branching on it. */
static void passes_along(struct pair *pair) {
  int unset = pair->unset;
  if (!pair->set && unset > 3)
    return;
  pair->unset = pair->set + unset;
}

static int jumps(int n, int after[]) {
  int late;
  if (n > 3)
    goto past;
  {
    int bypassed = 4;
  past:
    if (n <= 3 && bypassed > 2)
      n++;
  }
  if (n == 99 && late > 0)
    return -1;
  switch (n % 4) {
  case 0:
    do {
      n += *after++;
      __attribute__((fallthrough));
    default:
      n -= 3;
    } while (n > 0 && after[0] > 0);
  }
  if (setjmp(landing) == 0 && after)
    longjmp(landing, 1);
  return n;
}

static int forever(int n) {
  while (1)
    if (n++ > 2)
      return n;
}

static int sum(int count, ...) {
  va_list arguments;
  int total = 0;
  va_start(arguments, count);
  for (; count > 0;)
    total += va_arg(arguments, int) * count--;
  va_end(arguments);
  return total;
}

static void types(int n, enum colour colour, unsigned char byte, long long big, char *text) {
  int sized[n + 1], *none = n > 5 ? sized : (void *)(1 - 1);
  struct pair pair = {.set = n + 1, .unset = n < 2};
  __int128 huge = (__int128)big * big;
  _Static_assert(sizeof(n + 1) == sizeof(int) && 1 < 2, "");
  byte += n;
  byte >>= n;
  big <<= n;
  printf("%zu %d %d %d %d\n", sizeof sized, none == NULL, pair.set - pair.unset, huge > 0, byte);
  printf("%d %d %lld\n", _Generic(n + 1L, long: 1, default: 2), colour < GREEN, big / -n);
  printf("%d %d %d\n", text + 1 < text + n, (size_t)-n < strlen(text), MAX(n + 1, MAX(n * 2, 3)));
  printf("%d %d\n", __builtin_constant_p(1 + 2), likely(n > 0 && text[0] == '#') ? 1 : 0);
  if (0 && n > 1)
    never_defined();
  assert(n > 0 && text != NULL);
  errno = 0;
  errno += isalpha((unsigned char)*text) || strcmp(text, "a  \"b") == 0;
  printf("%d\n", errno);
}

static void statements(int n) {
  int i, total = 0;
#pragma GCC unroll 2
  for (i = 0; i < n; i++)
    if (i & 1)
      if (i > 2) total += i; else total--;
    else
      total *= 2;
  for (i = 0;; i++)
    if (i > n) break;
  for (int j = 0, k = n; j < k; j++, k--)
    ;
  switch (n)
  case 5:
  again:
    if (total++ < 4) goto again;
  printf("%d %d\n", i, total);
}

int main(void) {
  struct pair *pair = malloc(sizeof *pair);
  pair->set = 1;
  passes_along(pair);
  free(pair);
  unspecified_order(1);
  bit_fields((struct bits){0, -2, true});
  printf("%d %d %d\n", jumps(4, (int[]){9, 1, 0}), forever(0), sum(2, INT_MAX / 2, -1));
  types(2, RED, 255, 1LL << 40, "# text");
  statements(5);
  return 0;
}
