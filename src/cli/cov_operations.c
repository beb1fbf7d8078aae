#include "cli/cov_operations.h"

#include "coverage/operations.h"
#include "report/words.h"

static json_t *describe(const Replay *replay, const OperationReach *reach) {
  static const char *const kinds[CHECK_KIND_COUNT] = {[CHECK_READ] = "read",
                                                      [CHECK_WRITE] = "write",
                                                      [CHECK_DIVISION] = "division",
                                                      [CHECK_SIGNED_DIVISION] = "division",
                                                      [CHECK_RELEASE] = "release"};
  static const char *const objects[] = {NULL, "heap", "stack", "global", "input"};
  static const char *const faults[] = {NULL, "bounds", "freed", "division"};
  const CheckRecord *check = &reach->closest;
  const SiteFunction *function =
      &program_sites(replay->program)->functions.items[check_function(check)];
  json_t *item =
      json_pack("{ss so so sI sI ss? so}", "kind", kinds[check_kind(check)], "function",
                json_text(function->name), "file", json_text(function->file), "line",
                (json_int_t)check_line(check), "headroom",
                (json_int_t)MIN(check->headroom, INT64_MAX), "fault", faults[check->fault], "input",
                json_text(replay->corpora.inputs.items[reach->input].path));
  if (!check_is_division(check))
    json_object_update_new(item, json_pack("{ss? sI sI sI}", "object", objects[check->object],
                                           "object_size", (json_int_t)check->room, "offset",
                                           (json_int_t)check->offset, "size",
                                           (json_int_t)MIN(check->size, INT64_MAX)));
  return item;
}

bool cov_operations_report(Replay *replay, json_t *document, Error *error) {
  OperationReaches operations = {0};
  bool ok = operations_measure(replay->program, &replay->launch, &replay->corpora.inputs,
                               &operations, error);
  json_t *list = json_array();
  vec_each (reach, &operations)
    json_array_append_new(list, describe(replay, reach));
  json_object_set_new(document, "operations", list);
  vec_free(&operations);
  return ok;
}

static void print_closeness(const json_t *item, FILE *stream) {
  const char *fault = string_at(item, "fault");
  Phrase headroom = word_count(number_at(item, "headroom"));
  if (!json_object_get(item, "offset")) {
    fprintf(stream, *fault ? "faults" : "the divisor came within %s of zero", headroom.text);
    return;
  }
  Phrase size = word_counted(number_at(item, "object_size"), "byte", "bytes");
  if (!*fault)
    fprintf(stream, "%s of %s left", headroom.text, size.text);
  else
    fprintf(stream, strcmp(fault, "freed") ? "outside its %s" : "after the release of its %s",
            size.text);
  fprintf(stream, " (%s)", string_at(item, "object"));
}

void cov_operations_print(const json_t *document, FILE *stream) {
  enum { SHOWN = 30 };
  const json_t *list = json_object_get(document, "operations");
  if (!list)
    return;
  fprintf(
      stream, "\nThe input controls %s; the closest to a fault come first.\n",
      word_counted((double)json_array_size(list), "access or division", "accesses and divisions")
          .text);
  for (size_t i = 0; i < MIN(json_array_size(list), SHOWN); i++) {
    const json_t *item = json_array_get(list, i);
    fputs("  ", stream);
    word_print_place(stream, item);
    fprintf(stream, ": %s in ", string_at(item, "kind"));
    word_print(stream, string_at(item, "function"));
    fputs(": ", stream);
    print_closeness(item, stream);
    if (*string_at(item, "fault")) {
      fputs(", on ", stream);
      word_print(stream, string_at(item, "input"));
    }
    fputc('\n', stream);
  }
  if (json_array_size(list) > SHOWN)
    fputs("  --json lists them all.\n", stream);
}
