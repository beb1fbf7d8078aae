#include "search/schedule/schedule.h"

#include "search/schedule/bandit.h"
#include "search/schedule/queue.h"
#include "search/schedule/restart.h"
#include "search/tuning.h"

#include <assert.h>
#include <pthread.h>

/* What an arm of the bandit stands for: a queue's first visits, or else a stage. */
typedef struct {
  Queue *queue;
  Claim claim;
} Work;

/* The queues beside that of each rank. Heavy entries of the best rank have their own. */
enum { QUEUE_SAMPLES = RANK_COUNT, QUEUE_HEAVY_POINTS, QUEUE_HEAVY, QUEUE_COUNT };

struct Schedule {
  pthread_mutex_t lock; /* over all of it */
  Queue queues[QUEUE_COUNT];
  double backlog_work; /* seconds since the urgent queues were last empty */
  Entries visited, widest;
  size_t entry_count;
  double typical_size; /* of the entries of the best rank; it tends to their median */
  unsigned busy;       /* workers that may yet add entries */

  Vec(Work) works; /* one for each arm */
  Bandit bandit;
  Idleness idleness;
  bool has_found; /* in a visit that has not been paid for */
  uint32_t restarts;

  bool keeps_leads;
  InputList leads;
  size_t first_lead, lead_bytes; /* of those that are not taken */
};

static const size_t urgent_queues[] = {QUEUE_SAMPLES, RANK_POINT, RANK_PROGRESS}; /* as served */
static const struct {
  size_t queue;
  double weight;
} queue_arms[] = {{RANK_CONTEXT, 1},
                  {RANK_TABLE, 1},
                  {RANK_REST, 1},
                  {QUEUE_HEAVY_POINTS, HEAVY_POINTS_WEIGHT},
                  {QUEUE_HEAVY, 1},
                  {QUEUE_SAMPLES, SAMPLES_WEIGHT},
                  {RANK_POINT, POINTS_WEIGHT},
                  {RANK_PROGRESS, PROGRESS_WEIGHT}};

static void add_arm(Schedule *schedule, Work work, double weight) {
  vec_push(&schedule->works, work);
  vec_push(&schedule->bandit, (BanditArm){.weight = weight});
}

Schedule *schedule_new(const Claim *claims, size_t claim_count, bool keeps_leads) {
  Schedule *schedule = memory_new(1, sizeof *schedule);
  pthread_mutex_init(&schedule->lock, NULL);
  schedule->keeps_leads = keeps_leads;
  for (size_t i = 0; i < COUNT_OF(queue_arms); i++)
    add_arm(schedule, (Work){.queue = &schedule->queues[queue_arms[i].queue]},
            queue_arms[i].weight);
  for (size_t i = 0; i < claim_count; i++) {
    assert(claims[i].stage != PART_NONE && pool_is_revisited(claims[i].pool));
    add_arm(schedule, (Work){.claim = claims[i]}, claims[i].weight);
  }
  return schedule;
}

static void release(Schedule *schedule, Entry *entry) {
  assert(entry->holders && schedule->entry_count);
  if (--entry->holders)
    return;
  entry_free(entry);
  schedule->entry_count--;
}

static void add_lead(Schedule *schedule, const Bytes *input) {
  if (!schedule->keeps_leads || schedule->lead_bytes > LEAD_BYTES_LIMIT)
    return;
  input_list_add(&schedule->leads, input->items, input->count);
  schedule->lead_bytes += sizeof *input + input->count;
}

void schedule_add(Schedule *schedule, Entry *entry, Appraisal appraisal, Random *random) {
  assert(entry->rank != RANK_NONE && !entry->holders);
  double tie_break = random_below(random, 1000) / 1000.0;
  Waiting waiting = {ranking_priority(entry, appraisal) + tie_break, entry};
  pthread_mutex_lock(&schedule->lock);
  entry->holders = 1;
  entry->generation = schedule->restarts;
  schedule->entry_count++;
  add_lead(schedule, &entry->input);
  double *typical = &schedule->typical_size;
  if (entry->rank == RANK_POINT && !entry->is_sample)
    *typical +=
        ((double)entry->input.count > *typical ? 1 : -1) * (1 + *typical * TYPICAL_SIZE_STEP);
  bool is_heavy = ranking_is_heavy(entry, *typical, appraisal.typical_run) && !entry->is_widest;
  waiting.priority -= is_heavy ? PRIORITY_PER_HEAVY_RANK * rank_traits[entry->rank].place : 0;
  size_t heavy = entry->rank == RANK_POINT ? QUEUE_HEAVY_POINTS : QUEUE_HEAVY;
  queue_push(&schedule->queues[entry->is_sample ? QUEUE_SAMPLES
                               : is_heavy       ? heavy
                                                : entry->rank],
             waiting);
  pthread_mutex_unlock(&schedule->lock);
}

static size_t count_entries(const Schedule *schedule, const Work *work) {
  if (work->queue)
    return work->queue->count;
  return work->claim.pool == POOL_WIDEST ? schedule->widest.count : schedule->visited.count;
}

static Entry *choose_from_pool(const Schedule *schedule, EntryPool pool, Random *random) {
  const Entries *widest = &schedule->widest, *visited = &schedule->visited;
  if (pool == POOL_WIDEST)
    return widest->items[widest->count - 1 - random_below(random, widest->count)];
  Entry *best = visited->items[random_below(random, visited->count)];
  for (int i = 1; i < REVISIT_CONTESTANTS; i++) {
    Entry *entry = visited->items[random_below(random, visited->count)];
    if (ranking_wear(entry) < ranking_wear(best))
      best = entry;
  }
  return best;
}

/* The first urgent queue that has entries, unless they have kept all other work waiting too long.
 */
static Queue *find_urgent(Schedule *schedule) {
  for (size_t i = 0; i < COUNT_OF(urgent_queues); i++)
    if (schedule->queues[urgent_queues[i]].count)
      return schedule->backlog_work < BACKLOG_SECONDS ? &schedule->queues[urgent_queues[i]] : NULL;
  schedule->backlog_work = 0;
  return NULL;
}

/* The visit takes over a queue's hold on its entry, or has a hold of its own. */
static Visit choose(Schedule *schedule, Random *random) {
  Queue *urgent = find_urgent(schedule);
  if (urgent)
    return (Visit){queue_pop(urgent), PART_NONE, BANDIT_NONE};
  for (size_t arm = 0; arm < schedule->works.count; arm++)
    schedule->bandit.items[arm].has_work = count_entries(schedule, &schedule->works.items[arm]);
  size_t arm = bandit_choose(&schedule->bandit);
  if (arm == BANDIT_NONE)
    return (Visit){0};
  const Work *work = &schedule->works.items[arm];
  if (work->queue)
    return (Visit){queue_pop(work->queue), PART_NONE, arm};
  Entry *entry = choose_from_pool(schedule, work->claim.pool, random);
  entry->holders++;
  return (Visit){entry, work->claim.stage, arm};
}

bool schedule_next(Schedule *schedule, Random *random, Visit *visit) {
  pthread_mutex_lock(&schedule->lock);
  *visit = choose(schedule, random);
  if (visit->entry) {
    assert((visit->stage == PART_NONE) == (visit->entry->visits == 0));
    visit->entry->visits++;
    schedule->busy += visit->stage == PART_NONE;
  }
  pthread_mutex_unlock(&schedule->lock);
  return visit->entry;
}

static void join_pool(Entries *pool, Entry *entry) {
  entry->holders++;
  vec_push(pool, entry);
}

static void end_first_visit(Schedule *schedule, Entry *entry) {
  Entries *widest = &schedule->widest;
  assert(schedule->busy);
  schedule->busy--;
  vec_free(&entry->new_features);
  if (entry->is_widest)
    join_pool(widest, entry);
  if (widest->count > WIDEST_CHOICES) {
    release(schedule, widest->items[0]);
    memmove((void *)widest->items, (void *)(widest->items + 1), --widest->count * sizeof(Entry *));
  }
  if (!entry->faults && !entry->is_sample &&
      (rank_is_urgent(entry->rank) || !schedule->visited.count))
    join_pool(&schedule->visited, entry);
}

void schedule_done(Schedule *schedule, Visit visit, double reward, double cost) {
  pthread_mutex_lock(&schedule->lock);
  schedule->idleness.work += cost;
  visit.entry->work += visit.stage == PART_NONE ? 0 : cost;
  if (schedule->has_found) /* or a long visit would count as idle, whatever it found */
    schedule->idleness.at_last_find = schedule->idleness.work;
  schedule->has_found = false;
  if (visit.arm == BANDIT_NONE)
    schedule->backlog_work += cost;
  else
    bandit_credit(&schedule->bandit, visit.arm, reward, cost);
  if (visit.stage == PART_NONE)
    end_first_visit(schedule, visit.entry);
  release(schedule, visit.entry);
  pthread_mutex_unlock(&schedule->lock);
}

void schedule_expect(Schedule *schedule) {
  pthread_mutex_lock(&schedule->lock);
  schedule->busy++;
  pthread_mutex_unlock(&schedule->lock);
}

void schedule_stop_expecting(Schedule *schedule) {
  pthread_mutex_lock(&schedule->lock);
  assert(schedule->busy);
  schedule->busy--;
  pthread_mutex_unlock(&schedule->lock);
}

bool schedule_sample(Schedule *schedule, Random *random, Bytes *input) {
  const Entries *visited = &schedule->visited;
  pthread_mutex_lock(&schedule->lock);
  const Entry *entry = visited->count ? visited->items[random_below(random, visited->count)] : NULL;
  input->count = 0;
  if (entry)
    vec_append(input, entry->input.items, entry->input.count);
  pthread_mutex_unlock(&schedule->lock);
  return entry;
}

void schedule_note_find(Schedule *schedule) {
  pthread_mutex_lock(&schedule->lock);
  schedule->idleness.at_last_find = schedule->idleness.work;
  schedule->has_found = schedule->busy;
  pthread_mutex_unlock(&schedule->lock);
}

ScheduleState schedule_state(Schedule *schedule) {
  pthread_mutex_lock(&schedule->lock);
  ScheduleState state = {.is_drained = !schedule->busy,
                         .has_backlog = schedule->backlog_work >= BACKLOG_SECONDS,
                         .has_visited = schedule->visited.count,
                         .is_hopeless = restart_is_hopeless(&schedule->idleness),
                         .restarts = schedule->restarts,
                         .entries = schedule->entry_count};
  for (size_t i = 0; i < QUEUE_COUNT; i++)
    state.is_drained &= !schedule->queues[i].count;
  vec_each (work, &schedule->works)
    state.has_work |= count_entries(schedule, work) > 0;
  pthread_mutex_unlock(&schedule->lock);
  return state;
}

typedef bool Stays(const Schedule *schedule, const Entry *entry);

static void sift_queue(Schedule *schedule, Queue *queue, Stays *stays) {
  Queue all = *queue;
  *queue = (Queue){0};
  vec_each (waiting, &all) {
    if (stays(schedule, waiting->entry))
      queue_push(queue, *waiting);
    else
      release(schedule, waiting->entry);
  }
  vec_free(&all);
}

static void sift_pool(Schedule *schedule, Entries *pool, Stays *stays) {
  size_t count = 0;
  vec_each (entry, pool) {
    if (stays(schedule, *entry))
      pool->items[count++] = *entry;
    else
      release(schedule, *entry);
  }
  pool->count = count;
}

static void sift(Schedule *schedule, Stays *stays) {
  for (size_t i = 0; i < QUEUE_COUNT; i++)
    sift_queue(schedule, &schedule->queues[i], stays);
  sift_pool(schedule, &schedule->visited, stays);
  sift_pool(schedule, &schedule->widest, stays);
}

/* Every restart finds a new entry for each feature. Unless the old ones go, memory grows for ever.
 * Those of the urgent ranks go at the second restart, once their successors have had their turn. */
static bool survives_restart(const Schedule *schedule, const Entry *entry) {
  return entry->is_seed || entry->origin.source != SOURCE_SEARCH ||
         (rank_is_urgent(entry->rank) && entry->generation == schedule->restarts);
}

bool schedule_restart_if_due(Schedule *schedule) {
  pthread_mutex_lock(&schedule->lock);
  bool is_due = restart_is_due(&schedule->idleness);
  if (is_due) {
    sift(schedule, survives_restart);
    schedule->idleness.at_last_restart = schedule->idleness.work;
    schedule->restarts++;
  }
  pthread_mutex_unlock(&schedule->lock);
  return is_due;
}

static bool never(const Schedule *schedule, const Entry *entry) {
  (void)schedule;
  (void)entry;
  return false;
}

void schedule_clear(Schedule *schedule) {
  sift(schedule, never);
  assert(!schedule->entry_count);
  schedule->idleness = (Idleness){0};
  schedule->backlog_work = 0;
  vec_each (arm, &schedule->bandit)
    *arm = (BanditArm){.weight = arm->weight};
}

InputList schedule_take_leads(Schedule *schedule, size_t limit) {
  InputList taken = {0}, *leads = &schedule->leads;
  pthread_mutex_lock(&schedule->lock);
  while (taken.count < limit && schedule->first_lead < leads->count) {
    vec_push(&taken, leads->items[schedule->first_lead++]);
    schedule->lead_bytes -= sizeof(Bytes) + vec_last(&taken).count;
  }
  if (2 * schedule->first_lead > leads->count) {
    leads->count -= schedule->first_lead;
    memmove(leads->items, leads->items + schedule->first_lead, leads->count * sizeof(Bytes));
    schedule->first_lead = 0;
  }
  pthread_mutex_unlock(&schedule->lock);
  return taken;
}

void schedule_free(Schedule *schedule) {
  if (!schedule)
    return;
  schedule_clear(schedule);
  InputList untaken = schedule_take_leads(schedule, SIZE_MAX);
  input_list_free(&untaken);
  vec_free(&schedule->leads);
  vec_free(&schedule->visited);
  vec_free(&schedule->widest);
  vec_free(&schedule->works);
  vec_free(&schedule->bandit);
  pthread_mutex_destroy(&schedule->lock);
  free(schedule);
}
