/* How a corpus's coverage grew, input by input. */
#include "report/parts.h"

typedef struct {
  const Measure *measure;
  double *gains, *alone; /* by input */
  double sum;
} Growth;

typedef Vec(Growth) Growths;

static json_t *describe_moment(const Growths *growths, const Input *input, size_t count) {
  json_t *moment = json_pack("{sfsI}", "seconds", input->seconds, "inputs", (json_int_t)count);
  vec_each (growth, growths)
    report_set(moment, growth->measure->name, report_amount(growth->measure, growth->sum));
  return moment;
}

static json_t *describe_gain(const Coverage *coverage, const Growths *growths, uint32_t number) {
  const Input *input = coverage_input(coverage, number);
  json_t *first = json_object(), *alone = json_object();
  vec_each (growth, growths) {
    const Measure *measure = growth->measure;
    report_set(first, measure->name, report_amount(measure, growth->gains[number]));
    report_set(alone, measure->name, report_amount(measure, growth->alone[number]));
  }
  return json_pack("{sosfsIsoso}", "file", report_input(coverage, number), "seconds",
                   input->seconds, "size", (json_int_t)input->size, "first", first, "alone", alone);
}

/* Whether the input changes any sum. In a large program, most new paths are too light for that. */
static bool add_gains(Growths *growths, uint32_t number) {
  bool changes = false;
  vec_each (growth, growths) {
    double before = growth->sum;
    growth->sum = measure_add(growth->measure, before, growth->gains[number]);
    changes |= growth->sum != before;
  }
  return changes;
}

void report_history(const Coverage *coverage, uint32_t corpus, json_t *timeline, json_t *gains) {
  Growths growths = {0};
  vec_each (measure, &coverage->measures)
    vec_push(&growths,
             (Growth){measure, measure_gains(measure, corpus, coverage->input_count, false),
                      measure_gains(measure, corpus, coverage->input_count, true),
                      measure_nothing(measure)});
  const Input *unlisted = NULL;
  size_t count = 0;
  for (uint32_t number = 0; number < coverage->input_count; number++) {
    const Input *input = coverage_input(coverage, number);
    if (input->corpus != corpus || input->ending == ENDING_NONE)
      continue;
    count++;
    unlisted = add_gains(&growths, number) ? NULL : input;
    if (!unlisted) {
      json_array_append_new(timeline, describe_moment(&growths, input, count));
      json_array_append_new(gains, describe_gain(coverage, &growths, number));
    }
  }
  if (unlisted) /* the curve runs to the last input */
    json_array_append_new(timeline, describe_moment(&growths, unlisted, count));
  vec_each (growth, &growths) {
    free(growth->gains);
    free(growth->alone);
  }
  vec_free(&growths);
}
