/* On some inputs, writes noise over the memory that it shares with byway, as a wild pointer may. */
#include <stdint.h>
#include <stdio.h>
#include <string.h>

static void scribble(uint64_t *start, size_t words, uint64_t noise) {
  size_t reach = words;
  for (int round = 0; round < 400; round++, reach = reach > 8 ? reach * 7 / 8 : words) {
    noise = noise * 6364136223846793005 + 1442695040888963407;
    start[(noise >> 20) % reach] = noise >> noise % 61;
  }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  uint64_t noise = size;
  for (size_t i = 0; i < size && i < 8; i++)
    noise = noise * 31 + data[i];
  if (size < 2 || data[0] % 4 != 1)
    return 0;
  FILE *maps = fopen("/proc/self/maps", "r");
  char line[512];
  for (uintptr_t start, end; maps && fgets(line, sizeof line, maps);)
    if (strstr(line, " rw-s ") && sscanf(line, "%lx-%lx", &start, &end) == 2)
      scribble((uint64_t *)start, (end - start) / 8, noise);
  if (maps)
    fclose(maps);
  return 0;
}
