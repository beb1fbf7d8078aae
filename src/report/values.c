#include "report/parts.h"

#include "abi/node.h"

#include <inttypes.h>
#include <math.h>

json_t *report_number(double number) {
  return isfinite(number) ? json_real(number) : json_null();
}

json_t *report_amount(const Measure *measure, double amount) {
  if (measure->kind == MEASURE_COUNT)
    return json_integer((json_int_t)amount);
  return report_number(measure->kind == MEASURE_BITS ? amount
                                                     : measure_log2_share(measure, amount));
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
  enum { CASES_SHOWN = 6 };
  const Site *site = coverage_site_of(coverage, side);
  if (!site->is_switch)
    return json_string(side == site->first_outcome ? "true" : "false");
  if (side == site->first_outcome)
    return json_string("default");
  unsigned width = LLVMGetIntTypeWidth(LLVMTypeOf(LLVMGetOperand(site->terminator, 0))), count = 0;
  Text text = {0};
  for (uint32_t i = 1; i < site->outcome_count; i++)
    if (coverage->outcomes[site->first_outcome + i].side == side && count++ < CASES_SHOWN)
      text_add(&text, "%s%" PRId64, count == 1 ? "case " : ", ",
               node_signed(site->cases[i - 1], MIN(width, 64)));
  if (count > CASES_SHOWN)
    text_add(&text, " and %u more", count - CASES_SHOWN);
  json_t *name = json_string(text.items);
  vec_free(&text);
  return name;
}

json_t *report_side(const Coverage *coverage, uint32_t side) {
  const Site *site = coverage_site_of(coverage, side);
  json_t *object = report_place((Place){site->file, site->line});
  report_set(object, "column", json_integer(site->column));
  report_set(object, "function", json_text(coverage->sites->functions.items[site->function].name));
  report_set(object, "side", report_side_name(coverage, side));
  return object;
}
