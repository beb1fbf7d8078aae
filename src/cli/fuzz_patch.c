/* The end of `byway fuzz --diff`: which changed lines ran, and the verdict. */
#include "cli/fuzz.h"

#include "base/file.h"
#include "cli/cov_replay.h"
#include "cli/crash_summary.h"
#include "options/commands.h"
#include "report/words.h"

/* A line that only a crashing input gets to has run too. */
static bool find_inputs(const Session *session, Corpora *corpora, Error *error) {
  static const char *const folders[] = {OUTPUT_SEEDS, OUTPUT_CRASHES, COMMANDS_FOLDER};
  Strings paths = {0};
  for (size_t i = 0; i < COUNT_OF(folders); i++) {
    char *path = output_path(session->output, folders[i]);
    if (strcmp(folders[i], COMMANDS_FOLDER) != 0 ||
        (session->launch.has_options && file_exists(path)))
      strings_add(&paths, path);
    free(path);
  }
  bool ok = corpora_find(&paths, session->launch.has_options, session->launch.limits.max_size, NULL,
                         corpora, error);
  strings_free(&paths);
  return ok;
}

bool fuzz_patch_measure(const Session *session, json_t *record, Error *error) {
  enum { EXPLAINED_COUNT = 5 }; /* each may take a second, after the campaign's time is up */
  if (!session->arguments->patch->name)
    return true;
  Corpora corpora = {0};
  Strings flags = replay_limit_flags(&session->launch.limits);
  ReportOptions wanted = {.command = &session->invocation->operands,
                          .run_flags = &flags,
                          .blocker_count = *session->interrupted ? 0 : EXPLAINED_COUNT};
  Coverage *coverage = NULL;
  bool ok = find_inputs(session, &corpora, error) &&
            (coverage = coverage_new((CoverageOptions){.program = session->program,
                                                       .model = session->model,
                                                       .launch = &session->launch,
                                                       .corpora = &corpora,
                                                       .depth = 1, /* paths are not asked for */
                                                       .jobs = (unsigned)session->arguments->jobs},
                                     error)) &&
            coverage_measure(coverage, error) &&
            patch_verdict_describe(session->arguments->patch, coverage, &wanted, record, error);
  if (coverage)
    coverage_free(coverage);
  strings_free(&flags);
  corpora_free(&corpora);
  return ok;
}

void fuzz_patch_print(const Session *session, const json_t *record) {
  enum { SHOWN = 10 };
  const json_t *changed = json_object_get(record, "changed");
  if (!changed)
    return;
  patch_verdict_print(record);
  CrashCounts counts = crashes_count(session->crashes);
  double missed = number_at(changed, "total") - number_at(changed, "covered");
  printf("%-9s %s", "Verdict",
         counts.failing ? word_counted((double)counts.failing, "new crash", "new crashes").text
                        : "no new crash");
  if (counts.pending)
    printf(", but %s not yet looked into", word_count((double)counts.pending).text);
  if (missed)
    printf("; %s not tested", word_counted(missed, "changed line is", "changed lines are").text);
  putchar('\n');
  Strings lines = {0};
  crash_summary_add_worst(session->crashes, MIN(counts.failing, SHOWN), &lines);
  vec_each (line, &lines) {
    word_print(stdout, *line);
    putchar('\n');
  }
  strings_free(&lines);
}
