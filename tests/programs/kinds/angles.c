/* Binary floats that must land in narrow ranges after pow, floor and sin. */
// flags: -lm
#include "../depth/input.h"

#include <math.h>

int main(int argc, char **argv) {
  struct {
    double level;
    float angle;
  } fields;
  read_input(argv);
  memcpy(&fields, input, sizeof fields);
  float sine = sinf(fields.angle);
  return floor(pow(fields.level, 2.2)) == 123456 && sine > 0.31415F && sine < 0.31416F ? 42 : 0;
}
