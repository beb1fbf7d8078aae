/* 160 distinct crashes, once the macros are spread over lines of their own. Right: a run ends near
 * its time or its interrupt, and no crash is only in memory. */
#define ONE(n) if (data[0] == (n)) *(volatile int *)(8ul * (n)) = 1;
#define FOUR(n) ONE(n) ONE(n + 1) ONE(n + 2) ONE(n + 3)
#define TWENTY(n) FOUR(n) FOUR(n + 4) FOUR(n + 8) FOUR(n + 12) FOUR(n + 16)
#define EIGHTY(n) TWENTY(n) TWENTY(n + 20) TWENTY(n + 40) TWENTY(n + 60)
int LLVMFuzzerTestOneInput(const unsigned char *data, unsigned long size) {
  if (size < 2 || data[1] != '!') return 0;
  EIGHTY(1) EIGHTY(81)
  return 0;
}
