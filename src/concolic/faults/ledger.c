#include "concolic/faults/ledger.h"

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

struct Ledger {
  pthread_mutex_t lock;
  Map tries, suspects;
  Map headroom; /* by a check's key: the least, plus one */
  Vec(Waiting) waiting, visited;
  size_t stored;
  Vec(Release) releases;
  Map newest_release; /* by origin, plus one */
};

Ledger *ledger_new(void) {
  Ledger *ledger = memory_new(1, sizeof *ledger);
  pthread_mutex_init(&ledger->lock, NULL);
  return ledger;
}

void ledger_free(Ledger *ledger) {
  if (!ledger)
    return;
  vec_each (waiting, &ledger->waiting)
    vec_free(&waiting->input);
  vec_each (visited, &ledger->visited)
    vec_free(&visited->input);
  vec_each (release, &ledger->releases)
    vec_free(&release->bytes);
  vec_free(&ledger->waiting);
  vec_free(&ledger->visited);
  vec_free(&ledger->releases);
  map_free(&ledger->tries);
  map_free(&ledger->suspects);
  map_free(&ledger->headroom);
  map_free(&ledger->newest_release);
  pthread_mutex_destroy(&ledger->lock);
  free(ledger);
}

/* Of n chances, about the cube root of 3n are taken. So the time goes to the operations that few
 * inputs reach. */
bool ledger_may_try(Ledger *ledger, uint64_t key, Random *random, uint32_t *tries) {
  pthread_mutex_lock(&ledger->lock);
  uint32_t *count = map_at(&ledger->tries, key), before = *count;
  bool may = random_one_in(random, before * before);
  *count += may;
  pthread_mutex_unlock(&ledger->lock);
  if (tries)
    *tries = before;
  return may;
}

bool ledger_may_suspect(Ledger *ledger, uint64_t key) {
  enum { SUSPECT_LIMIT = 2 };
  pthread_mutex_lock(&ledger->lock);
  uint32_t *count = map_at(&ledger->suspects, key);
  bool may = *count < SUSPECT_LIMIT;
  *count += may;
  pthread_mutex_unlock(&ledger->lock);
  return may;
}

Gain ledger_note_run(Ledger *ledger, const CheckRecords *checks) {
  Gain best = GAIN_NONE;
  pthread_mutex_lock(&ledger->lock);
  vec_each (check, checks) {
    uint32_t *least = map_at(&ledger->headroom, check_key(check));
    uint32_t now = (uint32_t)MIN(check->headroom, UINT32_MAX - 1) + 1;
    if (*least && now >= *least)
      continue;
    Gain gain = !*least                                       ? GAIN_OPERATION
                : __builtin_clz(now) != __builtin_clz(*least) ? GAIN_HEADROOM
                                                              : GAIN_SLIGHT;
    best = MAX(best, gain);
    *least = now;
  }
  pthread_mutex_unlock(&ledger->lock);
  return best;
}

/* In doublings of the cost. Below the least cost, a visit's time goes to other things. */
static double priority_of(Promise promise, size_t size) {
  const double gain_worth = 2, rarity_worth = 0.5, least_cost = 4096, cost_per_byte = 4;
  return gain_worth * promise.gain + rarity_worth * log2(1 + promise.bits) -
         log2(least_cost + promise.cost + cost_per_byte * (double)size);
}

/* Those that have had their turn make room. */
void ledger_queue(Ledger *ledger, const Bytes *input, Promise promise) {
  pthread_mutex_lock(&ledger->lock);
  while (ledger->stored + input->count > STORE_LIMIT && ledger->visited.count) {
    Waiting dropped = vec_pop(&ledger->visited);
    ledger->stored -= dropped.input.count;
    vec_free(&dropped.input);
  }
  if (ledger->stored + input->count <= STORE_LIMIT) {
    vec_push(&ledger->waiting, (Waiting){.priority = priority_of(promise, input->count)});
    candidate_set(&vec_last(&ledger->waiting).input, input->items, input->count);
    ledger->stored += input->count;
  }
  pthread_mutex_unlock(&ledger->lock);
}

/* A visit takes milliseconds, so a look at all that wait costs little. */
static Waiting *best_waiting(Ledger *ledger) {
  Waiting *best = ledger->waiting.count ? ledger->waiting.items : NULL;
  vec_each (waiting, &ledger->waiting)
    best = waiting->priority >= best->priority ? waiting : best;
  return best;
}

/* Each turn lowers an input's priority, and it has another only if none that waits is better. */
bool ledger_next(Ledger *ledger, Random *random, Bytes *input) {
  const double first_turn = 6, later_turn = 1;
  enum { DRAWS = 3 };
  pthread_mutex_lock(&ledger->lock);
  Waiting *fresh = best_waiting(ledger), *next = fresh;
  for (int i = 0; i < DRAWS && ledger->visited.count; i++) {
    Waiting *drawn = &ledger->visited.items[random_below(random, ledger->visited.count)];
    next = !next || drawn->priority > next->priority ? drawn : next;
  }
  if (next) {
    candidate_set(input, next->input.items, next->input.count);
    next->priority -= next == fresh ? first_turn : later_turn;
  }
  if (next && next == fresh) {
    vec_push(&ledger->visited, *fresh);
    *fresh = vec_pop(&ledger->waiting);
  }
  pthread_mutex_unlock(&ledger->lock);
  return next;
}

void ledger_add_release(Ledger *ledger, const CheckRecord *check, const uint8_t *bytes,
                        size_t size) {
  pthread_mutex_lock(&ledger->lock);
  uint32_t *newest = map_at(&ledger->newest_release, check->origin), number = *newest;
  while (number && ledger->releases.items[number - 1].key != check_key(check))
    number = ledger->releases.items[number - 1].older;
  if (!number) {
    vec_push(&ledger->releases, (Release){.key = check_key(check), .older = *newest});
    number = *newest = (uint32_t)ledger->releases.count;
  }
  Bytes *kept = &ledger->releases.items[number - 1].bytes;
  if (!kept->count || size < kept->count)
    candidate_set(kept, bytes, size);
  pthread_mutex_unlock(&ledger->lock);
}

uint64_t ledger_pick_release(Ledger *ledger, uint32_t origin, Random *random, Bytes *bytes) {
  const Release *picked = NULL;
  uint32_t count = 0;
  pthread_mutex_lock(&ledger->lock);
  for (uint32_t number = map_get(&ledger->newest_release, origin); number;
       number = ledger->releases.items[number - 1].older)
    if (random_one_in(random, ++count))
      picked = &ledger->releases.items[number - 1];
  if (picked)
    candidate_set(bytes, picked->bytes.items, picked->bytes.count);
  uint64_t key = picked ? picked->key : 0;
  pthread_mutex_unlock(&ledger->lock);
  return key;
}
