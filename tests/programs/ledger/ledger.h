/* The program that the files in tests/releases were made from, so it must never change. It includes
 * no header of the system, as its records hold all the text that was compiled. */
typedef unsigned long Size;

long read(int descriptor, void *buffer, Size size);
int open(const char *path, int flags, ...);
int memcmp(const void *a, const void *b, Size size);
int strverscmp(const char *a, const char *b);
int puts(const char *text);

extern int is_audited;
int book(const char *entry, long size);

static inline int is_large(int amount) {
  return amount > 50 || amount < -50;
}
