/* Under @options, shares the fuzzer's time among the commands. A fuzzer has one command line, so it
 * works on one command for a stint, and is then started on whichever has lately found most. */
#include "campaign/internal.h"

#include "options/packed.h"

static const double search_find_worth = 0.25; /* against the fuzzer's: a sign of code to explore */
static const double memory = 0.5;             /* of a command's finds, after each of its stints */

static FuzzedCommand *find_command(Campaign *campaign, const Bytes *input) {
  CommandTurns *turns = &campaign->turns;
  uint32_t *number = map_at(&turns->numbers, hash_bytes(input->items, packed_size(input)));
  if (!*number) {
    vec_push(&turns->commands,
             (FuzzedCommand){.options = packed_options(input),
                             .stops = packed_size(input) &&
                                      search_stops_early(campaign->own.search, input)});
    *number = (uint32_t)turns->commands.count;
  }
  return &turns->commands.items[*number - 1];
}

static bool read_find(const Campaign *campaign, const Find *find, Bytes *input) {
  char *path = output_input_path(campaign->setting->output, OUTPUT_SEEDS, find->name.hex);
  bool ok = output_read_input(campaign->setting->output, path, input, &(Error){0});
  free(path);
  return ok;
}

static void count_finds(Campaign *campaign) {
  CommandTurns *turns = &campaign->turns;
  Bytes input = {0};
  find_command(campaign, &input); /* the one with no options is the first */
  for (; turns->find_count < campaign->finds.count; turns->find_count++) {
    const Find *find = &campaign->finds.items[turns->find_count];
    if (!read_find(campaign, find, &input))
      continue;
    FuzzedCommand *command = find_command(campaign, &input);
    if (find->finder == FINDER_FUZZER)
      turns->commands.items[turns->current].finds++;
    else
      command->finds += search_find_worth;
  }
  vec_free(&input);
}

static size_t choose(const CommandTurns *turns, double stint) {
  size_t best = 0;
  double best_rate = 0;
  vec_each (command, &turns->commands) {
    double rate = (command->finds + search_find_worth) / (command->seconds + stint);
    if (rate > best_rate && !command->stops) {
      best = (size_t)(command - turns->commands.items);
      best_rate = rate;
    }
  }
  return best;
}

/* A command's own seeds have only what their options need, so it also gets some of the others. */
static bool lend_seeds(Campaign *campaign, const Strings *options, Error *error) {
  enum { LENT_LIMIT = 64 };
  Bytes input = {0}, lent = {0};
  bool ok = true;
  for (size_t i = 0; ok && i < campaign->finds.count; i += 1 + campaign->finds.count / LENT_LIMIT)
    if (read_find(campaign, &campaign->finds.items[i], &input) &&
        packed_make(&lent, options, packed_content(&input)))
      ok = engine_give(campaign->engine, &lent, error);
  vec_free(&lent);
  vec_free(&input);
  return ok;
}

static bool hand_over(Campaign *campaign, const Strings *options, Error *error) {
  char *executable = text_copy(engine_executable(campaign->engine));
  engine_stop(campaign->engine);
  campaign->turns.runs_before = engine_status(campaign->engine).runs;
  bool ok = gather_fuzzer(campaign, error) &&
            engine_change_command(&campaign->engine, options, error) &&
            lend_seeds(campaign, options, error) && gather_for_fuzzer(campaign, executable, error);
  free(executable);
  return ok;
}

/* A new start takes the fuzzer about a second, so stints grow with the campaign. */
bool turns_consider(Campaign *campaign, Error *error) {
  const double shortest = 1, longest = 60, share = 0.05;
  CommandTurns *turns = &campaign->turns;
  if (!campaign->setting->launch->has_options || !campaign->engine)
    return true;
  count_finds(campaign);
  double total = campaign->balance.accounts[SIDE_FUZZER].total_seconds;
  double stint = MIN(MAX(share * campaign_seconds(campaign), shortest), longest);
  turns->commands.items[turns->current].seconds += total - turns->counted_seconds;
  turns->counted_seconds = total;
  if (engine_status(campaign->engine).runs == turns->runs_before)
    turns->stint_began = total; /* it is still trying its corpus */
  if (total - turns->stint_began < stint)
    return true;
  turns->stint_began = total;
  turns->commands.items[turns->current].finds *= memory;
  size_t last = turns->current;
  turns->current = choose(turns, stint);
  return turns->current == last ||
         hand_over(campaign, &turns->commands.items[turns->current].options, error);
}

json_t *turns_describe(const Campaign *campaign) {
  const CommandTurns *turns = &campaign->turns;
  double uncounted = campaign->balance.accounts[SIDE_FUZZER].total_seconds - turns->counted_seconds;
  json_t *list = json_array();
  for (size_t i = 0; i < turns->commands.count; i++) {
    const FuzzedCommand *command = &turns->commands.items[i];
    double seconds = command->seconds + (i == turns->current ? uncounted : 0);
    if (seconds > 0)
      json_array_append_new(list, json_pack("{so so}", "options", json_texts(&command->options),
                                            "seconds", json_seconds(seconds)));
  }
  return list;
}

void turns_close(CommandTurns *turns) {
  vec_each (command, &turns->commands)
    strings_free(&command->options);
  vec_free(&turns->commands);
  map_free(&turns->numbers);
}
