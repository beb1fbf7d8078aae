/* What the parts of the search share. */
#pragma once

#include "base/map.h"
#include "base/memory_file.h"
#include "base/random.h"
#include "concolic/lengths.h"
#include "run/trace.h"
#include "search/exchange.h"
#include "search/fragments.h"
#include "search/tally.h"
#include "solver/solver.h"

#include <pthread.h>

/* What an input showed first, from the most telling to the least. */
typedef enum {
  RANK_POINT,    /* a point, or one before any message of failure */
  RANK_PROGRESS, /* a point in a valid or a faulting run, or a step that the probe cannot see */
  RANK_CONTEXT,  /* a point in a new context, before any message */
  RANK_TABLE,    /* a new entry of a table, likewise */
  RANK_REST,     /* a new context after one, or a higher count */
  RANK_NONE,
} Rank;

/* How a candidate was made. */
typedef enum {
  TECHNIQUE_START,
  TECHNIQUE_BRANCH,
  TECHNIQUE_TOKEN,
  TECHNIQUE_VALUE,
  TECHNIQUE_SPLICE,
  TECHNIQUE_HAVOC,
  TECHNIQUE_TRIM,
  TECHNIQUE_NAME,
  TECHNIQUE_DIVE,
  TECHNIQUE_COUNT
} Technique;

typedef struct {
  Technique technique;
  uint32_t focus; /* where the change ends */
  uint32_t word;  /* so many bytes before that belong in the dictionary, if they lead anywhere */
  bool follow;    /* schedule it even if the probe sees nothing new */
  Source source;
} Origin;

/* An input to go on from. It belongs to one worker until its first visit, and is constant after. */
typedef struct {
  Bytes input;
  size_t number; /* its place among all that were scheduled */
  Origin origin;
  Rank rank;
  bool is_valid, faults;
  bool is_trimmed;
  bool is_rich; /* no valid input before it set as much of the program to work for its size */
  uint32_t nanoseconds; /* that a run takes */
  uint32_t distance;    /* to the nearest target */
  uint32_t pressed;     /* an outcome to solve for in any case, plus one */
  uint32_t visits;      /* under the search's lock */
  Findings news;        /* what trimming must keep, the most telling first */
} Entry;

typedef Vec(Entry *) Entries;

/* An input that was confirmed to reach a new point. */
typedef struct {
  Sha1 name;
  char *path; /* if it was read on resuming, as the user may add files of any name; or NULL */
  uint32_t size;
  Indices points;
  Source source;
  bool is_valid, is_dropped;
  double seconds; /* when it was found */
} Seed;

/* An input that crashed or ran long in the probe. */
typedef struct {
  Bytes input;
  bool is_slow;
} Suspect;

/* One that did so in a fresh process, for a cause of its own. */
typedef struct {
  Sha1 name;
  char *cause;
  bool is_hang;
} Fault;

/* The kinds of work that share the time left over by the two best ranks. */
typedef enum {
  ARM_CONTEXT, /* these four are first visits, from the queues in their order */
  ARM_TABLE,
  ARM_REST,
  ARM_HEAVY,
  ARM_REVISIT,
  ARM_HAVOC,
  ARM_RICH,
  ARM_STROLL,
  ARM_DIVE,
  ARM_COUNT,
  ARM_NONE = ARM_COUNT
} Arm;

typedef struct {
  double reward, cost; /* both fade */
  double pass;         /* cost so far, over its share */
} ArmRecord;

typedef struct {
  double priority;
  Entry *entry;
} Waiting;

typedef Vec(Waiting) Queue; /* a heap */

/* There is one for each rank, and one for the entries that are costly to work on. */
enum { QUEUE_HEAVY = RANK_NONE, QUEUE_COUNT };

typedef struct {
  Entries all; /* NULL for one that was given up */
  Queue queues[QUEUE_COUNT];
  double typical_size; /* of the entries of the best rank */
  Entries visited;     /* those worth another visit */
  Entries rich;        /* each the richest of its day */
  ArmRecord arms[ARM_COUNT];
  unsigned busy; /* workers that may yet add entries */
} Schedule;

/* Whether a site checks a checksum. */
enum { CHECK_UNKNOWN, CHECK_POSSIBLE, CHECK_DECIDED };

typedef struct {
  Bypass bypass;
  uint32_t repairs, failures;
} BypassRecord;

typedef struct {
  Reachable *reachable;
  Indices behind; /* for each outcome; 0 until asked for */
  size_t covered; /* when they were last forgotten */
} Prospects;

/* The event that was drawn from those of one slot so far, and their weight in all. */
typedef struct {
  uint32_t event, weight;
} Draw;

/* A label with a site of its own, which was uncovered when last looked at. */
typedef struct {
  uint32_t site, outcome;
  uint32_t showings; /* how often the tracer was told to show it */
} OpenLabel;

typedef struct Worker Worker;

enum { VARIANT_PROBE, VARIANT_TRACER };

struct Search {
  SearchOptions options;
  const Sites *sites;
  uint32_t outcome_count, point_count; /* the point of tables' entries comes after these */
  MemoryFile seen;                     /* the probes' shared map */
  Vec(Worker *) workers;
  Dictionary literals;     /* the program's own */
  struct Witness *witness; /* see targets.h */

  /* Used without the lock. */
  atomic_bool halt;
  atomic_bool input_was_read;
  atomic_bool has_lengths; /* some trace had a span */
  atomic_bool must_fork;   /* runs of `main` in one process differ from fresh ones */
  _Atomic uint32_t reruns_checked, reruns_differing;
  atomic_bool is_drained; /* every entry has had its first visit */
  _Atomic uint64_t runs, traces;
  _Atomic uint64_t runs_by[TECHNIQUE_COUNT], finds_by[TECHNIQUE_COUNT];
  _Atomic int64_t richness; /* the record */
  _Atomic size_t covered_count;
  uint64_t run_limit;
  Tally tries;
  Sieve tried, filed, sums, lost; /* inputs; fragments; values of checksums; functions */
  _Atomic uint8_t *maps;          /* for each point, a bit for each map that a probe saw it on */
  _Atomic uint8_t *checks;        /* for each site */
  uint8_t *covered;               /* for each point; written under the lock, and only ever set */

  pthread_mutex_t lock; /* over all that follows */
  Schedule schedule;
  Fragments fragments;
  Dictionary solved;
  Vec(BypassRecord) bypasses;
  Vec(Seed) seeds;
  size_t distinct_seeds; /* that covered something new; an earlier run's need not have */
  uint8_t *doubts;       /* for each point, how often a fresh process did not confirm it */
  Indices target_seeds;  /* for each target, a seed's index plus one */
  Map faults;            /* the ways of crashing and hanging that were looked into */
  Vec(Fault) causes;
  InputList withheld; /* crashes */
  Strings unmodelled;
  SearchStatus status;
  double started; /* the clock, less the time of earlier calls of search_run */
  double work, work_to_last_find, work_to_renewal; /* in seconds; see worker_clock */
  uint32_t renewals;
  bool is_running, has_begun, ends_when_idle, has_failed;
  Error error;
};

struct Worker {
  Search *search;
  Executor *probe, *fresh, *tracer;
  Solver *solver;
  Random random;

  Bytes candidate; /* the candidate being made */
  Origin origins[BATCH_LIMIT];
  Entries arrivals; /* that wait to be confirmed */
  Vec(Suspect) suspects;

  Trace trace;
  Answer answer;
  Map slots; /* scratch, for one pass over a trace */
  Vec(Draw) draws;
  Bytes is_chosen; /* for each event */
  Places places;
  Spans spans;
  Prospects prospects;
  Vec(OpenLabel) open_labels;
  Vec(Bypass) bypasses; /* as its probe has them */

  double typical_run;   /* in seconds */
  Entry step;           /* a stroll's next, so far */
  uint32_t step_weight; /* of the candidates that it was drawn from */
  double boldness;      /* in trying things again */
  bool is_importing, is_strolling, has_seen_hang;
  double own_work, counted_work, z3_work, hang_work;
  double visit_ends; /* by worker_clock */
  double reward;     /* of the current visit */
};

/* run.c */
/* Ends the search with an error; the first one counts. */
void search_fail(Search *search, const Error *error);
double search_seconds(const Search *search);
/* Ends the search if it has done its job, or cannot. */
void search_review(Search *search);

/* start.c */
/* Learns how the program behaves whatever its input. */
void start_calibrate(Search *search);
void start_from_nothing(Worker *worker);

/* worker.c */
Worker *worker_new(Search *search, unsigned number, Error *error);
void worker_free(Worker *worker);
void worker_work(Worker *worker);
/* Seconds of work: measured, or reckoned from the work done if the search is to be repeatable. */
double worker_clock(const Worker *worker);
/* The time in which nearly every run ends; 0 to give each run the whole time limit. */
uint32_t worker_quick_limit_ms(const Worker *worker);
bool worker_should_stop(const Worker *worker);

/* schedule.c */
typedef struct {
  Entry *entry;
  Arm arm;
  bool is_first;
} Visit;

void schedule_add(Worker *worker, Entry *entry);
/* Returns false if there is nothing to do just now. */
bool schedule_next(Worker *worker, Visit *visit);
void schedule_done(Worker *worker, Visit visit, double cost);
/* Some entry that has been visited, or NULL. */
const Entry *schedule_sample(Worker *worker);
/* Whether every entry has had its first visit. Under the lock. */
bool schedule_is_drained(const Schedule *schedule);
/* Gives up on the entries that wait in the lower ranks. Under the lock. */
void schedule_renew(Schedule *schedule);
void schedule_free(Schedule *schedule);

/* prospect.c. In bits: of the uncovered code behind the outcome, and a little for its rarity. It is
 * 0 for one that is covered, and without a model. */
double prospect_of(Worker *worker, uint32_t outcome);
/* The best of the outcomes at the sites of these findings. */
double prospect_beside(Worker *worker, const Findings *findings);
void prospect_free(Prospects *prospects);

/* batch.c */
/* Has the candidate run, unless it has run before. */
void batch_offer(Worker *worker, Origin origin);
/* Adds the candidate in any case, if there is room. */
bool batch_add(Worker *worker, Origin origin);
/* Runs the batch and looks into what it found. Its jobs can be read until batch_clear. */
void batch_run(Worker *worker);
void batch_clear(Worker *worker);
void batch_flush(Worker *worker);

/* triage.c: makes an entry of a job's input, if that showed anything new. */
void triage_job(Worker *worker, const Job *job, Origin origin);

/* trim.c: shortens the entry's input as far as it keeps its news. */
void trim_entry(Worker *worker, Entry *entry);

/* seeds.c */
/* Trims, confirms and schedules the arrivals. */
void seeds_settle(Worker *worker);
/* Runs an input in a fresh process, and keeps it if it reaches a new point. */
void seeds_confirm(Worker *worker, const Bytes *input, Source source);
/* Removes those of this run's seeds that others make redundant. */
void seeds_minimise(Search *search);

/* faults.c */
/* Has a crash or a hang looked into, unless enough like it were. One that `is_new` reached a point
 * that none before it did, or happened in a fresh process. */
void faults_note(Worker *worker, const Job *job, const uint8_t *input, bool is_new);
/* Looks into the inputs that were noted. */
void faults_settle(Worker *worker);
/* Reads the causes that an earlier run reported, so that none is kept twice. */
void faults_recall(Search *search);

/* expand.c: traces the entry, and offers all candidates that come of that. */
void expand_entry(Worker *worker, Entry *entry, bool is_first);
/* Goes on from one of the candidates for a few steps, though the probe saw nothing new in them. */
void expand_stroll(Worker *worker, Entry *entry);
void expand_rich_entry(Worker *worker, const Entry *entry);
/* Records the worker's trace. Returns false if the search was halted or has failed. */
bool expand_trace(Worker *worker, const Bytes *input);

/* dive.c: offers what it meets on the way. */
void dive_from(Worker *worker, const Entry *entry);

/* havoc.c: offers random mutations. */
void havoc_entry(Worker *worker, const Entry *entry);
/* Picks a word from the dictionaries, or returns false. */
bool havoc_pick_word(Worker *worker, Word *word);
