#include "campaign/crashes.h"

#include "base/file.h"
#include "run/cause.h"

/* One input may show several causes. Its report then has a section for each. */
static const char section_break[] = "\n----\n";

static const char *next_section(const char *section) {
  const char *end = strstr(section, section_break);
  return end ? end + strlen(section_break) : section + strlen(section);
}

static char *copy_line(const char *line) {
  return memory_copy(line, strcspn(line, "\n"));
}

static void recall_report(Crashes *crashes, const char *name, const char *report) {
  for (const char *section = report; *section; section = next_section(section)) {
    Crash crash = {.cause = copy_line(section), .is_earlier = true};
    const char *rest = section + strlen(crash.cause);
    if (*rest && text_starts_with(rest + 1, REPORT_PLAIN_CAUSE))
      crash.plain_cause = copy_line(rest + 1 + strlen(REPORT_PLAIN_CAUSE));
    memcpy(crash.name.hex, name, sizeof crash.name.hex);
    vec_push(crashes, crash);
  }
}

void crashes_recall(Crashes *crashes, const Output *output) {
  char *folder = output_path(output, OUTPUT_CRASHES);
  Strings names = {0};
  Bytes report = {0};
  Error ignored;
  file_list(folder, &names, &ignored);
  vec_each (name, &names) {
    char *path = output_report_path(output, *name);
    if (strlen(*name) + 1 == sizeof(Sha1) && file_read(path, &report, &ignored))
      recall_report(crashes, *name, (const char *)report.items);
    free(path);
  }
  vec_free(&report);
  strings_free(&names);
  free(folder);
}

void crashes_free(Crashes *crashes) {
  vec_each (crash, crashes) {
    free(crash->cause);
    free(crash->plain_cause);
  }
  vec_free(crashes);
}

bool crashes_have(const Crashes *crashes, const char *cause) {
  vec_each (crash, crashes)
    if (strcmp(crash->cause, cause) == 0)
      return true;
  return false;
}

bool crashes_have_plain(const Crashes *crashes, const char *cause) {
  vec_each (crash, crashes)
    if (strcmp(crash->plain_cause ?: crash->cause, cause) == 0)
      return true;
  return false;
}

static void copy_causes(Crash *crash, Crash from) {
  crash->cause = text_copy(from.cause);
  crash->plain_cause = from.plain_cause ? text_copy(from.plain_cause) : NULL;
}

static void add_section(Text *report, const Crash *crash, const char *details) {
  text_add(report, "%s\n", crash->cause);
  if (crash->plain_cause)
    text_add(report, REPORT_PLAIN_CAUSE "%s\n", crash->plain_cause);
  text_add(report, "%s", details);
}

static bool has_name(const Crashes *crashes, const Sha1 *name) {
  vec_each (crash, crashes)
    if (strcmp(crash->name.hex, name->hex) == 0)
      return true;
  return false;
}

/* The report goes first, so that no crash is ever without one. */
bool crashes_add(Crashes *crashes, const Output *output, Crash crash, const Bytes *input,
                 const char *details, Error *error) {
  crash.name = hash_sha1(input->items, input->count);
  copy_causes(&crash, crash);
  char *path = output_report_path(output, crash.name.hex);
  Bytes earlier = {0};
  Text report = {0};
  if (has_name(crashes, &crash.name) && file_read(path, &earlier, error))
    text_add(&report, "%s%s", (const char *)earlier.items, section_break);
  add_section(&report, &crash, details);
  vec_push(crashes, crash);
  bool ok = file_write(path, report.items, report.count, error) &&
            output_add_input(output, OUTPUT_CRASHES, input, error);
  vec_free(&report);
  vec_free(&earlier);
  free(path);
  return ok;
}

bool crashes_rename(Crash *crash, const Output *output, Crash named, const char *details,
                    Error *error) {
  char *path = output_report_path(output, crash->name.hex),
       *heading = text_format("%s\n", crash->cause);
  Bytes earlier = {0};
  Text report = {0};
  bool ok = file_read(path, &earlier, error);
  for (const char *section = ok ? (const char *)earlier.items : ""; *section;) {
    const char *next = next_section(section);
    if (text_starts_with(section, heading)) {
      add_section(&report, &named, details);
      text_add(&report, "%s", *next ? section_break : "");
    } else {
      text_add_bytes(&report, section, (size_t)(next - section));
    }
    section = next;
  }
  ok = ok && file_write(path, report.items, report.count, error);
  Crash old = *crash;
  copy_causes(crash, named);
  free(old.cause);
  free(old.plain_cause);
  vec_free(&report);
  vec_free(&earlier);
  free(heading);
  free(path);
  return ok;
}

static json_t *find_earlier(const Output *output, const Crash *crash) {
  json_t *record;
  size_t index;
  json_array_foreach (json_object_get(output_earlier(output), "crashes"), index, record) {
    const char *cause = json_string_value(json_object_get(record, "cause"));
    if (cause && strcmp(cause, crash->cause) == 0)
      return json_incref(record);
  }
  return NULL;
}

json_t *crashes_describe(const Crashes *crashes, const Output *output) {
  json_t *list = json_array();
  vec_each (crash, crashes) {
    json_t *record = crash->is_earlier ? find_earlier(output, crash) : NULL;
    json_array_append_new(list, record
                                    ?: json_pack("{ss so ss so}", "name", crash->name.hex, "cause",
                                                 json_text(crash->cause), "found_by",
                                                 finder_name(crash->finder), "seconds",
                                                 json_seconds(crash->seconds)));
  }
  return list;
}
