/* Under @options, the first visit of an entry: finds the program's options, learns the phrases that
 * the solver has made, and tries a new seed with other options and its options with other inputs.
 * The values of options need no stage, as they are bytes of the input to every mutator. */
#include "search/stages/options.h"

#include "options/packed.h"
#include "search/stages/screening.h"
#include "search/tuning.h"

typedef struct {
  Screening *screening;
  Catalog *own_catalog; /* these two are the first worker's, which the others share */
  Waits *own_waits;
} State;

bool options_apply(const Setting *setting) {
  return setting->options.launch->has_options && setting_uses(setting, PART_OPTIONS);
}

static bool open_options(Stage *stage, void **opened, Error *error) {
  (void)error;
  Runner *runner = stage->runner;
  Knowledge *knowledge = stage->knowledge;
  State *state = *opened = memory_new(1, sizeof *state);
  if (!knowledge->catalog) {
    const Sites *sites = runner->setting->sites;
    knowledge->catalog = state->own_catalog =
        catalog_new(sites, seeds_covered(runner->shared->seeds));
    knowledge->waits = state->own_waits = waits_new(sites);
  }
  state->screening = screening_new(runner, knowledge->catalog, knowledge->waits);
  return true;
}

static void close_options(void *opened) {
  State *state = opened;
  screening_free(state->screening);
  catalog_free(state->own_catalog);
  waits_free(state->own_waits);
  free(state);
}

Editing options_editing(Stage *stage) {
  Runner *runner = stage->runner;
  return (Editing){stage->knowledge->catalog, runner->shared->words, &runner->random,
                   .has_file = runner->setting->options.launch->delivery == DELIVERY_FILE};
}

void options_offer(Stage *stage, Origin origin, const Strings *command, Bytes content) {
  Bytes *candidate = &stage->mutation.candidate;
  if (command->count > OPTIONS_COMMAND_WORDS || !packed_make(candidate, command, content))
    return;
  origin.focus = (uint32_t)packed_size(candidate);
  batch_offer(stage->runner, candidate, origin);
}

/* By the trace that the stage `concolic` has just made. */
static bool stops_before_content(const Stage *stage, const Entry *entry) {
  const Trace *trace = &stage->runner->trace;
  size_t size = packed_size(&entry->input);
  return size && stage->runner->shared->input_was_read && !trace->input_was_read &&
         packed_size(&trace->input) == size &&
         memcmp(trace->input.items, entry->input.items, size) == 0;
}

static void learn_phrases(Stage *stage, Screening *screening, const Strings *command,
                          bool has_won) {
  for (size_t first = 0, size; first < command->count; first += size) {
    size = packed_phrase_size(command, first);
    screening_try_phrase(screening, &(Strings){command->items + first, size, size});
    if (has_won)
      catalog_credit(stage->knowledge->catalog, command->items[first]);
  }
}

static void offer_with(Stage *stage, const Strings *command, const Strings *phrase, Bytes content,
                       bool is_step) {
  Editing editing = options_editing(stage);
  Strings longer = {0};
  strings_add_all(&longer, command);
  edits_add_phrase(&editing, &longer, phrase);
  options_offer(stage, (Origin){.maker = PART_OPTIONS, .is_step = is_step}, &longer, content);
  strings_free(&longer);
}

static bool has_value(Catalog *catalog, const Strings *phrase) {
  return phrase->count > 1 || phrase->items[0][catalog_name_size(catalog, phrase->items[0])];
}

/* The entry is the first to come to some branches, which may wait on an option. One with a value is
 * traced though it shows nothing new, so that the solver can set that. */
static void add_awaited(Stage *stage, const Entry *entry, const Strings *command) {
  Runner *runner = stage->runner;
  const Indices *site_of_outcome = &runner->setting->sites->site_of_outcome;
  unsigned left = OPTIONS_AWAITED_PER_SEED;
  vec_each (feature, &entry->new_features) {
    Strings phrase = {0};
    if (left && feature->point < site_of_outcome->count &&
        catalog_pick_awaited(stage->knowledge->catalog, &runner->random,
                             site_of_outcome->items[feature->point], &phrase)) {
      offer_with(stage, command, &phrase, packed_content(&entry->input),
                 has_value(stage->knowledge->catalog, &phrase));
      left--;
    }
    strings_free(&phrase);
  }
}

static void cross(Stage *stage, const Entry *entry, const Strings *command) {
  Runner *runner = stage->runner;
  Bytes *donor = &stage->mutation.fragment;
  add_awaited(stage, entry, command);
  for (int i = 0; i < OPTIONS_PHRASES_PER_SEED; i++) {
    Strings phrase = {0};
    if (catalog_pick(stage->knowledge->catalog, &runner->random, &phrase))
      offer_with(stage, command, &phrase, packed_content(&entry->input), false);
    strings_free(&phrase);
  }
  for (int i = 0; command->count && i < OPTIONS_CONTENTS_PER_SEED; i++)
    if (schedule_sample(runner->shared->schedule, &runner->random, donor))
      options_offer(stage, (Origin){.maker = PART_OPTIONS}, command, packed_content(donor));
}

static void run(Stage *stage, Entry *entry) {
  const State *state = stage->states[PART_OPTIONS];
  bool stops = stops_before_content(stage, entry);
  Strings command = packed_options(&entry->input);
  Bytes content = packed_content(&entry->input);
  if (content.count) /* a seed has some */
    screening_try_names(state->screening, content);
  if (rank_is_urgent(entry->rank))
    learn_phrases(stage, state->screening, &command, entry->is_seed && !stops);
  if (entry->is_seed)
    cross(stage, entry, &command);
  if (stops) /* so that it gets no other visit */
    entry->rank = RANK_REST;
  strings_free(&command);
}

const StageKind stage_options = {.pool = POOL_NEW,
                                 .run = run,
                                 .applies = options_apply,
                                 .open = open_options,
                                 .close = close_options};
