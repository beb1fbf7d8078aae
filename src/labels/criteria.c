#include "labels/criteria.h"

#include <strings.h>

#define ONLY(criterion) (1U << CRITERION_##criterion)

/* The single criteria come first, in the order of their enum. */
static const struct {
  const char *name, *tag;
  Criteria members;
} rows[] = {
    {"fc", "FC", ONLY(FC)},
    {"sc", "SC", ONLY(SC)},
    {"dc", "DC", ONLY(DC)},
    {"cc", "CC", ONLY(CC)},
    {"mcc", "MCC", ONLY(MCC)},
    {"gacc", "GACC", ONLY(GACC)},
    {"limit", "LIMIT", ONLY(LIMIT)},
    {"abs", "WM ABS", ONLY(ABS)},
    {"aor", "WM AOR", ONLY(AOR)},
    {"ror", "WM ROR", ONLY(ROR)},
    {"cor", "WM COR", ONLY(COR)},
    {"dcc", NULL, ONLY(DC) | ONLY(CC)},
    {"wm", NULL, ONLY(ABS) | ONLY(AOR) | ONLY(ROR) | ONLY(COR)},
    {"all", NULL, ONLY(COUNT) - 1},
};

static Criteria look_up(const char *name, size_t length) {
  for (size_t i = 0; i < COUNT_OF(rows); i++)
    if (strlen(rows[i].name) == length && strncasecmp(rows[i].name, name, length) == 0)
      return rows[i].members;
  return 0;
}

static bool reject(const char *name, size_t length, Error *error) {
  Text known = {0};
  for (size_t i = 0; i < COUNT_OF(rows); i++)
    text_add(&known, "%s%s", i ? ", " : "", rows[i].name);
  error_set(error, "'%.*s' is no criterion\nList some of these, with commas between: %s.",
            (int)length, name, known.items);
  vec_free(&known);
  return false;
}

bool criteria_parse(const char *list, Criteria *criteria, Error *error) {
  *criteria = 0;
  for (const char *name = list;; name++) {
    name += strspn(name, " ");
    size_t length = strcspn(name, ",");
    Criteria members = look_up(name, length);
    if (!members)
      return reject(name, length, error);
    *criteria |= members;
    name += length;
    if (!*name)
      return true;
  }
}

const char *criteria_name(Criterion criterion) {
  return rows[criterion].name;
}

const char *criteria_tag(Criterion criterion) {
  return rows[criterion].tag;
}
