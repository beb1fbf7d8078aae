#include "search/stages/stage.h"

#include <assert.h>

#define ROW(id, name, ...) {id, &stage_##name},
static const struct Row {
  PartId id;
  const StageKind *kind;
} rows[] = {STAGES(ROW)};

static bool is_on(const Setting *setting, const struct Row *row) {
  return setting_uses(setting, row->id) && (!row->kind->applies || row->kind->applies(setting));
}

bool stage_open(Stage *stage, Runner *runner, Knowledge *knowledge, Error *error) {
  Means means = {.setting = runner->setting,
                 .tries = &knowledge->tries,
                 .fragments = knowledge->fragments,
                 .words = runner->shared->words,
                 .frontier = &runner->frontier,
                 .solver = runner->solver,
                 .random = &runner->random,
                 .pace = &runner->pace,
                 .counts = runner->counts,
                 .bypasses = &runner->bypasses,
                 .watched = executor_channel(runner->tracer)->trace.watched};
  *stage = (Stage){runner, knowledge, {.means = means, .trace = &runner->trace}, .boldness = 1};
  for (const struct Row *row = rows; row < rows + COUNT_OF(rows); row++)
    if (row->kind->open && is_on(runner->setting, row) &&
        !row->kind->open(stage, &stage->states[row->id], error))
      return false;
  return true;
}

void stage_close(Stage *stage) {
  for (const struct Row *row = rows; row < rows + COUNT_OF(rows); row++)
    if (stage->states[row->id])
      row->kind->close(stage->states[row->id]);
  mutation_free(&stage->mutation);
}

size_t stage_list_claims(const Setting *setting, Claim claims[PART_COUNT]) {
  size_t count = 0;
  for (const struct Row *row = rows; row < rows + COUNT_OF(rows); row++)
    if (pool_is_revisited(row->kind->pool) && is_on(setting, row))
      claims[count++] = (Claim){row->id, row->kind->pool, row->kind->weight ?: 1};
  return count;
}

void stage_run(Stage *stage, PartId id, Entry *entry) {
  Runner *runner = stage->runner;
  const struct Row *row = rows;
  while (row->id != id) {
    row++;
    assert(row < rows + COUNT_OF(rows));
  }
  if (!runner_use(runner, id))
    return;
  assert(!executor_count(runner->probe));
  runner->credit = (Credit){id, entry->kept_by};
  row->kind->run(stage, entry);
  batch_flush(runner);
  runner->credit = (Credit){0};
  runner->step_limit_ms = 0;
}

void stage_run_first(Stage *stage, Entry *entry) {
  for (const struct Row *row = rows; row < rows + COUNT_OF(rows); row++)
    if (row->kind->pool == (entry->is_sample ? POOL_SAMPLES : POOL_NEW) &&
        is_on(stage->runner->setting, row))
      stage_run(stage, row->id, entry);
  for (const struct Row *row = rows; row < rows + COUNT_OF(rows); row++)
    if (row->kind->meet && !entry->is_sample && stage->states[row->id])
      row->kind->meet(stage, entry);
}

static void offer(void *runner, const Bytes *candidate, Origin origin) {
  batch_offer(runner, candidate, origin);
}

Sink stage_sink(Stage *stage) {
  return (Sink){.take = offer, .context = stage->runner};
}
