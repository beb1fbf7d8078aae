/* A trace that the program scribbled over. The executor is a stand-in that runs nothing. */
#include "fuzz.h"

#include "run/trace.h"

enum { NODES = 12, EVENTS = 4, TABLES = 1, TEXT_SIZE = 16 };

static const uint8_t sample[] = "input";
static Channel *channel;
static const uint8_t *noise;
static size_t noise_left;

static void scribble(void *place, size_t size) {
  size_t taken = MIN(size, noise_left);
  memset(place, 0, size);
  memcpy(place, noise, taken);
  noise += taken;
  noise_left -= taken;
}

Channel *executor_channel(Executor *executor) {
  (void)executor;
  return channel = channel ?: memory_new(1, sizeof *channel);
}

const Job *executor_run_one(Executor *executor, const uint8_t *input, size_t size,
                            uint32_t cpu_limit_ms, Error *error) {
  (void)input, (void)size, (void)cpu_limit_ms, (void)error;
  TraceArea *area = &executor_channel(executor)->trace;
  area->node_count = NODES;
  area->event_count = EVENTS;
  area->table_count = TABLES;
  area->text_size = TEXT_SIZE;
  scribble(area->events, EVENTS * sizeof *area->events);
  scribble(area->nodes, NODES * sizeof *area->nodes);
  scribble(area->tables, TABLES * sizeof *area->tables);
  return channel->jobs;
}

const uint8_t *executor_input(const Executor *executor, const Job *job) {
  (void)executor, (void)job;
  return sample;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  uint64_t cases[] = {1, 'a'};
  Site list[] = {{.outcome_count = 2}, {.is_switch = true, .outcome_count = 3, .cases = cases}};
  Sites sites = {.sites = {list, COUNT_OF(list), 0}};
  Trace trace = {0};
  noise = data;
  noise_left = size;
  trace_record(&trace, NULL, &sites, sample, sizeof sample, 0, &(Error){0});
  vec_each (event, &trace.events) {
    if (event->kind == EVENT_BRANCH)
      trace_side(&trace, &sites, event);
    if (event->kind == EVENT_TOKEN || event->kind == EVENT_LOST)
      fuzz_touch(trace_text(&trace, event), event->b);
  }
  trace_free(&trace);
  return 0;
}
