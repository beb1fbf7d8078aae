/* Owns the entries, and chooses the next to work on. Threads may share it.
 *
 * A new entry waits in the queue of its rank for a first visit. The urgent ranks go first. The time
 * that they leave is shared by a bandit among the other queues and the stages that work on entries
 * again. In a large program they leave none, and then they too must compete for it. */
#pragma once

#include "base/random.h"
#include "corpus/input_list.h"
#include "search/schedule/ranking.h"

/* The entries that a stage works on. */
typedef enum {
  POOL_SAMPLES, /* every entry that `is_sample`, once, and in place of all else */
  POOL_NEW,     /* every entry, once, at its first visit */
  POOL_VISITED, /* those of the urgent ranks, from then on */
  POOL_WIDEST,  /* the last few that were the widest */
} EntryPool;

static inline bool pool_is_revisited(EntryPool pool) {
  return pool == POOL_VISITED || pool == POOL_WIDEST;
}

/* A stage that asks for time of its own. */
typedef struct {
  PartId stage;
  EntryPool pool; /* of entries that have been visited */
  double weight;  /* multiplies its share */
} Claim;

typedef struct Schedule Schedule;

/* With `keeps_leads`, a copy of each entry's input waits for schedule_take_leads. */
Schedule *schedule_new(const Claim *claims, size_t claim_count, bool keeps_leads);
void schedule_free(Schedule *schedule);

/* Takes over the entry. */
void schedule_add(Schedule *schedule, Entry *entry, Appraisal appraisal, Random *random);

typedef struct {
  Entry *entry; /* it stays until the visit is done */
  PartId stage; /* PART_NONE for a first visit */
  size_t arm;
} Visit;

/* Returns false if there is nothing to do just now. */
bool schedule_next(Schedule *schedule, Random *random, Visit *visit);
/* `cost` is in seconds. */
void schedule_done(Schedule *schedule, Visit visit, double reward, double cost);

/* Between these two calls entries are on their way, so the schedule does not count as drained. */
void schedule_expect(Schedule *schedule);
void schedule_stop_expecting(Schedule *schedule);

/* Copies the input of some entry that has been visited. Returns false if there is none. */
bool schedule_sample(Schedule *schedule, Random *random, Bytes *input);

void schedule_note_find(Schedule *schedule);

typedef struct {
  bool is_drained;  /* every entry has had its first visit */
  bool has_backlog; /* urgent entries come faster than they are visited */
  bool has_visited; /* some entry is worth another */
  bool has_work;    /* and some stage would give it one */
  bool is_hopeless; /* see restart.h */
  uint32_t restarts;
  size_t entries; /* in memory */
} ScheduleState;

ScheduleState schedule_state(Schedule *schedule);

/* If a restart is due (see restart.h), drops the entries that are to make room for others, and
 * tells one caller so. Seeds and given inputs always stay. */
bool schedule_restart_if_due(Schedule *schedule);

/* Drops every entry, and forgets what has paid. No visit may be in progress. */
void schedule_clear(Schedule *schedule);

/* The oldest `limit` of the inputs that were added and not yet taken. */
InputList schedule_take_leads(Schedule *schedule, size_t limit);
