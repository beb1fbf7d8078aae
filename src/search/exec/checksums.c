#include "search/exec/checksums.h"

#include "base/hash.h"
#include "base/map.h"
#include "concolic/checksums.h"
#include "search/tuning.h"

#include <assert.h>
#include <pthread.h>

typedef enum { SITE_UNKNOWN, SITE_POSSIBLE, SITE_DECIDED } SiteState;

typedef struct {
  Bypass bypass;
  uint32_t repairs, failures;
} Record;

struct Checksums {
  const Sites *sites;
  bool (*can_bypass)(const Site *site);
  _Atomic uint8_t *states; /* a SiteState for each site */

  pthread_mutex_t lock; /* over what follows */
  Map sums, sum_counts; /* the distinct sums that each site has seen, up to enough; their number */
  Vec(Record) records;
};

Checksums *checksums_new(const Sites *sites, bool (*can_bypass)(const Site *site)) {
  Checksums *checksums = memory_new(1, sizeof *checksums);
  checksums->sites = sites;
  checksums->can_bypass = can_bypass;
  checksums->states = memory_new(sites->sites.count, 1);
  pthread_mutex_init(&checksums->lock, NULL);
  return checksums;
}

void checksums_free(Checksums *checksums) {
  if (!checksums)
    return;
  free((void *)checksums->states);
  map_free(&checksums->sums);
  map_free(&checksums->sum_counts);
  vec_free(&checksums->records);
  pthread_mutex_destroy(&checksums->lock);
  free(checksums);
}

static bool is_possible(Checksums *checksums, uint32_t site) {
  if (checksums->states[site] == SITE_UNKNOWN) {
    pthread_mutex_lock(&checksums->lock);
    if (checksums->states[site] == SITE_UNKNOWN) /* another worker may have been first */
      checksums->states[site] = checksums->can_bypass(&checksums->sites->sites.items[site])
                                    ? SITE_POSSIBLE
                                    : SITE_DECIDED;
    pthread_mutex_unlock(&checksums->lock);
  }
  return checksums->states[site] == SITE_POSSIBLE;
}

/* A magic number is the same in every input, and a sum is not. */
static bool has_seen_enough_sums(Checksums *checksums, uint32_t site, const Node *sum) {
  bool is_traced = sum->op != NODE_CONSTANT;
  pthread_mutex_lock(&checksums->lock);
  uint32_t *count = map_at(&checksums->sum_counts, site);
  if ((is_traced || sum->value > CHECKSUM_SMALL_SUM) && *count < CHECKSUM_UNTRACED_EVIDENCE)
    *count += map_add(&checksums->sums, hash_mix(site, sum->value));
  bool is_enough = *count >= (is_traced ? CHECKSUM_TRACED_EVIDENCE : CHECKSUM_UNTRACED_EVIDENCE);
  pthread_mutex_unlock(&checksums->lock);
  return is_enough;
}

/* A field that is compared with one value after another is being looked up. */
static bool is_look_up(Map *last_sums, const Trace *trace, uint32_t site, Check check) {
  uint32_t *last = map_at(last_sums, hash_mix(site, trace_node(trace, check.field)->first));
  uint32_t before = *last;
  *last = (uint32_t)trace_node(trace, check.sum)->value | 1;
  return before && before != *last;
}

static bool fails_in_trace(const Checksums *checksums, const Trace *trace, Bypass bypass) {
  vec_each (event, &trace->events)
    if (event->kind == EVENT_BRANCH && event->site == bypass.site &&
        trace_side(trace, checksums->sites, event) != bypass.side)
      return true;
  return false;
}

static bool add_bypass(Checksums *checksums, Bypass bypass) {
  pthread_mutex_lock(&checksums->lock);
  bool is_added = atomic_exchange(&checksums->states[bypass.site], SITE_DECIDED) == SITE_POSSIBLE &&
                  checksums->records.count < BYPASS_LIMIT;
  if (is_added)
    vec_push(&checksums->records, (Record){.bypass = bypass});
  pthread_mutex_unlock(&checksums->lock);
  return is_added;
}

unsigned checksums_learn(Checksums *checksums, const Trace *trace, TakesOtherSide *takes_other_side,
                         void *context) {
  unsigned added = 0;
  Map last_sums = {0};
  for (size_t i = 0; i < trace->clean_count; i++) {
    const Event *event = &trace->events.items[i];
    Check check;
    if (event->kind != EVENT_BRANCH || !is_possible(checksums, event->site) ||
        !checksum_read(trace, event, false, &check))
      continue;
    if (is_look_up(&last_sums, trace, event->site, check))
      checksums->states[event->site] = SITE_DECIDED;
    if (!has_seen_enough_sums(checksums, event->site, trace_node(trace, check.sum)) ||
        !check.agrees)
      continue;
    /* If the site also fails where tracing cannot see it, no repair could undo a bypass. */
    Bypass bypass = {event->site, trace_side(trace, checksums->sites, event)};
    if (!fails_in_trace(checksums, trace, bypass) && takes_other_side(context, bypass))
      checksums->states[event->site] = SITE_DECIDED;
    else
      added += add_bypass(checksums, bypass);
  }
  map_free(&last_sums);
  return added;
}

void checksums_list(Checksums *checksums, Bypasses *bypasses) {
  pthread_mutex_lock(&checksums->lock);
  bypasses->count = 0;
  vec_each (record, &checksums->records)
    vec_push(bypasses, record->bypass);
  pthread_mutex_unlock(&checksums->lock);
}

void checksums_judge(Checksums *checksums, size_t place, bool was_repaired) {
  pthread_mutex_lock(&checksums->lock);
  assert(place < checksums->records.count);
  Record *record = &checksums->records.items[place];
  ++*(was_repaired ? &record->repairs : &record->failures);
  if (record->failures > CHECKSUM_FAILURE_ALLOWANCE + record->repairs)
    record->bypass.side = BYPASS_LIFTED;
  pthread_mutex_unlock(&checksums->lock);
}

void checksums_restart(Checksums *checksums) {
  pthread_mutex_lock(&checksums->lock);
  map_clear(&checksums->sums);
  map_clear(&checksums->sum_counts);
  pthread_mutex_unlock(&checksums->lock);
}
