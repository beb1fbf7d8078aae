/* What the probe, the coverage build, counts and reports.
 *
 * A *point* is an outcome of a site, or else, numbered after those, the entry of a function or an
 * exit status. A *feature* is a point in one calling context, and has a one-byte counter. Each
 * function has a region of counters per context: the first says that it was entered, and the rest
 * are its outcomes. Entering a region puts it on a list, so that a run costs in proportion to what
 * it touched, however large the program. The entries of constant tables are features too; they
 * share one point, the last, and their regions belong to a function numbered after the real ones.
 *
 * The probe itself compares each run with the highest counts seen so far, and reports only what
 * exceeds them. It keeps several coverage maps, because parsers carry on after an error: on one
 * map, broken inputs would take all the novelty before a sound one came to it. */
#pragma once

#include <stdint.h>

typedef enum {
  SEEN_ANY,   /* in any run that ended normally */
  SEEN_CLEAN, /* before the run's first message of failure */
  SEEN_VALID, /* in a run with no such message and exit status 0, that did not stop short */
  SEEN_FAULT, /* in a run that crashed or hung */
  COVERAGE_MAP_COUNT
} CoverageMap;

enum { REGION_ALIGNMENT = 16, EXIT_STATUS_COUNT = 256 };
enum { TABLE_REGION_ENTRIES = 32, TABLE_REGION_SIZE = TABLE_REGION_ENTRIES + REGION_ALIGNMENT };

typedef struct {
  uint32_t first_outcome, outcome_count;
} ProbeFunction;

/* An entry in the list of regions. */
typedef struct {
  uint32_t offset, function;
} ProbeRegion;

/* The start of the probe's memory. The counters follow the list. */
typedef struct {
  uint64_t count;
  ProbeRegion regions[];
} ProbeList;

/* Emitted by the instrumentation as __byway_layout. */
typedef struct {
  uint32_t site_count, outcome_count, function_count;
  uint32_t list_capacity;
  uint32_t counters_offset, counters_size; /* the last EXIT_STATUS_COUNT belong to no function */
  uint32_t memory_size;                    /* of __byway_memory; whole pages */
  ProbeFunction functions[];
} ProbeLayout;

typedef struct {
  uint32_t feature, point;
  uint8_t map; /* a CoverageMap */
  uint8_t count;
  uint8_t before; /* the highest count that was no news */
} Finding;

/* Has a site take one side whatever its condition, so that candidates get past a checksum. */
typedef struct {
  uint32_t site;
  uint32_t side; /* 0 for true, 1 for false, or BYPASS_LIFTED */
} Bypass;

enum { BYPASS_LIFTED = 2 };
enum { BYPASS_LIMIT = 32, WANTED_LIMIT = 24, FULLEST_LIMIT = 8, FINDING_LIMIT = 1 << 21 };

typedef struct {
  uint32_t list_all;     /* report every feature, on SEEN_ANY, and leave what was seen as it is */
  uint32_t list_clean;   /* with that, report on SEEN_CLEAN too what a first message comes after */
  uint32_t judges_calls; /* of the harness; see runtime/probe/calls.c */
  uint64_t fullest[FULLEST_LIMIT]; /* sets of those; the probe's own */
  uint32_t bypass_count;
  Bypass bypasses[BYPASS_LIMIT];
  uint32_t wanted_count;
  Finding wanted[WANTED_LIMIT];
  Finding findings[FINDING_LIMIT];
} ProbeArea;

/* Where the seen map keeps a feature's highest count. Maps alternate in blocks, so that the
 * place does not depend on the number of features. */
static inline uint64_t probe_seen_index(uint32_t feature, unsigned map) {
  uint64_t block = feature / REGION_ALIGNMENT;
  return (block * COVERAGE_MAP_COUNT + map) * REGION_ALIGNMENT + feature % REGION_ALIGNMENT;
}
