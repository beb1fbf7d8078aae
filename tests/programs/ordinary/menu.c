/* An interactive program that never looks for the end of its input. -DREAD=N says how it reads. */
#define _GNU_SOURCE
#include <stdio.h>
#include <unistd.h>

static int choose(void) {
  static char *long_line;
  static size_t room;
  char line[16] = "";
  switch (READ) {
  case 0: return getchar();
  case 1: return getc_unlocked(stdin);
  case 2: fgets(line, sizeof line, stdin); break;
  case 3: scanf(" %c", line); break;
  case 4: fread(line, 1, 1, stdin); break;
  case 5: read(0, line, 1); break;
  case 6: return getline(&long_line, &room, stdin) > 0 ? *long_line : 0;
  }
  return line[0];
}

int main(void) {
  for (;;) {
    int choice = choose();
    if (choice == 'q')
      return 7;
    if (choice == 'h')
      puts("q quits");
  }
}
