#include "labels/ltest.h"

#include "base/file.h"
#include "base/hash.h"
#include "base/notify.h"

#include <ctype.h>

enum { COLUMN_ID, COLUMN_STATUS, COLUMN_TAG, COLUMN_ORIGIN };

static const char *const statuses[] = {[VERDICT_UNKNOWN] = "unknown",
                                       [VERDICT_COVERED] = "covered",
                                       [VERDICT_UNCOVERABLE] = "uncoverable"};

uint64_t ltest_place(Map *seen, const char *file, uint32_t line, const char *tag) {
  uint64_t rest = hash_mix(hash_text(tag), line);
  uint32_t ordinal = (*map_at(seen, hash_mix(rest, hash_text(file))))++;
  const char *name = file_name(file);
  return hash_mix(hash_mix(rest, hash_text(name)), ordinal);
}

static void add_location(Text *text, const Label *label) {
  const char *quote = strpbrk(label->file, ",\"") ? "\"" : "";
  text_add(text, "%s", quote);
  for (const char *at = label->file; *at; at++)
    text_add(text, *at == '"' ? "\"%c" : "%c", *at == '\n' ? ' ' : *at);
  text_add(text, ":%u%s,", label->line, quote);
}

bool ltest_write(const char *path, const LabelTable *table, const bool *covered, Error *error) {
  Text text = {0};
  text_add(&text, "# id, status, tag, origin_loc, current_loc, emitter, drivers, exec_time\n");
  for (size_t i = 0; i < table->labels.count; i++) {
    const Label *label = &table->labels.items[i];
    Verdict found = covered && covered[i]        ? VERDICT_COVERED
                    : label_is_infeasible(label) ? VERDICT_UNCOVERABLE
                                                 : VERDICT_UNKNOWN;
    text_add(&text, "%zu,%s,%s,", i + 1, statuses[found ?: label->earlier],
             criteria_tag(label->criterion));
    add_location(&text, label);
    add_location(&text, label);
    text_add(&text, "%s,,0.\n", found ? "byway" : "");
  }
  bool ok = file_write(path, text.items, text.count, error);
  vec_free(&text);
  return ok;
}

/* Splits at commas outside quotes, and trims each field. */
static Strings split_row(const char *row) {
  Strings fields = {0};
  for (const char *at = row;; at++) {
    Text field = {0};
    bool quoted = false;
    for (at += strspn(at, " \t"); *at && (quoted || *at != ','); at++) {
      if (*at == '"' && !(quoted && at[1] == '"'))
        quoted = !quoted;
      else
        text_add_bytes(&field, *at == '"' ? ++at : at, 1);
    }
    while (field.count && isspace((unsigned char)vec_last(&field)))
      field.items[--field.count] = '\0';
    strings_add(&fields, field.items ? field.items : "");
    vec_free(&field);
    if (!*at)
      return fields;
  }
}

static bool read_row(Strings *fields, Map *seen, LabelChoice *choice) {
  char *colon = fields->count > COLUMN_ORIGIN ? strrchr(fields->items[COLUMN_ORIGIN], ':') : NULL;
  if (!colon || !isdigit((unsigned char)colon[1]) ||
      !isdigit((unsigned char)*fields->items[COLUMN_ID]))
    return false;
  *colon = '\0';
  uint64_t place = ltest_place(seen, fields->items[COLUMN_ORIGIN],
                               (uint32_t)strtoul(colon + 1, NULL, 10), fields->items[COLUMN_TAG]);
  map_add(&choice->rows, place);
  Verdict verdict = VERDICT_UNKNOWN;
  while (verdict < COUNT_OF(statuses) &&
         strcmp(statuses[verdict], fields->items[COLUMN_STATUS]) != 0)
    verdict++;
  if (verdict != VERDICT_UNKNOWN)
    *map_at(&choice->settled, place) = verdict;
  return verdict < COUNT_OF(statuses);
}

bool ltest_read(const char *path, LabelChoice *choice, Error *error) {
  Strings lines = {0};
  Map seen = {0};
  bool ok = file_read_lines(path, &lines, error);
  for (size_t i = 0; ok && i < lines.count; i++) {
    const char *row = lines.items[i] + strspn(lines.items[i], " \t");
    if (!*row || *row == '#')
      continue;
    Strings fields = split_row(row);
    if (!read_row(&fields, &seen, choice))
      ok = error_set(error,
                     "%s:%zu: this is no row of a .labels file\n"
                     "A row starts like '1,unknown,MCC,file.c:12'. Its status is unknown, covered "
                     "or uncoverable.",
                     path, i + 1);
    strings_free(&fields);
  }
  strings_free(&lines);
  map_free(&seen);
  return ok;
}

void ltest_warn_if_foreign(const LabelChoice *choice, const LabelTable *table,
                           void (*notify)(const char *message)) {
  Map seen = {0};
  bool matches = !choice || !choice->rows.count;
  for (size_t i = 0; !matches && i < table->labels.count; i++) {
    const Label *label = &table->labels.items[i];
    matches = map_find(&choice->rows, ltest_place(&seen, label->file, label->line,
                                                  criteria_tag(label->criterion)));
  }
  map_free(&seen);
  if (!matches)
    notify_format(notify,
                  "warning: no row of the .labels file matches a label, so it changes nothing\n"
                  "It is for another source, another version of it, or other criteria.");
}
