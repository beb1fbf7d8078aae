/* Blockers, put into words. */
#include "model/guide.h"
#include "report/parts.h"

#include "base/file.h"
#include "base/hash.h"

#include <inttypes.h>

static json_t *source_line(const Coverage *coverage, const Site *site) {
  const Bytes *source = program_source(coverage->options.program, site->file);
  if (!source || !source->count || !site->line)
    return json_null();
  const uint8_t *start = source->items, *end = start + source->count, *stop;
  for (uint32_t line = 1;
       (stop = memchr(start, '\n', (size_t)(end - start)) ?: end), line < site->line; line++) {
    if (stop == end)
      return json_null();
    start = stop + 1;
  }
  char *copy = memory_copy(start, (size_t)(stop - start) - (stop > start && stop[-1] == '\r'));
  json_t *text = json_text(copy);
  free(copy);
  return text;
}

static void explain_length(const Coverage *coverage, const Blocker *blocker, Text *text) {
  if (blocker->is_solved)
    text_add(text,
             "It needs a longer input: %zu bytes do, and the longest that gets here has %" PRIu64
             ".",
             blocker->solution.count, coverage->approaches[blocker->side].longest);
  else
    text_add(text, "It needs a longer input than --max-size allows.");
}

static void explain_checksum(const Blocker *blocker, Text *text) {
  text_add(text, "It is behind a checksum");
  if (blocker->external)
    text_add(text, ", from %s()", blocker->external);
  text_add(text, ", which a fuzzer's changes break. Skip the check in fuzzing builds.");
}

static void explain_unknown(const Blocker *blocker, Text *text) {
  text_add(
      text,
      blocker->tests_input
          ? "It tests the input, but each change that was tried leaves the way here."
          : "No trace tied it to a byte of the input, and a short search did not get through.");
}

static json_t *explanation(const Coverage *coverage, const Blocker *blocker) {
  Text text = {0};
  switch (blocker->reason) {
  case REASON_SOLVABLE:
    text_add(&text, "A change to the closest input gets through.");
    break;
  case REASON_LENGTH:
    explain_length(coverage, blocker, &text);
    break;
  case REASON_HARNESS:
    text_add(
        &text,
        "No input changes it: the code, the harness, the arguments or the environment fix it.");
    break;
  case REASON_CHECKSUM:
    explain_checksum(blocker, &text);
    break;
  case REASON_UNMODELLED:
    text_add(&text,
             "It tests what %s() makes of the input, and byway has no model of that. Build its "
             "library with byway-cc, or add a sample that passes.",
             blocker->external);
    break;
  case REASON_UNKNOWN:
    explain_unknown(blocker, &text);
    break;
  }
  if (blocker->setter.file)
    text_add(&text, " What it tests can be set at %s:%u, which never ran.", blocker->setter.file,
             blocker->setter.line);
  if (blocker->solution_faults)
    text_add(&text, " The solution goes on to crash or hang.");
  json_t *sentence = json_text(text.items);
  vec_free(&text);
  return sentence;
}

static json_t *attack_command(const Coverage *coverage, const ReportOptions *options,
                              uint32_t side) {
  Strings words = {0};
  strings_add_split(&words, "byway seeds", " ");
  vec_each (path, &coverage->options.corpora->paths) {
    strings_add(&words, "-i");
    strings_add(&words, *path);
  }
  if (options->run_flags)
    strings_add_all(&words, options->run_flags);
  strings_add(&words, "--target");
  char *target = target_name_outcome(coverage->sites, side);
  strings_add(&words, target);
  free(target);
  strings_add(&words, "--");
  strings_add_all(&words, options->command);
  char *line = strings_as_command(&words);
  json_t *command = json_text(line);
  free(line);
  strings_free(&words);
  return command;
}

static json_t *describe_solution(const Blocker *blocker) {
  enum { PREVIEW_SIZE = 120 };
  const Bytes *bytes = &blocker->solution;
  Text hex = {0}, preview = {0};
  vec_each (byte, bytes)
    text_add(&hex, "%02x", *byte);
  text_add_escaped(&preview, bytes->items, MIN(bytes->count, PREVIEW_SIZE));
  text_add(&preview, "%s", bytes->count > PREVIEW_SIZE ? "..." : "");
  json_t *solution =
      json_pack("{sIsssssb}", "size", (json_int_t)bytes->count, "preview", preview.items, "hex",
                hex.items ?: "", "faults", blocker->solution_faults);
  vec_free(&hex);
  vec_free(&preview);
  return solution;
}

static bool save_solution(const char *folder, const Bytes *bytes, json_t *solution, Error *error) {
  char *path = file_resolve(folder, hash_sha1(bytes->items, bytes->count).hex);
  bool ok = file_make_directories(folder, error) &&
            (file_exists(path) || file_write(path, bytes->items, bytes->count, error));
  report_set(solution, "file", json_text(path));
  free(path);
  return ok;
}

static json_t *describe(const Coverage *coverage, const ReportOptions *options,
                        const Blocker *blocker) {
  json_t *object = report_side(coverage, blocker->side);
  report_set(object, "source", source_line(coverage, coverage_site_of(coverage, blocker->side)));
  report_set(object, "rarity", report_number(coverage->outcomes[blocker->side].rarity));
  report_set(object, "behind", json_integer(blocker->behind));
  report_set(object, "inputs", json_integer(blocker->arrivals));
  report_set(object, "closest", report_input(coverage, blocker->closest));
  report_set(object, "reason", json_string(reason_name(blocker->reason)));
  report_set(object, "explanation", explanation(coverage, blocker));
  if (blocker->external)
    report_set(object, "external", json_text(blocker->external));
  if (blocker->setter.file)
    report_set(object, "set_at", report_place(blocker->setter));
  if (blocker->is_solved)
    report_set(object, "solution", describe_solution(blocker));
  report_set(object, "command", attack_command(coverage, options, blocker->side));
  return object;
}

json_t *report_blockers(const Coverage *coverage, const ReportOptions *options, Error *error) {
  json_t *list = json_array();
  for (size_t i = 0; i < MIN(options->blocker_count, options->blockers->count); i++) {
    const Blocker *blocker = &options->blockers->items[i];
    json_t *object = describe(coverage, options, blocker);
    json_array_append_new(list, object);
    if (blocker->is_solved && options->solutions &&
        !save_solution(options->solutions, &blocker->solution, json_object_get(object, "solution"),
                       error)) {
      json_decref(list);
      return NULL;
    }
  }
  return list;
}
