/* The test is in another thread. */
#include "input.h"

#include <pthread.h>

static void *look(void *unused) {
  uint64_t word;
  memcpy(&word, input, sizeof word);
  return (word ^ 0x55) == 0x0123456789abcdef ? input : NULL;
}

int main(int argc, char **argv) {
  read_input(argv);
  pthread_t thread;
  void *found;
  pthread_create(&thread, NULL, look, NULL);
  pthread_join(thread, &found);
  return found ? 42 : 0;
}
