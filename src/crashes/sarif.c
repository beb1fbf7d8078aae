#include "crashes/export.h"

#include "base/file.h"
#include "base/hash.h"
#include "base/map.h"

#include <ctype.h>

#define SOURCE_ROOT "%SRCROOT%"

/* Braces would be placeholders, and "[text](target)" a link. */
static json_t *message(const char *text) {
  bool has_link = strstr(text, "](");
  Text escaped = {0};
  for (const char *at = text; *at; at++) {
    if (*at == '{' || *at == '}')
      text_add_bytes(&escaped, at, 1);
    else if (has_link && strchr("[]\\", *at))
      text_add(&escaped, "\\");
    text_add_bytes(&escaped, at, 1);
  }
  json_t *object = json_pack("{so}", "text", json_text(escaped.items ?: ""));
  vec_free(&escaped);
  return object;
}

static json_t *uri(const char *scheme, const char *path) {
  Text text = {0};
  text_add(&text, "%s", scheme);
  for (const unsigned char *at = (const unsigned char *)path; *at; at++)
    text_add(&text, (*at < 0x80 && isalnum(*at)) || strchr("/-._~", *at) ? "%c" : "%%%02X", *at);
  json_t *value = json_string(text.items);
  vec_free(&text);
  return value;
}

/* How much of `path` names the nearest folder that has a .git, with its slash; 0 if none does. */
static size_t measure_repository(const char *path) {
  for (const char *slash = strrchr(path, '/'); slash;
       slash = memrchr(path, '/', (size_t)(slash - path))) {
    char *mark = text_format("%.*s/.git", (int)(slash - path), path);
    bool is_root = file_exists(mark);
    free(mark);
    if (is_root)
      return (size_t)(slash - path) + 1;
  }
  return 0;
}

/* The repository that the job runs in comes first, as one within it is a submodule. A source that
 * was built in another place goes by the name that its compiler had. */
static json_t *artifact(Program *program, const char *file) {
  const char *recorded = program_source_path(program, file) ?: file;
  char *path = realpath(recorded, NULL) ?: text_copy(recorded), *folder = realpath(".", NULL);
  char *here = text_format("%s/", folder ?: "");
  size_t root = measure_repository(here);
  if (!root || strncmp(path, here, root) != 0)
    root = measure_repository(path) ?: text_starts_with(path, here) ? strlen(here) : 0;
  const char *relative = root ? path + root : *file != '/' ? file : NULL;
  json_t *location = relative
                         ? json_pack("{so ss}", "uri", uri("", relative), "uriBaseId", SOURCE_ROOT)
                         : json_pack("{so}", "uri", uri("file://", path));
  free(here);
  free(folder);
  free(path);
  return location;
}

static json_t *location(Program *program, const Frame *frame) {
  json_t *region = json_pack("{si}", "startLine", (int)frame->line);
  if (frame->column)
    json_object_set_new(region, "startColumn", json_integer(frame->column));
  return json_pack("{s{so so} s[{so ss}]}", "physicalLocation", "artifactLocation",
                   artifact(program, frame->file), "region", region, "logicalLocations", "name",
                   json_text(frame->function), "kind", "function");
}

static json_t *stack(Program *program, const Frames *frames) {
  enum { SHOWN = 24 };
  json_t *list = json_array();
  for (size_t i = 0; i < MIN(frames->count, SHOWN); i++)
    json_array_append_new(list,
                          json_pack("{so}", "location", location(program, &frames->items[i])));
  return json_pack("[{so}]", "frames", list);
}

static const char *level(const Crash *crash) {
  Severity severity = crash_severity(crash);
  return severity == SEVERITY_NOTE ? "note" : severity == SEVERITY_LOW ? "warning" : "error";
}

/* The kind of the fault, as one word. */
static json_t *rule_id(const Crash *crash) {
  const char *cause = crash_cause(crash);
  char *kind =
      memory_copy(cause, (size_t)((strstr(cause, " in ") ?: cause + strlen(cause)) - cause));
  for (char *space; (space = strchr(kind, ' '));)
    *space = '-';
  json_t *id = json_text(kind);
  free(kind);
  return id;
}

static json_t *result(Program *program, const Crash *crash) {
  const Frame *place = crash_place(crash);
  char *text = text_format("%s\nSeverity: %s. The input is %s.", crash_cause(crash),
                           severity_name(crash_severity(crash)), crash->path);
  json_t *object =
      json_pack("{so ss so s{so ss sb}}", "ruleId", rule_id(crash), "level", level(crash),
                "message", message(text), "properties", "input", json_text(crash->path), "severity",
                severity_name(crash_severity(crash)), "known", crash->is_known);
  if (place)
    json_object_update_new(object, json_pack("{s[o] so}", "locations", location(program, place),
                                             "stacks", stack(program, &crash->symptom.frames)));
  if (crash_fingerprint(crash))
    json_object_set_new(object, "partialFingerprints",
                        json_pack("{so}", "bywayCause/v1", json_text(crash_fingerprint(crash))));
  json_object_set_new(object, "suppressions",
                      crash->is_known ? json_pack("[{ss ss}]", "kind", "external", "justification",
                                                  "named by --known")
                                      : json_array());
  free(text);
  return object;
}

bool export_sarif(const Crashes *crashes, Program *program, const char *path, Error *error) {
  json_t *results = json_array(), *rules = json_array();
  Indices order = crashes_in_order(crashes);
  Map causes = {0}, kinds = {0};
  vec_each (index, &order) {
    const Crash *crash = &crashes->items[*index];
    if (!crash_is_open(crash) || !map_add(&causes, hash_text(crash_cause(crash))))
      continue;
    json_t *object = result(program, crash), *id = json_object_get(object, "ruleId");
    if (map_add(&kinds, hash_text(json_string_value(id))))
      json_array_append_new(rules, json_pack("{sO so}", "id", id, "shortDescription",
                                             message(json_string_value(id))));
    json_array_append_new(results, object);
  }
  map_free(&kinds);
  map_free(&causes);
  vec_free(&order);
  return json_write(path,
                    json_pack("{ss ss s[{s{s{ss ss so}} so}]}", "$schema",
                              "https://json.schemastore.org/sarif-2.1.0.json", "version", "2.1.0",
                              "runs", "tool", "driver", "name", "byway", "version", BYWAY_VERSION,
                              "rules", rules, "results", results),
                    error);
}
