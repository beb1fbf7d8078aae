/* Writes the kept labels into the source. Text is only ever inserted, and never a newline, so the
 * program's own tokens and line numbers stay as they are. `a < b` becomes
 *
 *     (r = ((x = (a)) < (y = (b))), ({ if (x == y) HIT(1); ... }), r)
 *
 * The temporaries are declared at the top of the function. Inside the braces they would end the
 * life of any compound literal in the operands. */
#pragma once

#include "labels/point.h"
#include "labels/table.h"

/* Adds the macros that labelled code uses. */
void rewrite_add_prelude(const Unit *unit, bool as_markers, Text *output);

/* Adds the function's body, labelled. */
void rewrite_add_body(const Tree *tree, const Points *points, const LabelTable *table,
                      bool as_markers, Text *output);
