/* The result of `byway faults`: each measure, and its jump, as each fault first fires. */
#pragma once

#include "base/json.h"
#include "coverage/planted.h"

#include <stdio.h>

/* A fault is rare if its path's probability is at most `threshold`. */
json_t *report_faults(const Coverage *coverage, const PlantedFaults *faults, double threshold);
void report_print_faults(const Coverage *coverage, const json_t *document, FILE *stream);
