/* Chooses the stretches of an input whose repetition may bring an access closer to its object's
 * end: a letter of a token, a record, a bracket.
 *
 * The best guess is what the program read between an access's last two steps. Whether it is right,
 * and how many copies it takes, is then measured by a run with one copy more. */
#include "concolic/faults/parts.h"

enum { MEASURE_LIMIT = 16, UNIT_LIMIT = 1024 };

void repeat_stretch(Bytes *input, Stretch unit, size_t count) {
  size_t size = unit.end - unit.start;
  candidate_fill(input, unit.end, 0, size * count);
  for (size_t i = 0; i < count; i++)
    memcpy(input->items + unit.end + i * size, input->items + unit.start, size);
}

void triggers_repeat(Triggers *triggers, Stretch unit, uint64_t count, Method method) {
  const Bytes *input = &triggers->trace->input;
  if (unit.start >= unit.end || unit.end > input->count ||
      count > PUSH_LIMIT / (unit.end - unit.start))
    return;
  Bytes grown = {0};
  candidate_set(&grown, input->items, input->count);
  repeat_stretch(&grown, unit, count);
  triggers_offer_grown(triggers, input, &grown,
                       (Recipe){method, unit, (uint32_t)count, .turns = (uint32_t)count});
  vec_free(&grown);
}

static void measure(Triggers *triggers, Map *measured, Stretch unit) {
  if (unit.start < unit.end && unit.end - unit.start <= UNIT_LIMIT &&
      map_add(measured, (uint64_t)unit.start << 32 | unit.end))
    triggers_repeat(triggers, unit, 1, METHOD_MEASURE);
}

static Stretch line_around(const Bytes *input, uint32_t cursor) {
  Stretch line = {cursor - 1, cursor};
  while (line.start && input->items[line.start - 1] != '\n')
    line.start--;
  while (line.end < input->count && input->items[line.end - 1] != '\n')
    line.end++;
  return line;
}

/* The byte that was read last may be the token's last, or the one that ended it. */
static Stretch guess_unit(Triggers *triggers, const CheckRecord *check, uint32_t tries) {
  enum { SHORT = 8 };
  uint32_t cursor = check->cursor;
  if (check->earlier_cursor < cursor && tries % 2 == 0)
    return (Stretch){check->earlier_cursor, cursor};
  if (tries < 2)
    return (Stretch){cursor - 1, cursor};
  if (random_one_in(triggers->random, 3))
    return line_around(&triggers->trace->input, cursor);
  uint32_t end = cursor - 1 + random_below(triggers->random, 3);
  uint32_t size = 1 + random_below(triggers->random, SHORT);
  return (Stretch){end - MIN(size, end), end};
}

void triggers_measure_repeats(Triggers *triggers, const Map *movable) {
  const Trace *trace = triggers->trace;
  Map measured = {0};
  size_t first = random_below(triggers->random, trace->checks.count);
  for (size_t i = 0; i < trace->checks.count && measured.count < MEASURE_LIMIT; i++) {
    const CheckRecord *check = &trace->checks.items[(first + i) % trace->checks.count];
    uint32_t tries;
    if (check->cursor && !check->is_sample && !check->fault && check->object != OBJECT_INPUT &&
        map_find(movable, check_key(check)) &&
        triggers_may_try(triggers, TRY_MEASURE, check->event,
                         hash_mix(check_key(check), check->step != 0), &tries))
      measure(triggers, &measured, guess_unit(triggers, check, tries));
  }
  measure(triggers, &measured, (Stretch){0, (uint32_t)trace->input.count});
  map_free(&measured);
}
