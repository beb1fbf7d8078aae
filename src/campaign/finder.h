/* Who found an input. */
#pragma once

typedef enum {
  FINDER_GIVEN, /* the user, or an earlier run */
  FINDER_SEARCH,
  FINDER_FUZZER,
  FINDER_LABELS, /* the search of the second phase */
  FINDER_PEERS,
  FINDER_COUNT
} Finder;

/* As in JSON. */
static inline const char *finder_name(Finder finder) {
  static const char *const names[FINDER_COUNT] = {"given", "search", "fuzzer", "labels", "peers"};
  return names[finder];
}
