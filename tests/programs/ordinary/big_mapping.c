/* Reserves an arena, of which it touches one page, before it reads its input. */
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

int main(void) {
  char *arena = mmap(NULL, 1ul << 30, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (arena == MAP_FAILED)
    return 1;
  return read(0, arena, 15) > 0 && memcmp(arena, "GOOD", 4) == 0 ? 0 : 1;
}
