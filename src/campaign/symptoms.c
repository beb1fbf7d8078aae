#include "campaign/symptoms.h"

#include "base/hash.h"

#include <ctype.h>

enum {
  KEY_FRAMES = 5, /* the sanitizer's own come first */
  CAUSE_FRAMES = 3,
};

typedef struct {
  uint64_t address;
  char *function, *place; /* NULL unless it is in the program's source */
} Frame;

typedef struct {
  Vec(Frame) frames; /* of the first stack, and of those only the executable's */
  unsigned stack_count;
  bool is_undefined_behaviour;
} Report;

/* Cuts ":NUMBER" off the end. */
static bool cut_number(char *text) {
  char *colon = strrchr(text, ':');
  bool is_number =
      colon && isdigit((unsigned char)colon[1]) && !colon[1 + strspn(colon + 1, "0123456789")];
  if (is_number)
    *colon = '\0';
  return is_number;
}

/* From "FUNCTION FILE:LINE[:COLUMN]". Both may have spaces, but a file is mostly from the root. */
static void read_symbol(const char *text, Frame *frame) {
  const char *space = strstr(text, " /") ?: strrchr(text, ' ');
  if (!space || strstr(space, "compiler-rt/"))
    return;
  char *whole = text_copy(space + 1), *file = text_copy(whole);
  if (cut_number(file)) {
    if (cut_number(file))
      cut_number(whole);
    const char *slash = strrchr(whole, '/');
    frame->function = memory_copy(text, (size_t)(space - text));
    frame->place = text_copy(slash ? slash + 1 : whole);
  }
  free(file);
  free(whole);
}

/* From "#NUMBER ADDRESS [in SYMBOL]". */
static void read_frame(Report *report, const char *line) {
  char *rest;
  report->stack_count += strtoul(line + 1, &rest, 10) == 0;
  Frame frame = {.address = strtoull(rest, &rest, 16)};
  if (report->stack_count != 1 || !frame.address || frame.address > UINT32_MAX)
    return;
  if (text_starts_with(rest, " in "))
    read_symbol(rest + strlen(" in "), &frame);
  vec_push(&report->frames, frame);
}

/* Where a recursion ran out of stack is chance. The least of the frames that recur is not. */
static const Frame *least_recurring(const Report *report) {
  const Frame *least = NULL;
  vec_each (frame, &report->frames)
    for (const Frame *other = report->frames.items; other + 1 < frame; other++)
      if (other->address == frame->address && (!least || frame->address < least->address))
        least = frame;
  return least;
}

static uint64_t hash_frames(const Report *report, uint64_t key, unsigned count) {
  uint64_t last = 0; /* symbols repeat an address for each function that was inlined there */
  vec_each (frame, &report->frames) {
    if (frame->address != last && count) {
      key = hash_mix(key, frame->address);
      count--;
    }
    last = frame->address;
  }
  return key;
}

/* Callers go by name, but for that of an abort, which is often in a function that checks share. */
static void name_frames(const Report *report, const char *kind, unsigned count, Text *cause,
                        Text *site) {
  const Frame *last = NULL;
  vec_each (frame, &report->frames) {
    if (!frame->function || !count || (last && strcmp(last->function, frame->function) == 0))
      continue;
    if (!last) {
      text_add(site, " in %s at %s", frame->function, frame->place);
      text_add(cause, "%s", site->items);
    } else if (count == CAUSE_FRAMES - 1 && strcmp(kind, "ABRT") == 0) {
      text_add(cause, ", from %s at %s", frame->function, frame->place);
    } else {
      text_add(cause, ", from %s", frame->function);
    }
    last = frame;
    count--;
  }
}

static Symptom conclude(const Report *report, const char *kind) {
  static const char *const signals[] = {"ABRT", "BUS", "FPE", "ILL", "SEGV", "TRAP"};
  Symptom symptom = {.key = hash_text(kind), .is_fatal = !report->is_undefined_behaviour};
  Text cause = {0}, site = {0};
  for (size_t i = 0; i < COUNT_OF(signals); i++)
    text_add(&cause, "%s", strcmp(kind, signals[i]) == 0 ? "SIG" : "");
  text_add(&cause, "%s", kind);
  const Frame *recurring = strcmp(kind, "stack-overflow") == 0 ? least_recurring(report) : NULL;
  if (recurring) {
    symptom.key = hash_mix(symptom.key, recurring->address);
    if (recurring->function)
      text_add(&cause, " in %s", recurring->function);
  } else {
    symptom.key = hash_frames(report, symptom.key, symptom.is_fatal ? KEY_FRAMES : 1);
    name_frames(report, kind, symptom.is_fatal ? CAUSE_FRAMES : 1, &cause, &site);
  }
  symptom.cause = text_take(&cause);
  symptom.site = text_take(&site);
  return symptom;
}

static void clear_report(Report *report) {
  vec_each (frame, &report->frames) {
    free(frame->function);
    free(frame->place);
  }
  vec_free(&report->frames);
  *report = (Report){0};
}

/* A report ends with "SUMMARY: NAMESanitizer: KIND ...". */
Symptoms symptoms_parse(const char *log) {
  static const char sign[] = "Sanitizer: ";
  Symptoms symptoms = {0};
  Strings lines = {0};
  Report report = {0};
  strings_add_split(&lines, log, "\n");
  for (size_t i = 0; i < lines.count && !symptoms_fatal(&symptoms); i++) {
    char *line = lines.items[i] + strspn(lines.items[i], " ");
    report.is_undefined_behaviour |= strstr(line, ": runtime error: ") != NULL;
    if (*line == '#' && isdigit((unsigned char)line[1])) {
      read_frame(&report, line);
    } else if (text_starts_with(line, "SUMMARY: ") && strstr(line, sign)) {
      char *kind = strstr(line, sign) + strlen(sign);
      kind[strcspn(kind, " ")] = '\0';
      vec_push(&symptoms, conclude(&report, kind));
      clear_report(&report);
    }
  }
  clear_report(&report);
  strings_free(&lines);
  return symptoms;
}

void symptoms_free(Symptoms *symptoms) {
  vec_each (symptom, symptoms) {
    free(symptom->cause);
    free(symptom->site);
  }
  vec_free(symptoms);
}

const Symptom *symptoms_find(const Symptoms *symptoms, uint64_t key) {
  vec_each (symptom, symptoms)
    if (symptom->key == key)
      return symptom;
  return NULL;
}

const Symptom *symptoms_fatal(const Symptoms *symptoms) {
  return symptoms->count && vec_last(symptoms).is_fatal ? &vec_last(symptoms) : NULL;
}
