/* Reads its numbers digit by digit, each in another base, and wants long ones. */
#include <stdio.h>

static const unsigned char *at;

static unsigned long number(unsigned base) {
  unsigned long value = 0;
  for (;; at++) {
    if (*at >= '0' && *at <= '9' && *at - '0' < base)
      value = value * base + (*at - '0');
    else if (base == 16 && *at >= 'a' && *at <= 'f')
      value = value * 16 + (*at - 'a') + 10;
    else
      return value;
  }
}

int main(int argc, char **argv) {
  static unsigned char text[256];
  fread(text, 1, sizeof text - 1, fopen(argv[1], "rb"));
  at = text;
  if (number(10) != 907215348861 || *at++ != ':' || number(16) != 0x7a91c04e5d || *at++ != ':')
    return 1;
  switch (number(8)) {
  case 0644:
    return 2;
  case 07531246701:
    return 42;
  }
  return 1;
}
