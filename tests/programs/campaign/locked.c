/* Reads a file, or standard input. A fuzzer soon gets a '!' in front, but never the key. */
#include <stdint.h>
#include <stdio.h>
#include <string.h>

__attribute__((noinline)) static void unlocked(void) {
  puts("unlocked");
}

int main(int argc, char **argv) {
  uint8_t data[16] = {0};
  uint32_t key;
  FILE *stream = argc > 1 ? fopen(argv[1], "rb") : stdin;
  if (!stream || !fread(data, 1, sizeof data, stream))
    return 1;
  if (data[0] != ' ')
    puts("!");
  memcpy(&key, data + 4, sizeof key);
  if (key * 2654435761U + 99 == 0x5eed5eed)
    unlocked();
  return 0;
}
