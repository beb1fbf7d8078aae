/* Adds labels to C source, as branches that any fuzzer sees.
 *
 * The labelled code behaves as the original does. Operands are caught in temporaries where the
 * program evaluates them, and predicates read only those. An atom that && or || skips is evaluated
 * for the labels only if that can neither trap nor be seen. Predicates wrap around where the
 * program's arithmetic would overflow, and hold no branch of their own. */
#pragma once

#include "labels/choice.h"
#include "labels/table.h"
#include "spelling/reader.h"

typedef struct LabelRequest {
  Criteria criteria;
  const LabelChoice *choice; /* NULL for everything */
  bool keep_all;             /* prunes nothing */
  /* For byway's own variants: each label becomes `if (LABELS_MARKER(key, predicate)) {}`, and
   * values that may be unset pass through the overloaded LABELS_PIN. Neither has a definition. */
  bool as_markers;
  SourceReader *read_source; /* so that predicates can name macros; may be NULL */
  void *source_context;
} LabelRequest;

#define LABELS_MARKER "__byway_label"
#define LABELS_PIN "__byway_pinned"

/* Labels one unit's preprocessed `text`, which must have its line markers. Of `flags`, those that
 * change the meaning of C count. `table` must be empty. The `labelled` text defines macros, so
 * gcc must take it as C, not as preprocessed C. May be called on several threads at once. */
bool labels_add(const LabelRequest *request, const Bytes *text, const Strings *flags,
                Text *labelled, LabelTable *table, Error *error);
