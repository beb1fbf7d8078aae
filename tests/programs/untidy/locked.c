/* One branch that only the word "sesame" takes. The test is made in libc, out of byway's sight, and
 * the word is not in the program. */
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <wchar.h>

static int inside(void) {
  return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  char word[8] = "";
  wchar_t wide[8] = L"";
  memcpy(word, data, size < 6 ? size : 6);
  swprintf(wide, 8, L"%s", word);
  uint64_t hash = 0;
  for (int i = 0; i < 6; i++)
    hash = (hash ^ hash >> 7) * 1000003 + (uint64_t)wide[i];
  return hash == 0x433a51fde9137cab ? inside() : 0;
}
