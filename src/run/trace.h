/* A private copy of one run's trace. The program could have scribbled over the original, so all of
 * it is checked: nodes are well formed and hold their true values, and events refer to what exists.
 */
#pragma once

#include "expr/formula.h"
#include "run/executor.h"

typedef struct {
  Formula formula; /* views the fields below */
  Vec(Event) events;
  Vec(Event) deflated;     /* the first few of that kind, once more */
  Vec(CheckRecord) checks; /* from a checking tracer; a node that is a constant is given as none */
  size_t clean_count;      /* of the events before the first message of failure */
  bool input_was_read;
  Job job;

  Vec(Node) nodes;
  Vec(NodeTable) tables;
  Bytes texts, input;
} Trace;

/* Runs `input` on a tracer. `trace` starts zeroed, and its memory is reused. */
bool trace_record(Trace *trace, Executor *tracer, const Sites *sites, const uint8_t *input,
                  size_t size, uint32_t cpu_limit_ms, Error *error);
void trace_free(Trace *trace);

/* Copies a check of the last batch of a checker, if it is well formed. */
bool trace_read_check(Executor *checker, const Sites *sites, uint32_t index, CheckRecord *check);

/* Which of its site's outcomes an EVENT_BRANCH took, counting from 0. */
uint32_t trace_side(const Trace *trace, const Sites *sites, const Event *event);

static inline const Node *trace_node(const Trace *trace, NodeId id) {
  return &trace->nodes.items[id];
}

static inline const uint8_t *trace_text(const Trace *trace, const Event *event) {
  return trace->texts.items + event->a;
}
