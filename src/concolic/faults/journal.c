#include "concolic/faults/journal.h"

#include "solver/candidate.h"

#include <math.h>
#include <pthread.h>

enum { STORE_LIMIT = 64 << 20 }; /* bytes of inputs that are kept */

typedef struct {
  double priority;
  Bytes input;
} Waiting;

typedef struct {
  uint64_t key;
  uint32_t older; /* the release before it of the same origin, plus one */
  Bytes bytes;
} Release;

struct Journal {
  pthread_mutex_t lock;
  Map tries, suspects;
  Map headroom; /* by a check's key: the least, plus one */
  Vec(Waiting) waiting, visited;
  size_t stored;
  Vec(Release) releases;
  Map newest_release; /* by origin, plus one */
};

Journal *journal_new(void) {
  Journal *journal = memory_new(1, sizeof *journal);
  pthread_mutex_init(&journal->lock, NULL);
  return journal;
}

void journal_free(Journal *journal) {
  if (!journal)
    return;
  vec_each (waiting, &journal->waiting)
    vec_free(&waiting->input);
  vec_each (visited, &journal->visited)
    vec_free(&visited->input);
  vec_each (release, &journal->releases)
    vec_free(&release->bytes);
  vec_free(&journal->waiting);
  vec_free(&journal->visited);
  vec_free(&journal->releases);
  map_free(&journal->tries);
  map_free(&journal->suspects);
  map_free(&journal->headroom);
  map_free(&journal->newest_release);
  pthread_mutex_destroy(&journal->lock);
  free(journal);
}

/* Of n chances, about the cube root of 3n are taken. So the time goes to the operations that few
 * inputs reach. */
bool journal_may_try(Journal *journal, uint64_t key, Random *random, uint32_t *tries) {
  pthread_mutex_lock(&journal->lock);
  uint32_t *count = map_at(&journal->tries, key), before = *count;
  bool may = random_one_in(random, before * before);
  *count += may;
  pthread_mutex_unlock(&journal->lock);
  if (tries)
    *tries = before;
  return may;
}

bool journal_may_suspect(Journal *journal, uint64_t key) {
  enum { SUSPECT_LIMIT = 2 };
  pthread_mutex_lock(&journal->lock);
  uint32_t *count = map_at(&journal->suspects, key);
  bool may = *count < SUSPECT_LIMIT;
  *count += may;
  pthread_mutex_unlock(&journal->lock);
  return may;
}

Gain journal_note_run(Journal *journal, const CheckRecords *checks) {
  Gain best = GAIN_NONE;
  pthread_mutex_lock(&journal->lock);
  vec_each (check, checks) {
    uint32_t *least = map_at(&journal->headroom, check_key(check));
    uint32_t now = (uint32_t)MIN(check->headroom, UINT32_MAX - 1) + 1;
    if (*least && now >= *least)
      continue;
    Gain gain = !*least                                       ? GAIN_OPERATION
                : __builtin_clz(now) != __builtin_clz(*least) ? GAIN_HEADROOM
                                                              : GAIN_SLIGHT;
    best = MAX(best, gain);
    *least = now;
  }
  pthread_mutex_unlock(&journal->lock);
  return best;
}

/* In doublings of the cost. Below the least cost, a visit's time goes to other things. */
static double priority_of(Promise promise, size_t size) {
  const double gain_worth = 2, rarity_worth = 0.5, least_cost = 4096, cost_per_byte = 4;
  return gain_worth * promise.gain + rarity_worth * log2(1 + promise.bits) -
         log2(least_cost + promise.cost + cost_per_byte * (double)size);
}

/* Those that have had their turn make room. */
void journal_queue(Journal *journal, const Bytes *input, Promise promise) {
  pthread_mutex_lock(&journal->lock);
  while (journal->stored + input->count > STORE_LIMIT && journal->visited.count) {
    Waiting dropped = vec_pop(&journal->visited);
    journal->stored -= dropped.input.count;
    vec_free(&dropped.input);
  }
  if (journal->stored + input->count <= STORE_LIMIT) {
    vec_push(&journal->waiting, (Waiting){.priority = priority_of(promise, input->count)});
    candidate_set(&vec_last(&journal->waiting).input, input->items, input->count);
    journal->stored += input->count;
  }
  pthread_mutex_unlock(&journal->lock);
}

/* A visit takes milliseconds, so a look at all that wait costs little. */
static Waiting *best_waiting(Journal *journal) {
  Waiting *best = journal->waiting.count ? journal->waiting.items : NULL;
  vec_each (waiting, &journal->waiting)
    best = waiting->priority >= best->priority ? waiting : best;
  return best;
}

/* Each turn lowers an input's priority, and it has another only if none that waits is better. */
bool journal_next(Journal *journal, Random *random, Bytes *input) {
  const double first_turn = 6, later_turn = 1;
  enum { DRAWS = 3 };
  pthread_mutex_lock(&journal->lock);
  Waiting *fresh = best_waiting(journal), *next = fresh;
  for (int i = 0; i < DRAWS && journal->visited.count; i++) {
    Waiting *drawn = &journal->visited.items[random_below(random, journal->visited.count)];
    next = !next || drawn->priority > next->priority ? drawn : next;
  }
  if (next) {
    candidate_set(input, next->input.items, next->input.count);
    next->priority -= next == fresh ? first_turn : later_turn;
  }
  if (next && next == fresh) {
    vec_push(&journal->visited, *fresh);
    *fresh = vec_pop(&journal->waiting);
  }
  pthread_mutex_unlock(&journal->lock);
  return next;
}

void journal_add_release(Journal *journal, const CheckRecord *check, const uint8_t *bytes,
                         size_t size) {
  pthread_mutex_lock(&journal->lock);
  uint32_t *newest = map_at(&journal->newest_release, check->origin), number = *newest;
  while (number && journal->releases.items[number - 1].key != check_key(check))
    number = journal->releases.items[number - 1].older;
  if (!number) {
    vec_push(&journal->releases, (Release){.key = check_key(check), .older = *newest});
    number = *newest = (uint32_t)journal->releases.count;
  }
  Bytes *kept = &journal->releases.items[number - 1].bytes;
  if (!kept->count || size < kept->count)
    candidate_set(kept, bytes, size);
  pthread_mutex_unlock(&journal->lock);
}

uint64_t journal_pick_release(Journal *journal, uint32_t origin, Random *random, Bytes *bytes) {
  const Release *picked = NULL;
  uint32_t count = 0;
  pthread_mutex_lock(&journal->lock);
  for (uint32_t number = map_get(&journal->newest_release, origin); number;
       number = journal->releases.items[number - 1].older)
    if (random_one_in(random, ++count))
      picked = &journal->releases.items[number - 1];
  if (picked)
    candidate_set(bytes, picked->bytes.items, picked->bytes.count);
  uint64_t key = picked ? picked->key : 0;
  pthread_mutex_unlock(&journal->lock);
  return key;
}
