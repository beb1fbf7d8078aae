/* byway cov --operations: the accesses and divisions that the input controls. */
#pragma once

#include "base/json.h"
#include "cli/cov_replay.h"

#include <stdio.h>

/* Measures them, and adds the field "operations" to the report's document. */
bool cov_operations_report(Replay *replay, json_t *document, Error *error);

/* Prints the closest of them, if the document has that field. */
void cov_operations_print(const json_t *document, FILE *stream);
