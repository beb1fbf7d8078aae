#include "search/exec/open_labels.h"

#include "search/tuning.h"

static bool has_labels(const Setting *setting) {
  return setting->branch_count < setting->outcome_count;
}

static void list_all(Runner *runner) {
  const Sites *sites = runner->setting->sites;
  for (uint32_t site = 0; site < sites->sites.count; site++)
    if (sites->sites.items[site].is_label)
      vec_push(&runner->open_labels, (OpenLabel){site, sites->sites.items[site].first_outcome, 0});
}

/* Most labels that stay uncovered are infeasible, so each is shown ever less often. */
void open_labels_wake(Runner *runner) {
  uint8_t *visits = executor_channel(runner->tracer)->trace.watched;
  if (!runner->open_labels.items && has_labels(runner->setting))
    list_all(runner);
  for (size_t i = runner->open_labels.count; runner->open_labels.items && i--;) {
    OpenLabel *label = &runner->open_labels.items[i];
    uint8_t *left = &visits[label->site % WATCH_LIMIT];
    if (frontier_is_covered(&runner->frontier, label->outcome)) {
      *left = 0;
      *label = vec_pop(&runner->open_labels);
    } else if (!*left &&
               random_below(&runner->random, LABEL_PATIENCE + label->showings) < LABEL_PATIENCE) {
      *left = LABEL_VISITS;
      label->showings++;
    }
  }
}

static bool is_settled(const Runner *runner, const Event *event) {
  if (event->kind != EVENT_BRANCH && event->kind != EVENT_OPERANDS)
    return false;
  const Sites *sites = runner->setting->sites;
  const Site *site = &sites->sites.items[event->site];
  return site->is_label &&
         (frontier_is_covered(&runner->frontier, site->first_outcome) ||
          (event->kind == EVENT_BRANCH && trace_side(&runner->trace, sites, event) == 0));
}

void open_labels_sift(Runner *runner) {
  Trace *trace = &runner->trace;
  if (!has_labels(runner->setting))
    return;
  size_t count = 0, clean_count = 0;
  for (size_t i = 0; i < trace->events.count; i++) {
    if (is_settled(runner, &trace->events.items[i]))
      continue;
    clean_count += i < trace->clean_count;
    trace->events.items[count++] = trace->events.items[i];
  }
  trace->events.count = count;
  trace->clean_count = clean_count;
}
