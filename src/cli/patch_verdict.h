/* What --diff adds to `byway fuzz` and `byway cov`. Without that option, none of these does
 * anything. */
#pragma once

#include "cli/label_options.h"
#include "model/guide.h"
#include "report/changed.h"

typedef struct {
  const char *name; /* of the revision or the file; NULL without --diff */
  Patch patch;
  ChangedLines changes;
} PatchVerdict;

/* As label_options_read, but --diff needs no `list`, and its patch is kept. It is read only once,
 * as it may come from a pipe. Close the verdict in any case. */
Status patch_verdict_read(PatchVerdict *verdict, const char *list,
                          const LabelChoiceArguments *arguments, LabelRequest *request,
                          LabelChoice *choice, Error *error);
void patch_verdict_close(PatchVerdict *verdict);

/* Finds the patch's lines in the program. */
bool patch_verdict_match(PatchVerdict *verdict, Program *program, Error *error);

typedef Vec(Target) PatchTargets;

/* Lines to steer a search to, spread over the patch. The caller frees them. */
PatchTargets patch_verdict_targets(const PatchVerdict *verdict, const Model *model);

/* Adds "changed" to a document. `options` is as for report_changed. */
bool patch_verdict_describe(const PatchVerdict *verdict, const Coverage *coverage,
                            const ReportOptions *options, json_t *document, Error *error);

/* Prints a document's "changed". */
void patch_verdict_print(const json_t *document);
