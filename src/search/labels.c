#include "search/labels.h"

#include "program/labelled.h"

bool labels_is_rare(const Search *search, uint32_t outcome) {
  const double least_bits = 8; /* one particular byte */
  const Model *model = search->options.model;
  return !model || model_outcomes(model)[outcome].rarity >= least_bits;
}

static void list_open_labels(Worker *worker) {
  const Sites *sites = worker->search->sites;
  vec_reserve(&worker->open_labels, 1);
  for (uint32_t site = 0; site < sites->sites.count; site++)
    if (sites->sites.items[site].is_label)
      vec_push(&worker->open_labels, (OpenLabel){site, sites->sites.items[site].first_outcome, 0});
}

/* Most labels that stay uncovered are infeasible, so each is shown ever less often. */
void labels_wake(Worker *worker) {
  enum { VISITS = 4, PATIENCE = 4 };
  uint8_t *visits = executor_channel(worker->tracer)->trace.watched;
  if (!worker->open_labels.items)
    list_open_labels(worker);
  for (size_t i = worker->open_labels.count; i--;) {
    OpenLabel *label = &worker->open_labels.items[i];
    uint8_t *left = &visits[label->site % WATCH_LIMIT];
    if (worker->search->covered[label->outcome]) {
      *left = 0;
      *label = vec_pop(&worker->open_labels);
    } else if (!*left && random_below(&worker->random, PATIENCE + label->showings) < PATIENCE) {
      *left = VISITS;
      label->showings++;
    }
  }
}

bool labels_are_all_news(const Search *search, const Entry *entry) {
  vec_each (finding, &entry->news)
    if (!labels_is_label(search, finding->point))
      return false;
  return entry->news.count;
}

static bool is_settled(const Search *search, const Trace *trace, const Event *event) {
  if (event->kind != EVENT_BRANCH && event->kind != EVENT_OPERANDS)
    return false;
  const Site *site = &search->sites->sites.items[event->site];
  return site->is_label &&
         (search->covered[site->first_outcome] ||
          (event->kind == EVENT_BRANCH && trace_side(trace, search->sites, event) == 0));
}

void labels_sift(const Search *search, Trace *trace) {
  if (!program_labels(search->options.program))
    return;
  size_t count = 0, clean_count = 0;
  for (size_t i = 0; i < trace->events.count; i++) {
    if (is_settled(search, trace, &trace->events.items[i]))
      continue;
    clean_count += i < trace->clean_count;
    trace->events.items[count++] = trace->events.items[i];
  }
  trace->events.count = count;
  trace->clean_count = clean_count;
}

size_t labels_count_branches(const Search *search) {
  size_t count = 0;
  for (uint32_t outcome = 0; outcome < search->outcome_count; outcome++)
    count += labels_is_branch(search, outcome);
  return count;
}

char *labels_name(const Search *search, uint32_t point) {
  const Program *program = search->options.program;
  Indices labels = program_labels_at(program, point);
  if (!labels.count)
    return text_copy("label");
  const Label *label = &program_labels(program)->labels.items[labels.items[0]];
  return text_format("%s:%u %s label %u %s %s", label->file, label->line, label->function,
                     labels.items[0] + 1, criteria_name(label->criterion), label->predicate);
}
