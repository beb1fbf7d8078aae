/* The parts of a report's document, and what they share. */
#pragma once

#include "coverage/rarest.h"
#include "report/report.h"

/* values.c */

/* An infinite logarithm, or NAN, is null. */
json_t *report_number(double number);
/* An amount of a measure: a whole number, bits, or for a logarithm, log2 of its share. */
json_t *report_amount(const Measure *measure, double amount);
json_t *report_share(const Measure *measure, double covered, double total);
json_t *report_input(const Coverage *coverage, uint32_t input);
json_t *report_place(Place place);
/* "true", "false", "default" or "case 7, 9". */
json_t *report_side_name(const Coverage *coverage, uint32_t side);
/* An object with the file, line, column and function of a side's branch, and which side it is. */
json_t *report_side(const Coverage *coverage, uint32_t side);

static inline void report_set(json_t *object, const char *key, json_t *value) {
  json_object_set_new(object, key, value);
}

/* history.c: adds the corpus's points in time to `timeline`, and its inputs' gains to `gains`. */
void report_history(const Coverage *coverage, uint32_t corpus, json_t *timeline, json_t *gains);

/* blockers.c: adds the blockers and the unreached functions, and does report_place_troubles. */
bool report_add_obstacles(const Coverage *coverage, const ReportOptions *options, json_t *document,
                          Error *error);

/* Where a condition is written; null if that is unknown. */
json_t *report_span(const Condition *condition);

/* troubles.c: runs the document's first crashes and hangs again, and adds where each stopped. */
bool report_place_troubles(const Coverage *coverage, json_t *document, Error *error);

/* sources.c: for the page, each file's text with the figures of its lines and branches. */
json_t *report_sources(const Coverage *coverage);
