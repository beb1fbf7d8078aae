/* Traces made by hand, of a program with a few two-way branches, and no process to run. */
#pragma once

#include "abi/node_apply.h"
#include "run/trace.h"

enum { TRACED_SITES = 8 };

static inline Sites traced_sites(void) {
  Sites sites = {0};
  for (uint32_t site = 0; site < TRACED_SITES; site++) {
    vec_push(&sites.sites, (Site){.first_outcome = 2 * site, .outcome_count = 2});
    vec_push(&sites.site_of_outcome, site);
    vec_push(&sites.site_of_outcome, site);
  }
  return sites;
}

static inline void traced_sites_free(Sites *sites) {
  vec_free(&sites->sites);
  vec_free(&sites->site_of_outcome);
}

static inline NodeId traced_node(Trace *trace, Node node) {
  const Node *nodes = trace->nodes.items;
  if (node_arity(node.op))
    node.value = node_apply(&node, NULL, nodes[node.a].width, nodes[node.a].value,
                            node_arity(node.op) == 2 ? nodes[node.b].value : 0);
  node_summarise(&node, nodes);
  vec_push(&trace->nodes, node);
  trace->formula = (Formula){.nodes = trace->nodes.items,
                             .node_count = (uint32_t)trace->nodes.count,
                             .input = trace->input.items,
                             .input_size = (uint32_t)trace->input.count};
  return (NodeId)trace->nodes.count - 1;
}

/* Empties the trace, and makes it that of another input. */
static inline void traced_begin(Trace *trace, const void *input, size_t size) {
  trace->nodes.count = trace->events.count = trace->clean_count = 0;
  trace->input.count = trace->texts.count = 0;
  vec_append(&trace->input, input, size);
  traced_node(trace, (Node){0});
}

static inline NodeId traced_byte(Trace *trace, uint32_t offset) {
  return traced_node(
      trace, (Node){.op = NODE_BYTE, .width = 8, .a = offset, .value = trace->input.items[offset]});
}

static inline NodeId traced_constant(Trace *trace, uint8_t width, uint64_t value) {
  return traced_node(trace, (Node){.op = NODE_CONSTANT, .width = width, .value = value});
}

/* Two bytes, the low one first. */
static inline NodeId traced_short(Trace *trace, uint32_t offset) {
  NodeId low = traced_byte(trace, offset), high = traced_byte(trace, offset + 1);
  return traced_node(trace, (Node){.op = NODE_CONCAT, .width = 16, .a = high, .b = low});
}

static inline const Event *traced_event(Trace *trace, Event event) {
  vec_push(&trace->events, event);
  trace->clean_count++;
  return &vec_last(&trace->events);
}

/* A branch on whether two nodes are equal. */
static inline const Event *traced_test(Trace *trace, uint32_t site, NodeId a, NodeId b) {
  NodeId equal = traced_node(
      trace, (Node){.op = NODE_UCMP, .width = 1, .detail = RELATION_EQUAL, .a = a, .b = b});
  return traced_event(trace, (Event){.kind = EVENT_BRANCH, .site = site, .node = equal});
}

/* A branch on whether a byte has a value. */
static inline void traced_test_byte(Trace *trace, uint32_t site, uint32_t offset, uint8_t value) {
  NodeId byte = traced_byte(trace, offset);
  traced_test(trace, site, byte, traced_constant(trace, 8, value));
}
