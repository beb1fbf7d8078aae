#include "report/parts.h"

#include "report/sides.h"

#include <math.h>

json_t *report_number(double number) {
  return isfinite(number) ? json_real(number) : json_null();
}

json_t *report_amount(const Measure *measure, double amount) {
  if (measure->kind == MEASURE_COUNT)
    return json_integer((json_int_t)amount);
  return report_number(measure->kind == MEASURE_LOG2 ? measure_log2_share(measure, amount)
                                                     : amount);
}

json_t *report_share(const Measure *measure, double covered, double total) {
  const Measure part = {.kind = measure->kind, .total = total};
  json_t *percent = report_number(measure_percent(&part, covered));
  if (measure->kind == MEASURE_LOG2)
    return json_pack("{soso}", "percent", percent, "log2_share", report_amount(&part, covered));
  return json_pack("{sososo}", "covered", report_amount(&part, covered), "total",
                   report_amount(&part, total), "percent", percent);
}

json_t *report_input(const Coverage *coverage, uint32_t input) {
  return json_text(coverage_input(coverage, input)->path);
}

json_t *report_place(Place place) {
  return json_pack("{sosI}", "file", json_text(place.file), "line", (json_int_t)place.line);
}

json_t *report_side_name(const Coverage *coverage, uint32_t side) {
  return side_name_json(coverage->options.model, side);
}

json_t *report_side(const Coverage *coverage, uint32_t side) {
  return side_json(coverage->options.model, side);
}
