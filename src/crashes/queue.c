/* The inputs that wait to be looked into, and how the time for that is shared among them. */
#include "crashes/internal.h"

#include "base/clock.h"

#include <math.h>

enum {
  TAKEN_SUSPECT = 1,
  TAKEN_CRASHED = 2,
  SAMPLE_LIMIT = 1024,       /* about as many as the sanitizers screen in a round */
  SAMPLE_SIZE_LIMIT = 65536, /* keeps their queue small, and their runs short */
};

/* The note of a suspect that also crashes the probe belongs with that crash. */
static bool merge(CrashStore *store, const Lead *lead) {
  vec_each (waiting, &store->leads) {
    if (strcmp(waiting->name.hex, lead->name.hex) != 0)
      continue;
    store->counts.pending += lead->has_crashed && !waiting->has_crashed;
    waiting->has_crashed |= lead->has_crashed;
    waiting->hints.is_other_way |= lead->hints.is_other_way;
    if (lead->note && !waiting->note) {
      waiting->note = text_copy(lead->note);
      waiting->finder = FINDER_FAULTS;
    }
    return true;
  }
  return false;
}

static void push(CrashStore *store, Lead lead) {
  Bytes input = {0};
  vec_append(&input, lead.input.items, lead.input.count);
  lead.input = input;
  lead.note = lead.note ? text_copy(lead.note) : NULL;
  lead.finder = lead.note ? FINDER_FAULTS : store->finder;
  lead.seconds = store->started ? clock_seconds() - store->started : 0;
  store->counts.pending += lead.has_crashed;
  vec_push(&store->leads, lead);
}

bool queue_add(CrashStore *store, Lead lead, Error *error) {
  if (lead.input.count > store->options.replay.launch->limits.max_size)
    return true;
  lead.name = hash_sha1(lead.input.items, lead.input.count);
  uint32_t level = lead.has_crashed ? TAKEN_CRASHED : TAKEN_SUSPECT;
  pthread_mutex_lock(&store->lock);
  uint32_t *taken = map_at(&store->taken, hash_text(lead.name.hex)), before = *taken;
  *taken = MAX(before, level);
  bool ok = !lead.has_crashed || before == TAKEN_CRASHED ||
            store_add_input(store, OUTPUT_PENDING, &lead.input, error);
  if (!(before && merge(store, &lead)) && before < level)
    push(store, lead);
  pthread_mutex_unlock(&store->lock);
  return ok;
}

static void free_lead(Lead *lead) {
  vec_free(&lead->input);
  free(lead->note);
}

void queue_free(CrashStore *store) {
  vec_each (lead, &store->leads)
    free_lead(lead);
  vec_free(&store->leads);
  map_free(&store->taken);
  input_list_free(&store->samples);
}

bool crashes_submit(CrashStore *store, const Bytes *input, CrashHints hints, Error *error) {
  return queue_add(store, (Lead){.input = *input, .has_crashed = true, .hints = hints}, error);
}

void crashes_suspect(CrashStore *store, const uint8_t *input, size_t size, const char *note) {
  Lead lead = {.input = {(uint8_t *)input, size, size}, .note = (char *)note};
  queue_add(store, lead, &(Error){0}); /* only what has crashed is written, so nothing can fail */
}

bool crashes_wants_samples(CrashStore *store) {
  pthread_mutex_lock(&store->lock);
  bool has_room = store->options.replay.sanitizers && store->samples.count < SAMPLE_LIMIT;
  pthread_mutex_unlock(&store->lock);
  return has_room;
}

void crashes_sample(CrashStore *store, const uint8_t *input, size_t size) {
  if (size > SAMPLE_SIZE_LIMIT || !crashes_wants_samples(store))
    return;
  pthread_mutex_lock(&store->lock);
  input_list_add(&store->samples, input, size);
  pthread_mutex_unlock(&store->lock);
}

InputList crashes_take_samples(CrashStore *store, size_t limit) {
  InputList samples = {0};
  pthread_mutex_lock(&store->lock);
  while (samples.count < limit && store->samples.count)
    vec_push(&samples, vec_pop(&store->samples));
  pthread_mutex_unlock(&store->lock);
  return samples;
}

void crashes_credit(CrashStore *store, Finder finder, double started) {
  pthread_mutex_lock(&store->lock);
  store->finder = finder;
  store->started = started;
  pthread_mutex_unlock(&store->lock);
}

/* Takes the oldest lead that has crashed, or else the oldest. Returns how many there were. */
static size_t take(CrashStore *store, Lead *lead) {
  pthread_mutex_lock(&store->lock);
  size_t count = store->leads.count, index = 0;
  while (store->counts.pending && index + 1 < count && !store->leads.items[index].has_crashed)
    index++;
  if (count) {
    Lead *slot = &store->leads.items[index];
    *lead = *slot;
    memmove(slot, slot + 1, (--store->leads.count - index) * sizeof *slot);
    store->counts.pending -= lead->has_crashed;
  }
  pthread_mutex_unlock(&store->lock);
  return count;
}

bool crashes_settle(CrashStore *store, double deadline, Error *error) {
  const double overtime_limit = 1; /* for naming what is left, which takes milliseconds each */
  const double least_shortening = 0.3;
  bool ok = true;
  Lead lead;
  pthread_mutex_lock(&store->work_lock);
  for (size_t count; ok && store->overtime < overtime_limit && (count = take(store, &lead));) {
    double start = clock_seconds();
    if (replayer_is_interrupted(store->replayer))
      deadline = MIN(deadline, start);
    /* Each may use its part of half the time that is left, so that all get their turn. */
    double left = MAX(deadline - start, least_shortening);
    ok = triage_examine(store, &lead, start + left / 2 / (double)count, error);
    if (ok && lead.has_crashed)
      output_remove_input(store->options.output, OUTPUT_PENDING, &lead.name);
    free_lead(&lead);
    store->overtime += MAX(clock_seconds() - MAX(start, deadline), 0);
  }
  pthread_mutex_unlock(&store->work_lock);
  return ok;
}

bool crashes_keep_up(CrashStore *store, Error *error) {
  return store->options.is_in_campaign || crashes_settle(store, INFINITY, error);
}
