/* Judges a password from standard input by a site's rules. */
#include <stdio.h>

enum { LENGTH = 8 };

static int is_digit(char letter) {
  return letter >= '0' && letter <= '9';
}

static int is_well_known(const char *password) {
  if (password[0] == 'P' && password[1] == 'a' && password[2] == 's')
    return 1;
  return 0;
}

static const char *judge(const char *password) {
  if (password[0] < 'A' || password[0] > 'Z')
    return "it must start with a capital";
  for (int i = 1; i < LENGTH; i++)
    if (password[i] == ' ')
      return "it must have no spaces";
  if (!is_digit(password[LENGTH - 2]))
    return "it must have a digit second to last";
  if (password[LENGTH - 1] != '!' && password[LENGTH - 1] != '?')
    return "it must end with ! or ?";
  if (is_well_known(password))
    return "it is too easy to guess";
  return NULL;
}

int main(void) {
  char password[LENGTH + 1] = {0};
  fread(password, 1, LENGTH, stdin);
  const char *complaint = judge(password);
  if (complaint) {
    printf("refused: %s\n", complaint);
    return 1;
  }
  puts("accepted");
  return 0;
}
