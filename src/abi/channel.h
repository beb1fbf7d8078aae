/* How the tool hands inputs to a variant of the program, and gets the results.
 *
 * The two share a Channel in memory and a socket. The tool fills in a batch of jobs and sends a
 * byte; the variant runs them all and sends one back. Batches matter: on one core a round trip
 * costs about as much as a run. The target can write to all of this, so the tool trusts none of it.
 */
#pragma once

#include "abi/options.h"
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
  ENDING_CUT_SHORT, /* at the end of its first pass, as Job.wants_one_pass allows */
} Ending;

/* What else is known of how a run ended, as bits. */
enum {
  TRAIT_STACK_OVERFLOW = 1 << 0,
  TRAIT_NULL = 1 << 1,          /* the faulting address is in the first pages */
  TRAIT_WRITE = 1 << 2,         /* the faulting access was a write */
  TRAIT_WILD_JUMP = 1 << 3,     /* it called or returned to an address that holds no code */
  TRAIT_SMASHED = 1 << 4,       /* the stack could not be followed to its end */
  TRAIT_NO_MEMORY = 1 << 5,     /* the last call to fail was refused memory */
  TRAIT_IN_CHILD = 1 << 6,      /* what crashed was a process that the program had forked */
  TRAIT_IN_LIBRARY = 1 << 7,    /* it crashed in a shared library, which the first frame called */
  TRAIT_LEFT = 1 << 8,          /* it ended its process, as a harness that calls exit does */
  TRAIT_FROM_SNAPSHOT = 1 << 9, /* it skipped what comes before its input is touched */
  TRAIT_SECOND_PASS = 1 << 10,  /* it came to go over its input again; see guest/passes.c */
  TRAIT_QUIET_FIRST_PASS = 1 << 11, /* and had shown nothing new by then */
  TRAIT_STOPPED_SHORT = 1 << 12, /* the harness made fewer calls than it can; see probe/calls.c */
};

enum { BATCH_LIMIT = 512, FRAME_LIMIT = 12, PATH_LIMIT = 4096 };

typedef struct {
  uint32_t offset, size;  /* in Channel.inputs */
  uint8_t wants_one_pass; /* it may end where a second pass begins, unless the first showed news */

  uint8_t ending; /* an Ending */
  uint8_t code;
  uint8_t complained;   /* it issued a message of failure */
  uint8_t kept;         /* it has every feature in ProbeArea.wanted */
  uint8_t fatal_signal; /* that it got and did not recover from, whatever its exit status */
  uint16_t traits;
  uint32_t nanoseconds; /* saturating */
  uint32_t breadth;     /* how many regions of counters it touched */
  uint32_t edge_set;    /* of a probe: a hash of which counters it touched */
  uint32_t first_finding, finding_count;
  /* Where it crashed or hung: addresses in the variant, innermost first, then zeros. */
  uint32_t frames[FRAME_LIMIT];
} Job;

/* Whether runs may start from a snapshot (see guest/snapshot.h), and how its gain is estimated. */
typedef enum { SNAPSHOTS_NONE, SNAPSHOTS_BY_CLOCK, SNAPSHOTS_BY_COUNT } Snapshots;

/* A fork would lose the threads that a program starts before its first input. With this in the
 * environment, the server comes before the program's constructors, and each child runs those. */
#define EARLY_SERVER_VARIABLE "BYWAY_EARLY_SERVER"

typedef struct {
  uint32_t delivery;      /* a Delivery */
  uint32_t fresh;         /* fork for each job; otherwise a process runs many */
  uint32_t snapshots;     /* a Snapshots */
  uint32_t memory_mb;     /* 0 for no limit */
  uint32_t studies_hangs; /* of a run that hangs, report only what it did after the time limit */
  uint32_t has_options;   /* an input may bring some; see abi/options.h */
  char input_path[PATH_LIMIT];
  char home[PATH_LIMIT]; /* where the user started byway */
} Setup;

/* Why a variant gave up. It counts only under the mark, which a stray write is unlikely to leave.
 */
#define REFUSAL_MARK 0x6c61737566657221
typedef struct {
  uint64_t mark;
  int32_t reason; /* an errno */
  char what[256];
} Refusal;

/* What the program was not allowed to do, since the tool last looked. */
typedef struct {
  uint32_t socket;       /* to open one */
  char path[PATH_LIMIT]; /* to write there; the first such, or empty */
} Denial;

typedef struct {
  Setup setup; /* read once, at the start */

  uint32_t wall_limit_ms, cpu_limit_ms; /* of each job */
  uint32_t routine_messages; /* so many messages of failure come whatever the input; skip them */
  uint32_t job_count;
  uint32_t finding_count;      /* of the whole batch, in ProbeArea.findings */
  volatile uint32_t cursor;    /* the job that runs, or is next */
  volatile uint32_t running;   /* a number that differs from job to job; 0 between jobs */
  volatile uint64_t started;   /* when that job began, in nanoseconds of CLOCK_MONOTONIC */
  uint32_t needs_early_server; /* why it ended at the start; see EARLY_SERVER_VARIABLE */
  uint32_t snapshot_failures;  /* snapshots that soon could not be gone back to */
  Refusal refusal;
  Denial denial;
  DeclaredOptions declared;
  Job jobs[BATCH_LIMIT];

  union {
    ProbeArea probe;
    TraceArea trace;
  };
  uint8_t inputs[];
} Channel;
