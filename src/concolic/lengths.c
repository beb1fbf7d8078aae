#include "concolic/lengths.h"

#include "abi/deflate.h"
#include "abi/node_apply.h"
#include "concolic/deflated.h"
#include "solver/candidate.h"

enum { FIELD_SIZE_LIMIT = 8, FIELD_NODE_LIMIT = 64, SPAN_LIMIT = 64, UNIT_LIMIT = 255 };
enum { RESIZE_LIMIT = 1024 }; /* a greater change is meant to fail a check, not to make room */

/* The value of a small expression of bytes, with that at `offset` one more. */
static uint64_t value_with_step(const Trace *trace, NodeId id, uint32_t offset) {
  const Node *node = trace_node(trace, id);
  if (offset < node->first || offset > node->last)
    return node->value;
  if (node->op == NODE_BYTE)
    return node->value ^ 1;
  uint64_t b = node_arity(node->op) == 2 ? value_with_step(trace, node->b, offset) : 0;
  return node_apply(node, trace->tables.items, trace_node(trace, node->a)->width,
                    value_with_step(trace, node->a, offset), b);
}

/* How far the node's value moves, the same way, when the lowest bit of that byte changes. */
static uint64_t step_of(const Trace *trace, NodeId id, uint32_t offset) {
  uint64_t step = value_with_step(trace, id, offset) - trace_node(trace, id)->value;
  return trace->input.items[offset] & 1 ? -step : step;
}

static void add_span(const Trace *trace, Spans *spans, NodeId id, uint64_t start, uint64_t end) {
  const Node *node = trace_node(trace, id);
  if (node->mixed || node->first > node->last || node->last - node->first >= FIELD_SIZE_LIMIT ||
      node->size > FIELD_NODE_LIMIT || end > trace->input.count || end <= node->last)
    return;
  vec_each (span, spans)
    if (span->field == node->first)
      return;
  uint64_t of_last = step_of(trace, id, node->last), of_first = step_of(trace, id, node->first);
  bool big_endian = of_last - 1 <= of_first - 1;
  uint64_t unit = big_endian ? of_last : of_first;
  if (unit && unit <= UNIT_LIMIT)
    vec_push(spans, (Span){node->first, node->last - node->first + 1, big_endian, (uint32_t)unit,
                           (uint32_t)MAX(start, node->last + 1), (uint32_t)end});
}

static void add_stored_block(const Trace *trace, const Event *event, Spans *spans) {
  uint32_t data = (uint32_t)deflated_data(trace, event), field = data - STORED_LENGTH_BEFORE_DATA;
  uint32_t end = data ? data + (trace->input.items[field] | trace->input.items[field + 1] << 8) : 0;
  if (data && end <= trace->input.count)
    vec_push(spans, (Span){field, 2, false, 1, data, end});
}

void lengths_find(const Trace *trace, Spans *spans) {
  spans->count = 0;
  vec_each (event, &trace->deflated)
    add_stored_block(trace, event, spans);
  vec_each (event, &trace->events) {
    if ((event->kind != EVENT_AMOUNT && event->kind != EVENT_POSITION) ||
        event->offset == TRACE_NOWHERE || spans->count == SPAN_LIMIT)
      continue;
    uint64_t value = trace_node(trace, event->node)->value;
    if (event->kind == EVENT_AMOUNT && value <= trace->input.count)
      add_span(trace, spans, event->node, event->offset, event->offset + value);
    else if (event->kind == EVENT_POSITION && event->a == 1 && value <= event->offset)
      add_span(trace, spans, event->node, event->offset - value, event->offset);
  }
}

/* The offset of the field's byte number `i`, from the least significant. */
static uint32_t field_byte(const Span *span, uint32_t i) {
  return span->field + (span->big_endian ? span->field_size - 1 - i : i);
}

static uint64_t read_field(const Span *span, const Bytes *bytes) {
  uint64_t value = 0;
  for (uint32_t i = 0; i < span->field_size; i++)
    value |= (uint64_t)bytes->items[field_byte(span, i)] << 8 * i;
  return value;
}

static void add_to_field(const Span *span, uint8_t *bytes, int64_t growth) {
  int64_t step = growth / span->unit;
  for (uint32_t i = 0; i < span->field_size; i++) {
    uint8_t *byte = &bytes[field_byte(span, i)];
    step += *byte;
    *byte = (uint8_t)step;
    step = (step - *byte) / 256;
  }
}

void lengths_adjust(const Spans *spans, const Bytes *input, Bytes *candidate) {
  int64_t growth = (int64_t)candidate->count - (int64_t)input->count;
  if (!growth || !spans->count)
    return;
  size_t shared = 0;
  while (shared < MIN(input->count, candidate->count) &&
         input->items[shared] == candidate->items[shared])
    shared++;
  vec_each (span, spans)
    if (shared >= span->start && shared <= span->end && span->end + growth >= span->start)
      add_to_field(span, candidate->items, growth);
}

static const Span *last_changed(const Spans *spans, const Bytes *input, const Bytes *answer) {
  const Span *last = NULL;
  vec_each (span, spans)
    if (span->field + span->field_size <= answer->count && (!last || span->field > last->field) &&
        read_field(span, answer) != read_field(span, input))
      last = span;
  return last;
}

size_t lengths_resize(const Spans *spans, const Bytes *input, const Bytes *answer, uint8_t filler,
                      Bytes *candidate) {
  const Span *resized = last_changed(spans, input, answer);
  if (!resized)
    return 0;
  int64_t growth =
      (int64_t)((read_field(resized, answer) - read_field(resized, input)) * resized->unit);
  if (growth > RESIZE_LIMIT || growth < (int64_t)resized->start - resized->end)
    return 0;
  candidate_set(candidate, input->items, input->count);
  vec_each (span, spans)
    if (span == resized || (span->start <= resized->field && span->end >= resized->end))
      add_to_field(span, candidate->items, growth);
  if (growth > 0)
    candidate_fill(candidate, resized->end, filler, (size_t)growth);
  else
    candidate_replace(candidate, (size_t)(resized->end + growth), (size_t)-growth, NULL, 0);
  return (size_t)(resized->end + growth);
}

void lengths_shrink(const Spans *spans, Bytes *candidate, size_t offset, size_t size) {
  vec_each (span, spans) {
    size_t start = MAX(offset, span->start), end = MIN(offset + size, span->end);
    if (start < end && span->field + span->field_size <= offset)
      add_to_field(span, candidate->items, -(int64_t)(end - start));
  }
}
