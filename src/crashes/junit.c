#include "crashes/export.h"

#include "base/file.h"

/* XML has no way to write most control characters, nor bytes that are no UTF-8. */
static void add_line(Text *xml, const char *line) {
  static const char signs[] = "<>&\"'";
  static const char *const entities[] = {"&lt;", "&gt;", "&amp;", "&quot;", "&apos;"};
  char *printable = text_printable(line);
  for (const char *at = printable; *at; at++) {
    if (strchr(signs, *at)) {
      text_add(xml, "%s", entities[strchr(signs, *at) - signs]);
    } else if (text_starts_with(at, "\uFFFE") || text_starts_with(at, "\uFFFF")) {
      text_add(xml, "?");
      at += 2;
    } else {
      text_add_bytes(xml, at, 1);
    }
  }
  free(printable);
}

static void add_lines(Text *xml, const char *text) {
  for (size_t length; *text; text += length + (text[length] == '\n')) {
    char *line = memory_copy(text, length = strcspn(text, "\n"));
    add_line(xml, line);
    text_add(xml, "\n");
    free(line);
  }
}

static void add_attribute(Text *xml, const char *name, const char *value) {
  text_add(xml, " %s=\"", name);
  add_line(xml, value);
  text_add(xml, "\"");
}

static void add_case(Text *xml, const Crash *crash, const char *program_name) {
  char *name = crash_cause(crash)
                   ? text_format("%s (%s)", crash_cause(crash), file_name(crash->path))
                   : text_copy(crash->path);
  text_add(xml, "    <testcase");
  add_attribute(xml, "classname", program_name);
  add_attribute(xml, "name", name);
  text_add(xml, ">");
  if (crash_is_open(crash)) {
    const char *element = crash_fails(crash) ? "failure" : "skipped";
    text_add(xml, "<%s", element);
    add_attribute(xml, "message", crash->is_known ? "known" : crash_cause(crash));
    if (crash_fails(crash))
      add_attribute(xml, "type", severity_name(crash_severity(crash)));
    text_add(xml, ">");
    add_lines(xml, crash->report.text ?: "");
    text_add(xml, "</%s>", element);
  }
  text_add(xml, "</testcase>\n");
  free(name);
}

bool export_junit(const Crashes *crashes, const char *program_name, const char *path,
                  Error *error) {
  size_t failures = 0, skipped = 0;
  vec_each (crash, crashes) {
    failures += crash_fails(crash);
    skipped += crash_is_open(crash) && !crash_fails(crash);
  }
  Text xml = {0};
  text_add(&xml, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"byway\">\n"
                 "  <testsuite");
  add_attribute(&xml, "name", program_name);
  text_add(&xml, " tests=\"%zu\" failures=\"%zu\" errors=\"0\" skipped=\"%zu\">\n",
           MAX(crashes->count, 1), failures, skipped);
  Indices order = crashes_in_order(crashes);
  vec_each (index, &order)
    add_case(&xml, &crashes->items[*index], program_name);
  if (!crashes->count) /* some services take an empty suite for a broken job */
    add_case(&xml, &(Crash){.path = "no crash"}, program_name);
  text_add(&xml, "  </testsuite>\n</testsuites>\n");
  bool ok = file_write(path, xml.items, xml.count, error);
  vec_free(&order);
  vec_free(&xml);
  return ok;
}
