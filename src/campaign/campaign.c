/* Sets a campaign up and takes it down. */
#include "base/clock.h"
#include "base/notify.h"
#include "campaign/internal.h"

double campaign_seconds(const Campaign *campaign) {
  return campaign->started ? (campaign->ended ?: clock_seconds()) - campaign->started : 0;
}

FuzzerBuild campaign_fuzzer_build(const CampaignOptions *options) {
  bool serves_cmplog = options->uses_cmplog && !engine_runs_cmplog_apart();
  return (FuzzerBuild){.kind = options->engine == ENGINE_LIBFUZZER ? FUZZER_LIBFUZZER
                               : serves_cmplog                     ? FUZZER_CMPLOG
                                                                   : FUZZER_AFL,
                       .sanitizers = options->sanitizes_fuzzer ? options->sanitizers : NULL};
}

bool campaign_check_tools(const CampaignOptions *options, Error *error) {
  FuzzerBuild fuzzer = campaign_fuzzer_build(options);
  FuzzerBuild replay = {.kind = FUZZER_REPLAY, .sanitizers = options->sanitizers};
  return engine_check(options->engine, error) &&
         (!options->sanitizers || fuzzer_check_tools(&replay, error) ||
          error_hint(error, "To do without: --sanitize none")) &&
         fuzzer_check_tools(&fuzzer, error);
}

static bool open_engine(Campaign *campaign, Error *error) {
  const CampaignOptions *options = &campaign->options;
  const SearchOptions *setting = campaign->setting;
  if (setting->launch->delivery == DELIVERY_ARGUMENT) {
    notify_format(campaign->setting->notify,
                  "no fuzzer can pass its input as @arg, so the search works alone");
    return true;
  }
  FuzzerBuild build = campaign_fuzzer_build(options);
  EngineOptions wanted = {.kind = options->engine,
                          .uses_cmplog = options->uses_cmplog,
                          .is_sanitized = build.sanitizers,
                          .starts_threads = search_finds_threads(options->search),
                          .arguments = options->engine_arguments,
                          .launch = setting->launch,
                          .output = setting->output,
                          .notify = setting->notify,
                          .jobs = setting->jobs,
                          .seed = setting->seed,
                          .longest_pause = 1.5 * ROUND_SECONDS};
  if (build.kind == FUZZER_AFL && options->uses_cmplog &&
      !(wanted.cmplog =
            fuzzer_build(setting->program, &(FuzzerBuild){.kind = FUZZER_CMPLOG}, error)))
    return false;
  return (campaign->executable = fuzzer_build(setting->program, &build, error)) &&
         (campaign->engine = engine_new(wanted, error));
}

Campaign *campaign_new(const CampaignOptions *options, Error *error) {
  Campaign *campaign = memory_new(1, sizeof *campaign);
  campaign->options = *options;
  campaign->own.search = options->search;
  campaign->setting = search_options(options->search);
  campaign->odds = odds_new(options->odds, options->model, options->portion);
  if (open_engine(campaign, error) && gather_given(campaign, error) &&
      gather_fuzzer(campaign, error) && gather_peers(campaign, error))
    return campaign;
  campaign_free(campaign);
  return NULL;
}

void campaign_free(Campaign *campaign) {
  if (!campaign)
    return;
  engine_free(campaign->engine);
  second_phase_close(&campaign->labels);
  turns_close(&campaign->turns);
  odds_free(campaign->odds);
  vec_free(&campaign->finds);
  map_free(&campaign->found);
  free(campaign);
}

CrashStore *campaign_crashes(const Campaign *campaign) {
  return campaign->setting->crashes;
}

const Finds *campaign_finds(const Campaign *campaign) {
  return &campaign->finds;
}
