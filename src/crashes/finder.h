/* Who found an input. */
#pragma once

typedef enum {
  FINDER_GIVEN, /* the user, or an earlier run */
  FINDER_SEARCH,
  FINDER_FUZZER,
  FINDER_LABELS, /* the search of the second phase */
  FINDER_FAULTS, /* the search, where it solved for the fault itself */
  FINDER_PEERS,
  FINDER_COUNT
} Finder;

/* As in JSON. */
static inline const char *finder_name(Finder finder) {
  static const char *const names[FINDER_COUNT] = {
      [FINDER_GIVEN] = "given",   [FINDER_SEARCH] = "search", [FINDER_FUZZER] = "fuzzer",
      [FINDER_LABELS] = "labels", [FINDER_FAULTS] = "faults", [FINDER_PEERS] = "peers"};
  return names[finder];
}
