/* Says what was solved, for a crash's report. */
#include "concolic/faults/triggers.h"

static void add_number(Text *text, uint64_t number) {
  if (number < 1000) {
    text_add(text, "%u", (unsigned)number);
    return;
  }
  add_number(text, number / 1000);
  text_add(text, ",%03u", (unsigned)(number % 1000));
}

static void add_count(Text *text, uint64_t count, const char *noun) {
  add_number(text, count);
  text_add(text, " %s%s", noun, count == 1 ? "" : "s");
}

static void add_signed(Text *text, int64_t number) {
  text_add(text, "%s", number < 0 ? "-" : "");
  add_number(text, number < 0 ? -(uint64_t)number : (uint64_t)number);
}

static void add_access(Text *text, const CheckRecord *check) {
  if (check->size != 1) {
    add_count(text, check->size, "byte");
    text_add(text, " at ");
  }
  text_add(text, check->size == 1 ? "index " : "offset ");
  add_signed(text, check->offset);
  text_add(text, " of ");
  add_count(text, check->room, "byte");
  if (check->fault == CHECK_FAULT_FREED)
    text_add(text, ", after their release");
}

static void add_fault(Text *text, const CheckRecord *check) {
  if (!check) {
    text_add(text, "a crash in the checker");
  } else if (check_is_division(check)) {
    add_signed(text, check->offset);
    text_add(text, " divided by ");
    add_signed(text, (int64_t)check->size);
  } else if (check_kind(check) == CHECK_RELEASE) {
    text_add(text, "a second release of ");
    add_count(text, check->room, "byte");
  } else {
    add_access(text, check);
  }
}

static void add_stretch(Text *text, Stretch stretch) {
  bool is_one = stretch.end - stretch.start == 1;
  text_add(text, is_one ? "input byte " : "input bytes ");
  add_number(text, stretch.start);
  if (!is_one) {
    text_add(text, " to ");
    add_number(text, stretch.end - 1);
  }
}

char *triggers_sentence(const CheckRecord *check, Recipe recipe) {
  Text text = {0};
  add_fault(&text, check);
  switch (recipe.method) {
  case METHOD_SOLVE:
  case METHOD_RELEASE:
    text_add(&text, ", from ");
    add_stretch(&text, recipe.stretch);
    break;
  case METHOD_RESIZE:
    text_add(&text, ", from an input of ");
    add_count(&text, recipe.count, "byte");
    break;
  case METHOD_REPEAT:
  case METHOD_MEASURE:
    text_add(&text, ", from ");
    add_number(&text, recipe.count + 1);
    text_add(&text, " copies of ");
    add_stretch(&text, recipe.stretch);
    break;
  case METHOD_NONE:
    break;
  }
  return text_take(&text);
}
