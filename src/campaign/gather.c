/* Moves inputs among the searches, the fuzzer, the peers and the sanitizers. All that others find
 * goes through the searches, which alone write seeds. */
#include "base/clock.h"
#include "base/file.h"
#include "campaign/internal.h"

#include <math.h>

enum { BATCH_SIZE = 256 };

static Provenance provenance_of(const Campaign *campaign, Finder finder) {
  double limit = campaign->budget.seconds;
  return (Provenance){finder, campaign_seconds(campaign),
                      limit ? campaign->started + limit : INFINITY};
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
  return triage_screen(campaign->triage, seeds, provenance_of(campaign, finder), error) &&
         (!other || search_offer(other, seeds, SOURCE_GIVEN, error));
}

static bool gather_party(Campaign *campaign, Party *party, Search *other, Finder finder,
                         Error *error) {
  InputList crashes = search_take_crashes(party->search), seeds = {0};
  bool ok = triage_examine(campaign->triage, &crashes, provenance_of(campaign, finder), error);
  for (; ok && party->seed_count < search_seed_count(party->search); party->seed_count++) {
    if (!note_find(campaign, search_seed(party->search, party->seed_count), finder))
      continue;
    vec_push(&seeds, (Bytes){0});
    ok = search_read_seed(party->search, party->seed_count, &vec_last(&seeds), error);
  }
  ok = ok && pass_on(campaign, &seeds, other, finder, error);
  input_list_free(&seeds);
  input_list_free(&crashes);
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

bool gather_fuzzer(Campaign *campaign, Error *error) {
  if (!campaign->engine)
    return true;
  Harvest harvest = engine_collect(campaign->engine);
  Provenance provenance = provenance_of(campaign, FINDER_FUZZER);
  bool ok = triage_examine(campaign->triage, &harvest.crashes, provenance, error) &&
            take_in(campaign, &harvest.inputs, FINDER_FUZZER, error) &&
            take_in(campaign, &harvest.hangs, FINDER_FUZZER, error) &&
            triage_screen(campaign->triage, &harvest.inputs, provenance, error) &&
            odds_observe(campaign->odds, campaign->own.search, &harvest.sample, error);
  engine_discard(&harvest, ok);
  return ok;
}

bool gather_peers(Campaign *campaign, Error *error) {
  if (!campaign->options.peers)
    return true;
  InputList inputs = peers_fetch(campaign->options.peers);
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
      ok = file_read(files->items[first + i].path, &inputs.items[i], error);
    ok = ok &&
         triage_screen(campaign->triage, &inputs, provenance_of(campaign, FINDER_GIVEN), error);
    input_list_free(&inputs);
  }
  InputList screened = search_take_leads(campaign->own.search, SIZE_MAX);
  input_list_free(&screened);
  return ok;
}

static bool replay_leads(Campaign *campaign, Party *party, Finder finder, Error *error) {
  /* There are tens of leads for each seed. Once they come slowly, this catches up. */
  const double share = 0.015, allowance = 0.3;
  enum { STEP = 32 };
  bool ok = true;
  while (ok && party->search &&
         campaign->lead_seconds < allowance + share * campaign_seconds(campaign)) {
    double start = clock_seconds();
    InputList leads = search_take_leads(party->search, STEP);
    if (!leads.count)
      break;
    ok = triage_screen(campaign->triage, &leads, provenance_of(campaign, finder), error);
    input_list_free(&leads);
    campaign->lead_seconds += clock_seconds() - start;
  }
  return ok;
}

bool gather_leads(Campaign *campaign, Error *error) {
  return !campaign->options.sanitizers ||
         (replay_leads(campaign, &campaign->own, FINDER_SEARCH, error) &&
          replay_leads(campaign, &campaign->labels.party, FINDER_LABELS, error));
}

static char *path_of(const Campaign *campaign, const Find *find) {
  return output_input_path(campaign->setting->output, OUTPUT_SEEDS, find->name.hex);
}

/* The plain search does not know which of its seeds the labels need. */
bool gather_minimise(Campaign *campaign, Error *error) {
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
    ok = ok && (find->is_dropped ||
                (file_read(path, &seed, error) && engine_give(campaign->engine, &seed, error)));
    free(path);
  }
  ok = ok && read_words(campaign, &words, error) &&
       engine_prepare(campaign->engine, executable, &words, error);
  vec_free(&seed);
  dictionary_free(&words);
  return ok;
}
