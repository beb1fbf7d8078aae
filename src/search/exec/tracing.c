#include "search/exec/tracing.h"

#include "search/exec/open_labels.h"
#include "search/tuning.h"

static void note_unmodelled(Runner *runner) {
  const Trace *trace = &runner->trace;
  vec_each (event, &trace->events) {
    if (event->kind != EVENT_LOST || runner->unmodelled.count == UNMODELLED_LIMIT)
      continue;
    char *name = memory_copy(trace_text(trace, event), event->b);
    if (!strings_contain(&runner->unmodelled, name))
      strings_add(&runner->unmodelled, name);
    free(name);
  }
}

/* Trimming and solving often ask for the same trace in a row. Labels differ from one to the next.
 */
static bool is_at_hand(const Runner *runner, const Bytes *input) {
  const Bytes *traced = &runner->trace.input;
  return runner->trace_is_recent && runner->pace.visit_ends && !runner->open_labels.count &&
         runner->traced_pursuit == executor_channel(runner->tracer)->trace.pursued &&
         input->count && traced->count == input->count &&
         memcmp(traced->items, input->items, input->count) == 0;
}

bool tracing_record(Runner *runner, const Bytes *input) {
  Shared *shared = runner->shared;
  Trace *trace = &runner->trace;
  Error error;
  if (is_at_hand(runner, input))
    return true;
  runner->traced_pursuit = executor_channel(runner->tracer)->trace.pursued;
  open_labels_wake(runner);
  if (!trace_record(trace, runner->tracer, runner->setting->sites, input->items, input->count,
                    runner->step_limit_ms ?: TRACER_SLOWNESS * pace_quick_limit_ms(&runner->pace),
                    &error)) {
    control_fail(&shared->control, &error);
    return false;
  }
  open_labels_sift(runner);
  note_unmodelled(runner);
  shared->control.traces++;
  runner->pace.reckoned += COST_OF_TRACE + COST_OF_NODE * (double)trace->nodes.count;
  if (trace->input_was_read)
    shared->input_was_read = true;
  return runner->trace_is_recent = trace->job.ending != ENDING_NONE;
}

void tracing_begin_steps(Runner *runner) {
  uint32_t quick = pace_quick_limit_ms(&runner->pace);
  if (quick && !runner->setting->options.repeatable)
    runner->step_limit_ms = MAX(quick, runner->trace.job.nanoseconds / 1000000 * STEP_SLOWNESS);
}

static bool record_for_repair(void *runner, const Bytes *input) {
  return tracing_record(runner, input);
}

bool tracing_record_repaired(Runner *runner, Bytes *input) {
  Repairer repairer = {runner->setting->sites, &runner->bypasses, runner->solver,
                       &runner->trace,         record_for_repair, runner,
                       CHECKSUM_REPAIR_LIMIT};
  const Bypass *last;
  Repair repair = repair_checksums(&repairer, input, &last);
  if (repair == REPAIR_DONE || repair == REPAIR_FAILED) {
    runner->counts[PART_CHECKSUMS].uses++;
    checksums_judge(runner->shared->checksums, (size_t)(last - runner->bypasses.items),
                    repair == REPAIR_DONE);
  }
  return repair == REPAIR_DONE || repair == REPAIR_NOT_NEEDED;
}

bool tracing_repair(Runner *runner, Bytes *input) {
  return !runner->bypasses.count || tracing_record_repaired(runner, input);
}

static bool takes_other_side(void *context, Bypass bypass) {
  Runner *runner = context;
  const Setting *setting = runner->setting;
  uint32_t other = setting->sites->sites.items[bypass.site].first_outcome + !bypass.side;
  const Job *job = runner_run_fresh(runner, &runner->trace.input);
  if (!job)
    return true;
  const Findings *findings = executor_findings(runner->fresh, job, setting->outcome_count);
  vec_each (finding, findings)
    if (finding->point == other)
      return true;
  return false;
}

void tracing_learn_checksums(Runner *runner) {
  if (setting_uses(runner->setting, PART_CHECKSUMS))
    checksums_learn(runner->shared->checksums, &runner->trace, takes_other_side, runner);
}

void tracing_doubt_checksums(Runner *runner) {
  for (size_t place = 0; place < runner->bypasses.count; place++)
    checksums_judge(runner->shared->checksums, place, false);
}
