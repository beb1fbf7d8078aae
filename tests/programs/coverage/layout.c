/* Lines without code of their own, to be counted as llvm-cov counts them. */
#include <stdio.h>

static int
classify(int letter,
         int fallback)
{
  int kind;

  // a comment
  switch (letter)
  {
    case 'a':
    case 'b':
      kind = 1;
      break;
    case 'c':
      kind = 2;
      break;
    default:
      kind = fallback;
      break;
  }
#if 0
  puts("left out");
#endif
  return kind;
}

static void never(void) {
  int unused;
  puts("{");
}

int main(void) {
  int letter = getchar(), width, height;
  if (letter == 'z') {
    never();
    return 1;
  } else {
    printf("%d and %s\n",
           classify(letter, 0),
           "more");
  }
  if (letter == 'c')
  {
    width = 2;
    height = 3;
  }
  else
  {
    width = height = 1;
  }
  if (letter != 'q')
    width += letter;
  else
    width = 0;
  if (letter > 0)
    if (letter == 'y')
      puts("nested");
  /* a comment
     of two lines */
  for (int i = 0; i < width; i++) {
    if (i == 2)
      break;
  }
  return width * height == 0;
}
