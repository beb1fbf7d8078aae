#include "coverage/operations.h"

#include "base/map.h"
#include "run/trace.h"
#include "run/variants.h"

static int compare_checks(const CheckRecord *a, const CheckRecord *b) {
  if (!a->fault != !b->fault)
    return a->fault ? -1 : 1;
  return (a->headroom > b->headroom) - (a->headroom < b->headroom);
}

static int compare_reaches(const void *a, const void *b) {
  const CheckRecord *x = &((const OperationReach *)a)->closest;
  const CheckRecord *y = &((const OperationReach *)b)->closest;
  return compare_checks(x, y) ?: (x->operation > y->operation) - (x->operation < y->operation);
}

static void note(OperationReaches *operations, Map *numbers, const CheckRecord *check,
                 uint32_t input) {
  if (check_kind(check) == CHECK_POINTER || check_kind(check) == CHECK_ALLOCATION ||
      (check_kind(check) == CHECK_RELEASE && !check->fault))
    return;
  uint32_t *number = map_at(
      numbers, check_operation(check_function(check), check_line(check), 0, check_kind(check)));
  if (!*number) {
    vec_push(operations, (OperationReach){*check, input, false});
    *number = (uint32_t)operations->count;
  }
  OperationReach *reach = &operations->items[*number - 1];
  if (compare_checks(check, &reach->closest) < 0)
    *reach = (OperationReach){*check, input, reach->is_controlled};
  reach->is_controlled |= check->fault || check->address_node || check->size_node ||
                          check->room_node || check->earlier_cursor != check->cursor;
}

static void keep_controlled(OperationReaches *operations) {
  size_t kept = 0;
  vec_each (reach, operations)
    if (reach->is_controlled)
      operations->items[kept++] = *reach;
  operations->count = kept;
}

static Executor *start_tracer(Program *program, const Launch *launch, Strings *paths,
                              Error *error) {
  if (!program_build(program, (const Variant *[]){&variant_checking_tracer}, 1, paths, error))
    return NULL;
  return executor_start((ExecutorOptions){launch, paths->items[0], .fresh = true}, error);
}

bool operations_measure(Program *program, const Launch *launch, const Inputs *inputs,
                        OperationReaches *operations, Error *error) {
  Strings paths = {0};
  Executor *tracer = start_tracer(program, launch, &paths, error);
  Trace trace = {0};
  Bytes input = {0};
  Map numbers = {0};
  bool ok = tracer;
  for (uint32_t i = 0; ok && i < inputs->count; i++) {
    ok = launch_read_input(launch, inputs->items[i].path, &input, error) &&
         trace_record(&trace, tracer, program_sites(program), input.items, input.count, 0, error);
    for (size_t k = 0; ok && k < trace.checks.count; k++)
      note(operations, &numbers, &trace.checks.items[k], i);
  }
  keep_controlled(operations);
  vec_sort(operations, compare_reaches);
  map_free(&numbers);
  vec_free(&input);
  trace_free(&trace);
  executor_stop(tracer);
  strings_free(&paths);
  return ok;
}
