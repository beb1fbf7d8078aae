/* What a report says of labels, beyond what it says of every measure. */
#pragma once

#include "coverage/labels.h"

#include <stdio.h>

/* Adds the figures of each criterion, and the labels that are not covered. */
void report_add_labels(const LabelCoverage *labels, json_t *document);

/* Prints those parts, if the document has them. */
void report_print_labels(const json_t *document, FILE *stream);
