/* Chooses the next entry to work on.
 *
 * Entries of the two best ranks always go first. Which of the other kinds of work pays differs from
 * program to program and from minute to minute, so each gets time by the square of what it has
 * lately found per second. */
#include "search/internal.h"

#include <math.h>

enum { RICH_CHOICES = 4, CONTESTANTS = 3 };

static void queue_push(Queue *queue, Waiting waiting) {
  vec_push(queue, waiting);
  size_t at = queue->count - 1;
  for (; at && queue->items[(at - 1) / 2].priority < waiting.priority; at = (at - 1) / 2)
    queue->items[at] = queue->items[(at - 1) / 2];
  queue->items[at] = waiting;
}

static Entry *queue_pop(Queue *queue) {
  Entry *top = queue->items[0].entry;
  Waiting last = vec_pop(queue);
  size_t at = 0;
  for (size_t child; (child = 2 * at + 1) < queue->count; at = child) {
    child +=
        child + 1 < queue->count && queue->items[child + 1].priority > queue->items[child].priority;
    if (queue->items[child].priority <= last.priority)
      break;
    queue->items[at] = queue->items[child];
  }
  queue->items[at] = last;
  return top;
}

/* In bits: more news is better, and so are fewer bytes and a quicker run. */
static double prioritise(Worker *worker, const Entry *entry) {
  const double per_prospect = 0.25;
  double slowness = entry->nanoseconds / 1e9 / MAX(worker->typical_run, 1e-6);
  double priority =
      log2((1 + (double)entry->news.count) / (16 + (double)entry->input.count) / MAX(slowness, 2)) +
      entry->is_valid + per_prospect * prospect_beside(worker, &entry->news) +
      random_below(&worker->random, 1000) / 1000.0;
  return entry->distance == MODEL_NONE ? priority : priority + 1000.0 / (1 + entry->distance);
}

/* One long input can take the time of a thousand, and so can each of its offspring. */
static bool is_heavy(const Worker *worker, const Entry *entry) {
  const double light_size = 512, times_typical = 4, light_run = 1e-3, times_typical_run = 20;
  return (double)entry->input.count >
             light_size + times_typical * worker->search->schedule.typical_size ||
         entry->nanoseconds / 1e9 > light_run + times_typical_run * worker->typical_run;
}

void schedule_add(Worker *worker, Entry *entry) {
  Search *search = worker->search;
  Waiting waiting = {prioritise(worker, entry), entry};
  pthread_mutex_lock(&search->lock);
  entry->number = search->schedule.all.count;
  vec_push(&search->schedule.all, entry);
  double *typical = &search->schedule.typical_size;
  if (entry->rank == RANK_POINT) /* it tends to the median */
    *typical += ((double)entry->input.count > *typical ? 1 : -1) * (1 + *typical / 64);
  bool is_put_off = is_heavy(worker, entry) && !entry->is_rich;
  waiting.priority -= is_put_off ? 4.0 * entry->rank : 0;
  queue_push(&search->schedule.queues[is_put_off ? QUEUE_HEAVY : entry->rank], waiting);
  pthread_mutex_unlock(&search->lock);
}

static Queue *queue_of(Schedule *schedule, Arm arm) {
  return arm <= ARM_HEAVY ? &schedule->queues[RANK_CONTEXT + arm] : NULL;
}

/* The arm that is furthest behind its share. One that had nothing to do saves up no time. */
static Arm choose_arm(Schedule *schedule) {
  Arm chosen = ARM_NONE;
  for (Arm arm = 0; arm < ARM_COUNT; arm++) {
    const Queue *queue = queue_of(schedule, arm);
    if ((queue             ? queue->count
         : arm == ARM_RICH ? schedule->rich.count
                           : schedule->visited.count) &&
        (chosen == ARM_NONE || schedule->arms[arm].pass < schedule->arms[chosen].pass))
      chosen = arm;
  }
  for (Arm arm = 0; chosen != ARM_NONE && arm < ARM_COUNT; arm++)
    schedule->arms[arm].pass = MAX(schedule->arms[arm].pass, schedule->arms[chosen].pass);
  return chosen;
}

static double staleness(const Entry *entry) {
  const double nanoseconds_per_byte = 1000;
  double visits = (entry->visits + 1.0) * (entry->is_valid ? 1 : 2);
  return visits * (64 + (double)entry->input.count + entry->nanoseconds / nanoseconds_per_byte) *
         MIN(entry->distance + 1.0, 1000);
}

static Entry *choose_revisit(const Schedule *schedule, Random *random) {
  Entry *best = NULL;
  for (int i = 0; i < CONTESTANTS; i++) {
    Entry *entry = schedule->visited.items[random_below(random, schedule->visited.count)];
    if (!best || staleness(entry) < staleness(best))
      best = entry;
  }
  return best;
}

static Visit choose(Schedule *schedule, Random *random) {
  for (Rank rank = RANK_POINT; rank <= RANK_PROGRESS; rank++)
    if (schedule->queues[rank].count)
      return (Visit){queue_pop(&schedule->queues[rank]), ARM_NONE, true};
  Arm arm = choose_arm(schedule);
  Queue *queue = queue_of(schedule, arm);
  if (arm == ARM_NONE)
    return (Visit){0};
  if (arm == ARM_RICH) {
    size_t back = random_below(random, MIN(schedule->rich.count, RICH_CHOICES));
    return (Visit){schedule->rich.items[schedule->rich.count - 1 - back], arm, false};
  }
  return (Visit){queue ? queue_pop(queue) : choose_revisit(schedule, random), arm, queue};
}

bool schedule_next(Worker *worker, Visit *visit) {
  Search *search = worker->search;
  pthread_mutex_lock(&search->lock);
  *visit = choose(&search->schedule, &worker->random);
  if (visit->entry) {
    visit->entry->visits++;
    search->schedule.busy += visit->is_first;
  }
  pthread_mutex_unlock(&search->lock);
  return visit->entry;
}

static double yield_of(const ArmRecord *record) {
  return (record->reward + 0.5) / (record->cost + 0.05);
}

static void credit(Schedule *schedule, Arm arm, double reward, double cost) {
  const double memory = 2, least_share = 0.1; /* seconds of the arm's own work; of the best arm's */
  ArmRecord *record = &schedule->arms[arm];
  double fading = exp(-cost / memory), best = 0;
  record->reward = record->reward * fading + reward;
  record->cost = record->cost * fading + cost;
  for (Arm other = 0; other < ARM_COUNT; other++)
    best = MAX(best, schedule->arms[other].cost ? yield_of(&schedule->arms[other]) : 0);
  /* The other arms all need a trace, and are blind together where that loses the input. */
  double weight = arm == ARM_HAVOC ? 2 : 1;
  record->pass += cost / weight / MAX(pow(yield_of(record) / best, 2), least_share);
}

void schedule_done(Worker *worker, Visit visit, double cost) {
  Search *search = worker->search;
  Schedule *schedule = &search->schedule;
  pthread_mutex_lock(&search->lock);
  search->work += cost;
  schedule->busy -= visit.is_first;
  if (visit.arm != ARM_NONE)
    credit(schedule, visit.arm, worker->reward, cost);
  if (visit.is_first && visit.entry->is_rich)
    vec_push(&schedule->rich, visit.entry);
  if (visit.is_first && !visit.entry->faults &&
      (visit.entry->rank <= RANK_PROGRESS || !schedule->visited.count))
    vec_push(&schedule->visited, visit.entry);
  pthread_mutex_unlock(&search->lock);
}

bool schedule_is_drained(const Schedule *schedule) {
  for (int queue = 0; queue < QUEUE_COUNT; queue++)
    if (schedule->queues[queue].count)
      return false;
  return !schedule->busy;
}

const Entry *schedule_sample(Worker *worker) {
  Search *search = worker->search;
  const Entries *visited = &search->schedule.visited;
  pthread_mutex_lock(&search->lock);
  const Entry *entry =
      visited->count ? visited->items[random_below(&worker->random, visited->count)] : NULL;
  pthread_mutex_unlock(&search->lock);
  return entry;
}

static void free_entry(Entry *entry) {
  vec_free(&entry->input);
  vec_free(&entry->news);
  free(entry);
}

/* Nothing else points to an entry before its first visit. */
void schedule_renew(Schedule *schedule) {
  for (int queue = RANK_CONTEXT; queue < QUEUE_COUNT; queue++) {
    vec_each (waiting, &schedule->queues[queue]) {
      schedule->all.items[waiting->entry->number] = NULL;
      free_entry(waiting->entry);
    }
    schedule->queues[queue].count = 0;
  }
}

void schedule_free(Schedule *schedule) {
  vec_each (entry, &schedule->all)
    if (*entry)
      free_entry(*entry);
  vec_free(&schedule->all);
  vec_free(&schedule->visited);
  vec_free(&schedule->rich);
  for (int queue = 0; queue < QUEUE_COUNT; queue++)
    vec_free(&schedule->queues[queue]);
}
