#include "cli/crash_summary.h"

#include "report/words.h"

enum { CRASHES_SHOWN = 20, OTHERS_SHOWN = 5 };

static void add_options(Text *line, const json_t *options) {
  if (options)
    text_add(line, json_array_size(options) ? ", with" : ", with no option");
  each_item (word, options) {
    text_add(line, " ");
    text_add_shell_word(line, json_string_value(word));
  }
}

static void add_crash(const json_t *crash, Strings *lines) {
  Text line = {0};
  text_add(&line, "%9s %.8s  ", "", string_at(crash, "name"));
  if (json_object_get(crash, "severity"))
    text_add(&line, "%-8s  ", string_at(crash, "severity"));
  text_add(&line, "%s", string_at(crash, "cause"));
  add_options(&line, json_object_get(crash, "options"));
  if (json_is_true(json_object_get(crash, "known")))
    text_add(&line, " (known)");
  if (json_is_true(json_object_get(crash, "on_empty_input")))
    text_add(&line, " (even on the empty input)");
  if (strcmp(string_at(crash, "verdict"), crash_verdict_name(VERDICT_CHANGED)) == 0)
    text_add(&line, " (changed)");
  if (strcmp(string_at(crash, "verdict"), crash_verdict_name(VERDICT_UNCHECKED)) == 0)
    text_add(&line, " (not checked again)");
  if (number_at(crash, "ways") > 0)
    text_add(&line, " (and %s)",
             word_counted(number_at(crash, "ways"), "other way", "other ways").text);
  strings_add(lines, line.items);
  vec_free(&line);
}

/* Known crashes must not push a new one out of sight, so they come last. */
static void add_list(const json_t *list, size_t shown, Strings *lines) {
  size_t end = lines->count + shown;
  for (int known = 0; known < 2; known++)
    each_item (crash, list)
      if (lines->count < end && json_is_true(json_object_get(crash, "known")) == known)
        add_crash(crash, lines);
}

void crash_summary_add_worst(CrashStore *store, size_t shown, Strings *lines) {
  json_t *description = crashes_describe(store);
  add_list(json_object_get(description, "crashes"), shown, lines);
  json_decref(description);
}

static void add_heading(Strings *lines, const char *title, size_t count, const Output *output,
                        const char *folder, const char *remark) {
  char *path = output_path(output, folder);
  if (count)
    strings_add_format(lines, "%-9s %s in %s%s", title, word_count((double)count).text, path,
                       remark);
  free(path);
}

static void add_findings(Strings *lines, const json_t *list, size_t shown) {
  add_list(list, shown, lines);
  if (json_array_size(list) > shown)
    strings_add_format(lines, "%9s and %zu more, which " OUTPUT_RECORD " lists", "",
                       json_array_size(list) - shown);
}

static void add_doubts(const CrashCounts *counts, const Output *output, Strings *lines) {
  char *unconfirmed = output_path(output, OUTPUT_UNCONFIRMED);
  add_heading(lines, "Pending", counts->pending, output, OUTPUT_PENDING,
              " crashed, with no time left to look; the next run does");
  if (counts->unconfirmed)
    strings_add_format(lines, "%-9s %s did not come again in a fresh process; see %s", "Doubtful",
                       word_counted((double)counts->unconfirmed, "crash", "crashes").text,
                       unconfirmed);
  if (counts->short_of_memory)
    strings_add_format(lines,
                       "%9s Memory ran out over many runs: a leak may have reached -m. "
                       "'byway fuzz --leaks' looks for leaks.",
                       "");
  free(unconfirmed);
}

void crash_summary_add(CrashStore *store, const Output *output, Strings *lines) {
  static const char by_cause[] = ", one for each cause; see " OUTPUT_REPORTS "/";
  CrashCounts counts = crashes_count(store);
  json_t *description = crashes_describe(store);
  add_heading(lines, "Crashes", counts.crashes, output, OUTPUT_CRASHES, by_cause);
  add_findings(lines, json_object_get(description, "crashes"), CRASHES_SHOWN);
  add_heading(lines, "Hangs", counts.hangs, output, OUTPUT_HANGS, by_cause);
  add_findings(lines, json_object_get(description, "hangs"), OTHERS_SHOWN);
  if (counts.fixed)
    strings_add_format(lines, "%-9s %s from earlier runs %s fixed; no file was removed", "Fixed",
                       word_counted((double)counts.fixed, "finding", "findings").text,
                       counts.fixed == 1 ? "is" : "are");
  add_findings(lines, json_object_get(description, "fixed"), OTHERS_SHOWN);
  add_doubts(&counts, output, lines);
  json_decref(description);
}

void crash_summary_print(CrashStore *store, const Output *output) {
  Strings lines = {0};
  crash_summary_add(store, output, &lines);
  vec_each (line, &lines) {
    word_print(stdout, *line);
    putchar('\n');
  }
  strings_free(&lines);
}
