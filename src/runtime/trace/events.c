/* The tracer's observer: starts a trace for each run, and appends its events. */
#include "runtime/trace/shadow.h"

#include <string.h>
#include <unistd.h>

Tracer __byway_tracer;
_Thread_local _Alignas(8) NodeId __byway_arguments[ARGUMENT_LIMIT][PART_LIMIT];
_Thread_local NodeId __byway_results[PART_LIMIT];
_Thread_local uint32_t __byway_argument_classes;
_Thread_local void *__byway_wrapped;

void __byway_record(Event event, uint64_t context) {
  TraceArea *area = __byway_tracer.area;
  uint32_t index = area ? area->event_count : EVENT_LIMIT;
  if (index >= EVENT_LIMIT)
    return;
  event.context = (uint32_t)context;
  event.stack = (uint32_t)(context >> 32);
  area->events[index] = event;
  area->event_count = index + 1;
}

void __byway_record_text(Event event, const void *text, size_t size, uint64_t context) {
  TraceArea *area = __byway_tracer.area;
  event.a = area->text_size;
  event.b = size < TOKEN_LIMIT ? size : TOKEN_LIMIT;
  if (event.a + event.b > TEXT_LIMIT)
    return;
  memcpy(area->texts + event.a, text, event.b);
  area->text_size = (uint32_t)(event.a + event.b);
  __byway_record(event, context);
}

size_t __byway_observer_start(void) {
  close(DESCRIPTOR_SEEN);
  return __byway_shadow_size() + (RUNTIME_CHECKS ? __byway_checks_start() : 0);
}

char *__byway_observer_unsaved(size_t *size) {
  *size = __byway_shadow_size();
  return (char *)__byway_shadow;
}

void __byway_observer_begin(Job *job, const uint8_t *input) {
  TraceArea *area = __byway_tracer.area = &__byway_channel->trace;
  __byway_tracer.input = input;
  __byway_tracer.input_size = job->size;
  __byway_tracer.content_start = (uint32_t)guest_content_start(input, job->size);
  __byway_tracer.serial++;
  area->input_was_read = area->event_count = area->table_count = area->text_size = 0;
  memset(__byway_arguments, 0, sizeof __byway_arguments);
  __byway_nodes_reset();
  __byway_files_reset();
  if (RUNTIME_CHECKS)
    __byway_checks_begin(job);
}

void __byway_observer_delivered(const void *copy, size_t size) {
  __byway_shadow_input(copy, __byway_tracer.content_start, size);
  if (__byway_setup.delivery == DELIVERY_HARNESS)
    __byway_arguments[1][0] = __byway_input_length();
  if (RUNTIME_CHECKS)
    __byway_checks_delivered(copy, size, __byway_arguments[1][0]);
}

void __byway_observer_option(const void *copy, size_t offset, size_t size) {
  uint32_t was_read = __byway_tracer.area->input_was_read;
  __byway_shadow_input(copy, offset, size);
  __byway_tracer.area->input_was_read = was_read;
}

void __byway_observer_message(void) {
  __byway_record((Event){.kind = EVENT_MESSAGE}, 0);
}

void __byway_observer_end(Job *job) {
  (void)job;
  if (__byway_tracer.area) /* not in the server */
    __byway_tracer.node_base += __byway_tracer.area->node_count;
}

bool __byway_observer_is_worn(void) {
  return __byway_tracer.node_base > (UINT32_MAX >> SHADOW_PART_BITS) - 2 * NODE_LIMIT ||
         (RUNTIME_CHECKS && __byway_checks_are_worn());
}
