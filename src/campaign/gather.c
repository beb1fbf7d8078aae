/* Moves inputs among the searches, the fuzzer, the peers and the sanitizers. All that others find
 * goes through the searches, which alone write seeds. */
#include "base/clock.h"
#include "base/file.h"
#include "base/notify.h"
#include "campaign/internal.h"

#include <math.h>

enum { BATCH_SIZE = 256 };

static double deadline_of(const Campaign *campaign) {
  double limit = campaign->budget.seconds;
  return limit ? campaign->started + limit : INFINITY;
}

void gather_credit(Campaign *campaign, Finder finder) {
  crashes_credit(campaign->setting->crashes, finder, campaign->started);
}

static bool settle(Campaign *campaign, Error *error) {
  return crashes_settle(campaign->setting->crashes, deadline_of(campaign), error);
}

/* What is kept gets a process of its own, where no earlier input's state can hide its fault. Only
 * when the campaign is over must one process do for many. */
static bool screen(Campaign *campaign, const InputList *inputs, Error *error) {
  enum { STEP = 32 };
  const volatile sig_atomic_t *interrupted = campaign->setting->interrupted;
  bool ok = true;
  for (size_t first = 0; ok && first < inputs->count; first += STEP) {
    InputList some = {inputs->items + first, MIN(STEP, inputs->count - first), 0};
    bool is_late = clock_seconds() > deadline_of(campaign) || (interrupted && *interrupted);
    ok = crashes_screen(campaign->setting->crashes, &some,
                        is_late ? SANITIZED_QUICK : SANITIZED_FRESH, error);
  }
  return ok && settle(campaign, error);
}

/* With labels there are two searches, and either may write a seed that the other has. */
static bool note_find(Campaign *campaign, SeedView seed, Finder finder) {
  if (!seed.is_written || !map_add(&campaign->found, hash_bytes(seed.name.hex, sizeof seed.name)))
    return false;
  vec_push(&campaign->finds,
           (Find){seed.name, seed.size, finder, campaign_seconds(campaign), false});
  return true;
}

static bool pass_on(Campaign *campaign, InputList *seeds, Search *other, Finder finder,
                    Error *error) {
  Engine *engine = campaign->phase == PHASE_SEEDS ? NULL : campaign->engine;
  Peers *peers = finder == FINDER_PEERS ? NULL : campaign->options.peers;
  vec_each (seed, seeds)
    if ((engine && !engine_give(engine, seed, error)) || (peers && !peers_give(peers, seed, error)))
      return false;
  return screen(campaign, seeds, error) &&
         (!other || search_offer(other, seeds, SOURCE_GIVEN, error));
}

static bool gather_party(Campaign *campaign, Party *party, Search *other, Finder finder,
                         Error *error) {
  InputList seeds = {0};
  bool ok = settle(campaign, error);
  for (; ok && party->seed_count < search_seed_count(party->search); party->seed_count++) {
    if (!note_find(campaign, search_seed(party->search, party->seed_count), finder))
      continue;
    vec_push(&seeds, (Bytes){0});
    ok = search_read_seed(party->search, party->seed_count, &vec_last(&seeds), error);
  }
  ok = ok && pass_on(campaign, &seeds, other, finder, error);
  input_list_free(&seeds);
  return ok;
}

bool gather_searches(Campaign *campaign, Finder finder, Error *error) {
  Party *own = &campaign->own, *labelled = &campaign->labels.party;
  bool ok = gather_party(campaign, own, labelled->search, finder, error) &&
            (!labelled->search || gather_party(campaign, labelled, own->search, finder, error));
  size_t covered = search_status(own->search).outcomes_covered;
  if (covered > campaign->outcomes_covered)
    campaign->last_find = campaign_seconds(campaign);
  campaign->outcomes_by[finder] += covered - campaign->outcomes_covered;
  campaign->outcomes_covered = covered;
  second_phase_count(&campaign->labels);
  return ok;
}

static bool take_in(Campaign *campaign, InputList *inputs, Finder finder, Error *error) {
  Search *labelled = campaign->labels.party.search;
  if (!inputs->count)
    return true;
  return search_offer(campaign->own.search, inputs, SOURCE_SEARCH, error) &&
         gather_searches(campaign, finder, error) &&
         (!labelled || (search_offer(labelled, inputs, SOURCE_SEARCH, error) &&
                        gather_searches(campaign, finder, error)));
}

/* libFuzzer takes a call of exit for a crash, and ends. It always starts with the empty input, so
 * it may never get any further. */
static void note_exit(Campaign *campaign) {
  if (!campaign->exit_count++)
    notify_format(campaign->setting->notify,
                  "the harness calls exit(), which libFuzzer cannot take: it ends there. Have the "
                  "harness return instead, or use --engine afl");
}

static void consider_retiring(Campaign *campaign) {
  enum { EXIT_LIMIT = 3 };
  if (campaign->exit_count < EXIT_LIMIT)
    return;
  notify_format(campaign->setting->notify, "giving up on libFuzzer; the search goes on alone");
  engine_stop(campaign->engine);
  campaign->retired = engine_status(campaign->engine);
  engine_free(campaign->engine);
  campaign->engine = NULL;
  campaign->balance.accounts[SIDE_FUZZER].is_active = false;
  campaign->balance.accounts[SIDE_SEARCH].is_active = true;
}

static bool submit_crashes(Campaign *campaign, const InputList *inputs, Error *error) {
  CrashStore *store = campaign->setting->crashes;
  vec_each (input, inputs) {
    if (campaign->options.engine == ENGINE_LIBFUZZER && crashes_leaves_process(store, input))
      note_exit(campaign);
    else if (!crashes_submit(store, input, (CrashHints){0}, error))
      return false;
  }
  return settle(campaign, error);
}

bool gather_fuzzer(Campaign *campaign, Error *error) {
  if (!campaign->engine)
    return true;
  Harvest harvest = engine_collect(campaign->engine);
  gather_credit(campaign, FINDER_FUZZER);
  bool ok = submit_crashes(campaign, &harvest.crashes, error) &&
            take_in(campaign, &harvest.inputs, FINDER_FUZZER, error) &&
            take_in(campaign, &harvest.hangs, FINDER_FUZZER, error) &&
            screen(campaign, &harvest.inputs, error) &&
            odds_observe(campaign->odds, campaign->own.search, &harvest.sample, error);
  engine_discard(&harvest, ok);
  consider_retiring(campaign);
  return ok;
}

bool gather_peers(Campaign *campaign, Error *error) {
  if (!campaign->options.peers)
    return true;
  InputList inputs = peers_fetch(campaign->options.peers);
  gather_credit(campaign, FINDER_PEERS);
  bool ok = take_in(campaign, &inputs, FINDER_PEERS, error);
  input_list_free(&inputs);
  return ok;
}

bool gather_given(Campaign *campaign, Error *error) {
  const InputFiles *files = campaign->options.given;
  bool ok = search_adopt(campaign->own.search, files, error) &&
            gather_searches(campaign, FINDER_GIVEN, error);
  for (size_t first = 0; ok && first < files->count; first += BATCH_SIZE) {
    InputList inputs = {0};
    vec_resize(&inputs, MIN(BATCH_SIZE, files->count - first));
    for (size_t i = 0; ok && i < inputs.count; i++)
      ok = launch_read_input(campaign->setting->launch, files->items[first + i].path,
                             &inputs.items[i], error);
    ok = ok && screen(campaign, &inputs, error);
    input_list_free(&inputs);
  }
  InputList leads = search_take_leads(campaign->own.search, SIZE_MAX); /* screened just now */
  input_list_free(&leads);
  return ok;
}

/* Leads first, as each showed something new. Samples did so only by their set of edges. */
static InputList take_unscreened(Campaign *campaign) {
  enum { STEP = 32 };
  Search *labelled = campaign->labels.party.search;
  gather_credit(campaign, FINDER_SEARCH);
  InputList inputs = search_take_leads(campaign->own.search, STEP);
  if (!inputs.count && labelled && (inputs = search_take_leads(labelled, STEP)).count)
    gather_credit(campaign, FINDER_LABELS);
  if (!inputs.count && (inputs = crashes_take_samples(campaign->setting->crashes, STEP)).count)
    gather_credit(campaign, FINDER_FAULTS);
  return inputs;
}

bool gather_leads(Campaign *campaign, Error *error) {
  /* There are tens of leads for each seed. Once they come slowly, this catches up. */
  const double share = 0.03, allowance = 0.3;
  bool ok = true, has_more = campaign->options.sanitizers;
  while (ok && has_more && clock_seconds() < deadline_of(campaign) &&
         campaign->lead_seconds < allowance + share * campaign_seconds(campaign)) {
    double start = clock_seconds();
    InputList inputs = take_unscreened(campaign);
    has_more = inputs.count;
    ok = crashes_screen(campaign->setting->crashes, &inputs, SANITIZED_QUICK, error);
    input_list_free(&inputs);
    campaign->lead_seconds += clock_seconds() - start;
  }
  return ok && settle(campaign, error);
}

static char *path_of(const Campaign *campaign, const Find *find) {
  return output_input_path(campaign->setting->output, OUTPUT_SEEDS, find->name.hex);
}

/* The plain search does not know which of its seeds the labels need, so the labelled one finishes
 * for both, with the words of both. */
bool gather_minimise(Campaign *campaign, Error *error) {
  if (campaign->labels.party.search)
    search_learn_words(campaign->labels.party.search, campaign->own.search);
  bool ok = search_finish(campaign->labels.party.search ?: campaign->own.search, error);
  vec_each (find, &campaign->finds) {
    char *path = path_of(campaign, find);
    find->is_dropped = !file_exists(path);
    free(path);
  }
  return ok;
}

static bool read_words(const Campaign *campaign, Dictionary *words, Error *error) {
  char *path = output_path(campaign->setting->output, OUTPUT_DICTIONARY);
  const Dictionary *given = campaign->setting->words ?: &(Dictionary){0};
  vec_each (word, &given->words)
    dictionary_add(words, word->bytes, word->size, false);
  bool ok = dictionary_read(words, path, error);
  free(path);
  return ok;
}

bool gather_for_fuzzer(Campaign *campaign, const char *executable, Error *error) {
  Dictionary words = {0};
  Bytes seed = {0};
  bool ok = true;
  vec_each (find, &campaign->finds) {
    char *path = path_of(campaign, find);
    ok = ok &&
         (find->is_dropped || (launch_read_input(campaign->setting->launch, path, &seed, error) &&
                               engine_give(campaign->engine, &seed, error)));
    free(path);
  }
  ok = ok && read_words(campaign, &words, error) &&
       engine_prepare(campaign->engine, executable, &words, error);
  vec_free(&seed);
  dictionary_free(&words);
  return ok;
}
