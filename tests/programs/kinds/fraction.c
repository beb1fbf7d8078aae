/* A length in inches, read as an integer and a divisor, and then converted in 32 bits. */
#include "../depth/input.h"

int main(int argc, char **argv) {
  long digits = 0, divisor = 1;
  read_input(argv);
  const uint8_t *next = input;
  for (int has_point = 0; next < input + 12; next++) {
    if (*next == '.' && !has_point++)
      continue;
    if (*next < '0' || *next > '9')
      break;
    digits = digits * 10 + (*next - '0');
    divisor *= has_point ? 10 : 1;
  }
  float millimetres = (float)digits / (float)divisor * 25.4F;
  return millimetres >= 2971.5F && millimetres <= 2971.6F ? 42 : 0;
}
