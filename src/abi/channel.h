/* How the tool hands inputs to a variant of the program, and gets the results.
 *
 * The two share a Channel in memory and a socket. The tool fills in a batch of jobs and sends a
 * byte; the variant runs them all and sends one back. Batches matter: on one core a round trip
 * costs about as much as a run. The target can write to all of this, so the tool trusts none of it.
 */
#pragma once

#include "abi/probe.h"
#include "abi/trace.h"

/* Descriptors that a variant starts with. */
enum { DESCRIPTOR_SEEN = 197, DESCRIPTOR_SOCKET = 198, DESCRIPTOR_CHANNEL = 199 };

/* In an argument, these stand for the input's file and for the input itself. */
#define PLACEHOLDER_FILE "@@"
#define PLACEHOLDER_ARGUMENT "@arg"

typedef enum { DELIVERY_HARNESS, DELIVERY_FILE, DELIVERY_ARGUMENT, DELIVERY_STDIN } Delivery;

typedef enum {
  ENDING_NONE,     /* not run */
  ENDING_EXITED,   /* returned or called exit; `code` is the status */
  ENDING_REJECTED, /* the harness returned -1 */
  ENDING_CRASHED,  /* `code` is the signal */
  ENDING_TIMED_OUT,
} Ending;

enum { BATCH_LIMIT = 512, FRAME_LIMIT = 12, PATH_LIMIT = 4096 };

typedef struct {
  uint32_t offset, size; /* in Channel.inputs */

  uint8_t ending; /* an Ending */
  uint8_t code;
  uint8_t complained;       /* it issued a message of failure */
  uint8_t kept;             /* it has every feature in ProbeArea.wanted */
  uint8_t overflowed_stack; /* the reason for its crash */
  uint32_t nanoseconds;     /* saturating */
  uint32_t breadth;         /* how many regions of counters it touched */
  uint32_t first_finding, finding_count;
  /* Where it crashed or hung: addresses in the variant, innermost first, then zeros. */
  uint32_t frames[FRAME_LIMIT];
} Job;

typedef struct {
  uint32_t delivery;  /* a Delivery */
  uint32_t fresh;     /* fork for each job; otherwise a process runs many */
  uint32_t memory_mb; /* 0 for no limit */
  char input_path[PATH_LIMIT];
  char home[PATH_LIMIT]; /* where the user started byway */
} Setup;

typedef struct {
  Setup setup; /* read once, at the start */

  uint32_t wall_limit_ms, cpu_limit_ms; /* of each job */
  uint32_t routine_messages; /* so many messages of failure come whatever the input; skip them */
  uint32_t job_count;
  uint32_t finding_count;    /* of the whole batch, in ProbeArea.findings */
  volatile uint32_t cursor;  /* the job that runs, or is next */
  volatile uint32_t running; /* a number that differs from job to job; 0 between jobs */
  Job jobs[BATCH_LIMIT];

  union {
    ProbeArea probe;
    TraceArea trace;
  };
  uint8_t inputs[];
} Channel;
