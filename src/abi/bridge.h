/* What a campaign shares with its bridge, a custom mutator inside afl-fuzz.
 *
 * The file starts with a Bridge, which both map. After it the tool appends inputs for the fuzzer,
 * each as a uint32_t size and that many bytes, and then raises `inbox_end`. */
#pragma once

#include "abi/masked.h"

#include <stdatomic.h>
#include <stdint.h>

/* Holds the file's path. */
#define BRIDGE_VARIABLE "BYWAY_BRIDGE"

enum { BRIDGE_SAMPLE_COUNT = 128, BRIDGE_SAMPLE_LIMIT = 1 << 15, BRIDGE_MASKED_COUNT = 8 };

/* An input that the fuzzer ran. The bridge fills an empty one, and the tool empties it. */
typedef struct {
  _Atomic uint32_t size; /* 0 if empty */
  uint8_t bytes[BRIDGE_SAMPLE_LIMIT];
} BridgeSample;

typedef struct {
  _Atomic uint64_t runs;
  _Atomic uint64_t entries;   /* of its queue that the fuzzer has begun to mutate */
  _Atomic uint64_t inbox_end; /* an offset in the file */
  BridgeSample samples[BRIDGE_SAMPLE_COUNT];
  /* A ring that the tool writes and the bridge reads; both counts only rise. */
  _Atomic uint64_t masked_written, masked_read;
  MaskedInput masked[BRIDGE_MASKED_COUNT];
} Bridge;
