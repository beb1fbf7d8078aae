/* The input is printed into a variable of the environment, and taken back from there. */
#include "../depth/input.h"

int main(int argc, char **argv) {
  static char setting[96];
  read_input(argv);
  snprintf(setting, sizeof setting, "%s=%d:%.40s", "QUERY", 7, (char *)input);
  putenv(setting);
  const char *query = getenv("QUERY") + 2;
  int is_right = strncmp(query, "page=", 5) == 0 && strtol(query + 5, NULL, 16) == 0xfaded;
  unsetenv("QUERY");
  return is_right ? 42 : 0;
}
