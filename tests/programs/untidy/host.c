/* Leans on the dynamic loader: it has ifuncs, and a plugin that calls back into it. */
#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>

typedef struct {
  long parts[5];
} Large;

static long plain_last(Large large) {
  return large.parts[4];
}

static int plain_twice(int x) {
  return 2 * x;
}

static void *resolve_last(void) {
  return plain_last;
}

static void *resolve_twice(void) {
  return plain_twice;
}

long last(Large) __attribute__((ifunc("resolve_last")));
int twice(int) __attribute__((ifunc("resolve_twice")));
int (*table[])(int) = {twice};

int host(int x) {
  return x + 1;
}

static void *chosen(void *unused) {
  return unused;
}

int main(int argc, char **argv) {
  void *library = dlopen("./plugin.so", RTLD_NOW);
  int (*plugin)(int) = library ? (int (*)(int))dlsym(library, "plugin") : NULL;
  if (argc < 2 || !plugin || plugin(1) != 2 || last((Large){.parts[4] = 9}) != 9)
    abort();
  pthread_t thread;
  if (table[0](argv[1][0]) == 2 * 'q' && pthread_create(&thread, NULL, chosen, NULL) == 0)
    pthread_join(thread, NULL);
  return 0;
}
