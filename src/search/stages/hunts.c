#include "search/stages/hunts.h"

#include "search/tuning.h"
#include "solver/candidate.h"

struct Hunts {
  Hunt by_key[PURSUIT_HUNTS];
};

Hunts *hunts_new(void) {
  return memory_new(1, sizeof(Hunts));
}

void hunts_free(Hunts *hunts) {
  for (size_t i = 0; i < PURSUIT_HUNTS; i++) {
    vec_free(&hunts->by_key[i].first);
    vec_free(&hunts->by_key[i].nearest);
  }
  free(hunts);
}

static uint64_t key_of(Quarry quarry) {
  return hash_mix(PART_PURSUE, quarry.is_text ? quarry.text : hash_mix(quarry.site, quarry.side));
}

uint32_t hunts_tries(const Tally *tries, const Hunt *hunt) {
  return tally_get(tries, key_of(hunt->quarry));
}

static bool is_open(const Runner *runner, Quarry quarry) {
  const Site *sites = runner->setting->sites->sites.items;
  return quarry.is_text ||
         (!sites[quarry.site].is_label && !bypasses_find(&runner->bypasses, quarry.site) &&
          !frontier_is_covered(&runner->frontier, sites[quarry.site].first_outcome + quarry.side));
}

static bool tests_result_of_strcmp(const Trace *trace, const Event *event) {
  return event > trace->events.items &&
         (event[-1].kind == EVENT_TOKEN || event[-1].kind == EVENT_TEXT_BYTE ||
          event[-1].kind == EVENT_HIDDEN_COMPARE);
}

/* Whether the event is of a comparison that is worth pursuing. */
static bool find_quarry(Runner *runner, const Event *event, Quarry *quarry) {
  const Trace *trace = &runner->trace;
  if (event->kind == EVENT_TEXT_BYTE && event->is_whole) {
    *quarry = quarry_of_text(event);
    return true;
  }
  if (event->kind == EVENT_BRANCH
          ? trace_node(trace, event->node)->size < PURSUIT_LEAST_NODES
          : event->kind != EVENT_OPERANDS || tests_result_of_strcmp(trace, event))
    return false;
  uint32_t count = runner->setting->sites->sites.items[event->site].outcome_count;
  for (uint32_t i = 0, first = random_below(&runner->random, count); i < count; i++)
    if (is_open(runner, *quarry = (Quarry){.site = event->site, .side = (first + i) % count}))
      return true;
  return false;
}

/* Most tests of untraced values are of the configuration. */
static uint64_t wear_of(Runner *runner, const Tally *tries, Quarry quarry, bool is_traced) {
  return (1ULL + tally_get(tries, key_of(quarry))) * (is_traced ? 1 : PURSUIT_UNTRACED_WEAR) *
         (256 + random_below(&runner->random, 256));
}

static Hunt *meet(Hunts *hunts, const Runner *runner, Quarry quarry) {
  const Bytes *input = &runner->trace.input;
  Hunt *hunt = &hunts->by_key[key_of(quarry) % PURSUIT_HUNTS];
  double width = quarry_gap(&runner->trace, runner->setting->sites, quarry).width;
  candidate_set(&hunt->first, input->items, input->count);
  if (!hunt->width || key_of(hunt->quarry) != key_of(quarry) || width < hunt->width) {
    hunt->quarry = quarry;
    hunt->width = width;
    candidate_set(&hunt->nearest, input->items, input->count);
  }
  return hunt;
}

Hunt *hunts_choose(Hunts *hunts, Runner *runner, const Tally *tries) {
  const Trace *trace = &runner->trace;
  uint64_t least = UINT64_MAX, wear;
  Quarry quarry, best;
  for (const Event *event = trace->events.items; event < trace->events.items + trace->clean_count;
       event++) {
    if (find_quarry(runner, event, &quarry) &&
        (wear = wear_of(runner, tries, quarry, event->kind != EVENT_OPERANDS)) < least) {
      least = wear;
      best = quarry;
    }
  }
  Hunt *chosen = least < UINT64_MAX ? meet(hunts, runner, best) : NULL;
  for (Hunt *hunt = hunts->by_key; hunt < hunts->by_key + PURSUIT_HUNTS; hunt++) {
    if (hunt->width && hunt != chosen && is_open(runner, hunt->quarry) &&
        (wear = wear_of(runner, tries, hunt->quarry, hunt->width < UNTRACED_WIDTH)) < least) {
      least = wear;
      chosen = hunt;
    }
  }
  return chosen;
}

/* A text that has been matched stays a quarry in other inputs, as no coverage tells. So it is worn.
 */
void hunts_note(Tally *tries, Hunt *hunt, const Bytes *input, double width) {
  for (int i = 0; i < (width ? 1 : PURSUIT_CAUGHT_WEAR); i++)
    tally_add(tries, key_of(hunt->quarry));
  if (width > hunt->width)
    return;
  hunt->width = width;
  candidate_set(&hunt->nearest, input->items, input->count);
}
