/* Tests that only the command line or the environment decides, for the input "a" in a file. */
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

static int level, is_loud;

static void configure(void) {
  if (getenv("TOOL_DEBUG")) /* variable */
    is_loud = 1;
}

int main(int count, char **words) {
  static const struct option options[] = {{"level", 1, NULL, 256}, {0}};
  int option, is_hex = 0, is_quoted = 0;
  struct stat status;
  configure();
  if (stat("/nonexistent/toolrc", &status) == 0) /* file */
    puts("settings");
  while ((option = getopt_long(count, words, "xq", options, NULL)) != -1) /* any option */
    if (option == 'x')
      is_hex = 1;
    else if (option == 'q')
      is_quoted = 1;
    else if (option == 256)
      sscanf(optarg, "%d", &level);
  FILE *file = fopen(words[optind], "r");
  if (!file) /* failing call */
    return 1;
  if (fgetc(file) == '"')
    is_quoted = 1;
  if (is_hex) /* needs -x */
    puts("hex");
  if (level > 3) /* needs --level */
    puts("deep");
  if (is_loud) /* variable */
    puts("loud");
  if (is_quoted) /* either way */
    puts("quoted");
  return 0;
}
