#include "crashes/known.h"

#include "base/file.h"
#include "crashes/cause.h"
#include "crashes/collect.h"
#include "crashes/recheck.h"
#include "crashes/report.h"

#include <unistd.h>

enum { FINGERPRINT_LENGTH = 16 };

bool known_check_paths(const Strings *paths, Error *error) {
  vec_each (path, paths)
    if (access(*path, R_OK) != 0) {
      error_system(error, "cannot read '%s', which --known names", *path);
      return error_hint(error,
                        "Name an earlier output folder, or a file with a cause on each line.");
    }
  return true;
}

static void add(Known *known, const char *cause, const char *fingerprint) {
  if (fingerprint)
    strings_add(&known->fingerprints, fingerprint);
  else if (cause)
    strings_add(&known->causes, cause);
}

/* A report's own fingerprint is the evidence, as its input may by now run into a new bug first. The
 * input is asked where there is none, or where another kind of build made it. What was fixed is no
 * longer known: if it comes back, that is news. */
static bool read_folder(Known *known, const char *path, Replayer *replayer, Error *error) {
  Crashes all = {0}, asked = {0};
  bool has_sanitizers = replayer_options(replayer)->sanitizers;
  bool ok = collect_crashes(path, &all, error);
  vec_each (crash, &all) {
    const CrashReport *report = &crash->report;
    bool was_fixed = collect_was_fixed(crash);
    if (!was_fixed)
      add(known, crash_is_hang(crash) ? report->cause : NULL, report->fingerprint);
    if (!was_fixed && !crash_is_hang(crash) &&
        (!report->fingerprint || has_sanitizers != (report->sanitizers != NULL)))
      vec_push(&asked, *crash);
    else
      crash_free(crash);
  }
  ok = ok && recheck_crashes(&asked, replayer, error);
  vec_each (crash, &asked)
    if (crash->verdict == VERDICT_STILL || crash->verdict == VERDICT_NEW)
      add(known, NULL, crash->symptom.fingerprint);
  vec_free(&all);
  crashes_free(&asked);
  return ok;
}

static void read_json(Known *known, const json_t *document) {
  static const char *const lists[] = {"crashes", "hangs", "inputs"};
  for (size_t i = 0; i < COUNT_OF(lists); i++) {
    json_t *record;
    size_t index;
    json_array_foreach (json_object_get(document, lists[i]), index, record)
      if (json_is_string(json_object_get(record, "cause")))
        add(known, json_string_value(json_object_get(record, "cause")),
            json_string_value(json_object_get(record, "fingerprint")));
  }
}

static void read_report(Known *known, const char *text) {
  Crashes sections = {0};
  crash_report_read(text, "", &sections);
  vec_each (section, &sections)
    add(known, section->report.cause, section->report.fingerprint);
  crashes_free(&sections);
}

/* What follows a fingerprint is a remark, as is what follows a '#'. */
static void read_line(Known *known, char *line) {
  line += strspn(line, " \t");
  size_t length = *line == '#' ? 0 : (size_t)((strstr(line, " #") ?: line + strlen(line)) - line);
  while (length && strchr(" \t", line[length - 1]))
    length--;
  line[length] = '\0';
  if (strspn(line, "0123456789abcdef") == FINGERPRINT_LENGTH)
    strings_add_format(&known->fingerprints, "%.*s", FINGERPRINT_LENGTH, line);
  else if (*line)
    strings_add(&known->causes, line);
}

static bool read_list(Known *known, const char *path, const Bytes *content, Error *error) {
  Strings lines = {0};
  bool ok = file_split_lines(path, content, &lines, error);
  vec_each (line, &lines)
    read_line(known, *line);
  strings_free(&lines);
  return ok;
}

bool known_read(Known *known, const char *path, Replayer *replayer, Error *error) {
  char *folder = file_directory(path);
  bool is_input = strcmp(file_name(folder), "crashes") == 0;
  free(folder);
  if (is_input || file_is_directory(path))
    return read_folder(known, path, replayer, error);
  Bytes content = {0};
  if (!file_read(path, &content, error))
    return false;
  json_t *document = json_loadb((const char *)content.items, content.count, JSON_ALLOW_NUL, NULL);
  bool ok = true;
  if (document)
    read_json(known, document);
  else if (crash_report_is_one((const char *)content.items))
    read_report(known, (const char *)content.items);
  else
    ok = read_list(known, path, &content, error);
  json_decref(document);
  vec_free(&content);
  return ok;
}

void known_free(Known *known) {
  strings_free(&known->fingerprints);
  strings_free(&known->causes);
}

#define FAR UINT64_MAX

/* By how many lines a cause has moved from a known one; FAR if it is another. The known one may
 * leave out frames at its end, or all of them. */
static uint64_t measure_move(const char *known, const char *cause) {
  Indices known_lines = {0}, lines = {0};
  char *start = cause_outline(known, &known_lines), *whole = cause_outline(cause ?: "", &lines);
  const char *rest = text_starts_with(whole, start) ? whole + strlen(start) : "?";
  uint64_t distance = !*rest || *rest == ',' || text_starts_with(rest, " in ") ? 0 : FAR;
  for (size_t i = 0; distance != FAR && i < MIN(known_lines.count, lines.count); i++)
    distance += (uint64_t)labs((long)known_lines.items[i] - (long)lines.items[i]);
  vec_free(&known_lines);
  vec_free(&lines);
  free(whole);
  free(start);
  return distance;
}

static uint64_t measure_crash(const char *known, const Crash *crash) {
  if (!crash_is_open(crash))
    return FAR;
  return MIN(measure_move(known, crash_cause(crash)),
             measure_move(known, crash->report.plain_cause));
}

static bool is_same_finding(const Crash *a, const Crash *b) {
  return a == b || (crash_fingerprint(a) && crash_fingerprint(b) &&
                    strcmp(crash_fingerprint(a), crash_fingerprint(b)) == 0);
}

/* A cause with a line stands for one bug: the nearest of those that no other has taken. So a second
 * bug of its kind in its function is not excused with it. One without a line stands for them all.
 */
static bool mark_cause(const char *known, Crashes *crashes, uint64_t reach) {
  Indices lines = {0};
  free(cause_outline(known, &lines));
  bool has_line = lines.count;
  vec_free(&lines);
  const Crash *nearest = NULL;
  vec_each (crash, crashes) {
    uint64_t distance = measure_crash(known, crash);
    if (distance < reach && (!distance || !crash->is_known)) {
      nearest = crash;
      reach = has_line ? distance : reach;
      crash->is_known |= !has_line;
    }
  }
  vec_each (crash, crashes)
    crash->is_known |= nearest && is_same_finding(crash, nearest);
  return nearest;
}

static bool has_fingerprint(const Known *known, const char *fingerprint) {
  return fingerprint && strings_contain(&known->fingerprints, fingerprint);
}

void known_mark(const Known *known, Crashes *crashes) {
  vec_each (crash, crashes)
    crash->is_known = crash_is_open(crash) && (has_fingerprint(known, crash_fingerprint(crash)) ||
                                               has_fingerprint(known, crash->plain.fingerprint));
  Vec(const char *) moved = {0};
  vec_each (cause, &known->causes)
    if (!mark_cause(*cause, crashes, 1))
      vec_push(&moved, *cause);
  vec_each (cause, &moved)
    mark_cause(*cause, crashes, FAR);
  vec_free(&moved);
}
