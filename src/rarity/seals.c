#include "rarity/seals.h"

#include "concolic/checksums.h"
#include "instrument/instrument.h"
#include "run/variants.h"

enum { REPAIR_LIMIT = 24 }; /* of checksums in one input */

bool seals_start(Seals *seals, Program *program, const Launch *launch, Error *error) {
  *seals = (Seals){.sites = program_sites(program),
                   .solver = solver_new((uint32_t)launch->limits.max_size, 0)};
  if (!program_build(program, (const Variant *[]){&variant_tracer}, 1, &seals->executables, error))
    return false;
  seals->tracer = executor_start(
      (ExecutorOptions){.launch = launch, .executable = seals->executables.items[0], .fresh = true},
      error);
  return seals->tracer;
}

void seals_stop(Seals *seals) {
  executor_stop(seals->tracer);
  if (seals->solver)
    solver_free(seals->solver);
  trace_free(&seals->trace);
  strings_free(&seals->executables);
  vec_free(&seals->bypasses);
}

/* An input that cannot be traced is treated as having no checksum. */
static bool record(void *context, const Bytes *input) {
  Seals *seals = context;
  return trace_record(&seals->trace, seals->tracer, seals->sites, input->items, input->count, 0,
                      &(Error){0});
}

void seals_learn(Seals *seals, const Bytes *input) {
  const Trace *trace = &seals->trace;
  if (!record(seals, input))
    return;
  vec_each (event, &trace->events) {
    Check check;
    if (event->kind == EVENT_BRANCH && seals->bypasses.count < BYPASS_LIMIT &&
        !bypasses_find(&seals->bypasses, event->site) &&
        checksum_read(trace, event, false, &check) && check.agrees &&
        instrument_can_bypass(&seals->sites->sites.items[event->site]) &&
        checksum_is_certain(trace, event))
      vec_push(&seals->bypasses, (Bypass){event->site, trace_side(trace, seals->sites, event)});
  }
}

void seals_bypass(const Seals *seals, Executor *probe) {
  ProbeArea *area = &executor_channel(probe)->probe;
  area->bypass_count = 0;
  vec_each (bypass, &seals->bypasses)
    area->bypasses[area->bypass_count++] = *bypass;
}

bool seals_repair(Seals *seals, Bytes *input) {
  Repairer repairer = {seals->sites, &seals->bypasses, seals->solver, &seals->trace, record,
                       seals,        REPAIR_LIMIT};
  const Bypass *last = NULL;
  if (seals->bypasses.count)
    repair_checksums(&repairer, input, &last);
  return last;
}

void seals_find_fields(Seals *seals, const Bytes *input, Indices *positions) {
  const Trace *trace = &seals->trace;
  if (!seals->bypasses.count || !record(seals, input))
    return;
  vec_each (event, &trace->events) {
    Check check;
    if (event->kind != EVENT_BRANCH || !bypasses_find(&seals->bypasses, event->site) ||
        !checksum_read(trace, event, true, &check) || !check.agrees)
      continue;
    const Node *field = trace_node(trace, check.field);
    for (uint32_t position = field->first; position <= field->last && position < input->count;
         position++)
      vec_push(positions, position);
  }
}
