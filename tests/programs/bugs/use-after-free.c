/* Every command is harmless alone; a mark survives the growth of the buffer that it points into. */
/* solved: index 0 of 64 bytes, after their release */
#include "bug.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  size_t room = 64, used = 0;
  uint8_t *text = malloc(room), *mark = NULL;
  for (size_t i = 0; i + 2 <= size; i += 2) {
    if (data[i] == 'a' && data[i + 1] == '+') {
      if (used == room) {
 text = realloc(text, room *= 2);
 mark = CORRECT ? NULL : mark;
}
      text[used++] = 1;
    } else if (data[i] == 'm' && data[i + 1] == '=') mark = text;
    else if (data[i] == 'g' && data[i + 1] == '?' && mark) *(volatile uint8_t *)mark;
    else break;
  }
  free(text);
  return 0;
}
