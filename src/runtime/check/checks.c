#include "runtime/check/checks.h"

Checks __byway_checks;

size_t __byway_checks_start(void) {
  return __byway_objects_start();
}

void __byway_checks_begin(Job *job) {
  Checks *checks = &__byway_checks;
  __byway_stack_reset();
  __byway_heap_reset();
  checks->job = job;
  checks->first = checks->end = job->first_finding = __byway_channel->finding_count;
  checks->has_faulted = false;
  checks->access_limit = __byway_channel->trace.access_limit;
  job->finding_count = job->breadth = 0;
}

/* A harness's input is a heap block with zeros after it, which do not count. */
void __byway_checks_delivered(const void *copy, size_t size, NodeId size_node) {
  Object *object = object_find(copy);
  if (RUNTIME_TRACES)
    __byway_tracer.cursor = 0;
  if (object && __byway_setup.delivery == DELIVERY_HARNESS)
    *object = (Object){object->start, size, .size_node = size_node, .kind = OBJECT_INPUT};
}

CheckRecord *__byway_check_add(const CheckRecord *visit) {
  Checks *checks = &__byway_checks;
  uint32_t index = checks->end;
  if (!checks->job || index >= CHECK_LIMIT)
    return NULL;
  CheckRecord *check = &__byway_channel->trace.checks[index];
  *check = *visit;
  __byway_channel->finding_count = checks->end = index + 1;
  checks->job->finding_count = checks->end - checks->first;
  return check;
}

/* The first few visits differ most, and a loop's later ones ever less. */
static void sample(CheckRecord visit, CheckRecord *closest) {
  enum { FIRST_VISITS = 4 };
  if (!(visit.address_node | visit.size_node | visit.room_node))
    return;
  visit.visits = ++closest->visits;
  visit.is_sample = true;
  if (visit.visits <= FIRST_VISITS || !(visit.visits & (visit.visits - 1)))
    __byway_check_add(&visit);
}

static void come_closer(CheckRecord *closest, CheckRecord *visit) {
  uint64_t step = closest->headroom - visit->headroom;
  visit->step = step < UINT32_MAX ? (uint32_t)step : UINT32_MAX;
  visit->visits = closest->visits;
  visit->earlier_cursor =
      closest->cursor == visit->cursor ? closest->earlier_cursor : closest->cursor;
  *closest = *visit;
}

void __byway_check_note(CheckRecord *visit) {
  Checks *checks = &__byway_checks;
  if (!checks->job)
    return;
  visit->last_offset = visit->offset;
  visit->cursor = visit->earlier_cursor = checks_cursor();
  visit->event = RUNTIME_TRACES ? __byway_tracer.area->event_count : 0;
  visit->is_first_fault = visit->fault && !checks->has_faulted;
  checks->has_faulted |= visit->fault != CHECK_FAULT_NONE;
  CheckRecord *closest = checks_closest(visit->operation, visit->origin, visit->is_falling);
  if (!closest) {
    checks->slots[check_key(visit) >> (64 - CHECK_SLOT_BITS)] = checks->end;
    closest = __byway_check_add(visit);
  } else if (!closest->fault && (visit->fault || visit->headroom < closest->headroom)) {
    come_closer(closest, visit);
  }
  if (!closest)
    return;
  closest->last_offset = visit->offset;
  if (RUNTIME_TRACES && !visit->fault && !visit->is_falling)
    sample(*visit, closest);
}

bool __byway_checks_are_worn(void) {
  return __byway_checks.has_overwritten;
}
