/* The source files, for the page. Lists stand in for objects, as a large program has many lines. */
#include "report/parts.h"

#include <math.h>

typedef struct {
  LLVMBasicBlockRef block;
  uint32_t bits;
} Arrival;

/* Gives each line the rarity of the likeliest way to it from its function's entry, in whole bits.
 */
static void shade_function(const Coverage *coverage, LLVMValueRef function, uint32_t *bits) {
  Vec(Arrival) arrivals = {0};
  Map least = {0}; /* by block, plus 1 */
  vec_push(&arrivals, (Arrival){LLVMGetEntryBasicBlock(function), 0});
  for (size_t next = 0; next < arrivals.count; next++) {
    Arrival arrival = arrivals.items[next];
    uint32_t *known = map_at(&least, map_pointer_key(arrival.block));
    if (*known && *known <= arrival.bits + 1)
      continue;
    *known = arrival.bits + 1;
    each_instruction (instruction, arrival.block) {
      uint32_t point = points_line_of(&coverage->points, instruction);
      if (point != POINTS_NONE)
        bits[point] = MIN(bits[point], arrival.bits);
    }
    LLVMValueRef terminator = LLVMGetBasicBlockTerminator(arrival.block);
    uint32_t site = sites_find(coverage->sites, terminator);
    for (unsigned i = 0; i < LLVMGetNumSuccessors(terminator); i++) {
      double rarity = 0;
      if (site != SITES_NONE) {
        uint32_t side =
            coverage->outcomes[coverage->sites->sites.items[site].first_outcome + i].side;
        rarity = coverage->outcomes[side].rarity;
      }
      vec_push(&arrivals, (Arrival){LLVMGetSuccessor(terminator, i),
                                    rarity > 0 ? (uint32_t)lround(rarity) : arrival.bits});
    }
  }
  vec_free(&arrivals);
  map_free(&least);
}

/* Lines are [number, inputs, bits]. */
static json_t *describe_source(const Coverage *coverage, const Listing *source,
                               const uint32_t *bits) {
  json_t *lines = json_array();
  for (uint32_t number = 1; number < source->lines.count; number++) {
    uint32_t point = coverage_line_point(coverage, source, number);
    if (point != POINTS_NONE)
      json_array_append_new(
          lines, json_pack("[III]", (json_int_t)number, (json_int_t)coverage_hits(coverage, point),
                           (json_int_t)(bits[point] == UINT32_MAX ? 0 : bits[point])));
  }
  Text text = {0};
  if (source->text)
    text_add_bytes(&text, source->text->items, source->text->count);
  vec_each (letter, &text)
    *letter = *letter ?: ' ';
  json_t *content = text.count ? json_text(text.items) : json_null();
  json_t *object =
      json_pack("{sososbsos[]}", "name", json_text(source->name), "text", content, "is_utf8",
                json_string_length(content) == text.count, "lines", lines, "branches");
  vec_free(&text);
  return object;
}

/* A side is [name as written, inputs, bits, name in the document]. */
static json_t *describe_side(const Coverage *coverage, Wording *wording, uint32_t side) {
  Citation rule;
  char *name = wording_side_as_written(wording, side, &rule);
  json_t *list = json_pack("[oIfo]", json_text(name), (json_int_t)coverage_hits(coverage, side),
                           coverage->outcomes[side].rarity, report_side_name(coverage, side));
  free(name);
  free(rule.source);
  return list;
}

/* A branch is [line, column, sides, condition, span]. */
static json_t *describe_site(const Coverage *coverage, Wording *wording, const Site *site) {
  json_t *sides = json_array();
  for (uint32_t side = site->first_outcome; side < site->first_outcome + site->outcome_count;
       side++)
    if (coverage_counts_outcome(coverage, side))
      json_array_append_new(sides, describe_side(coverage, wording, side));
  Condition condition = wording_locate(wording, (uint32_t)(site - coverage->sites->sites.items));
  json_t *list = json_pack("[IIooo]", (json_int_t)site->line, (json_int_t)site->column, sides,
                           json_text(condition.text), report_span(&condition));
  condition_free(&condition);
  return list;
}

json_t *report_sources(const Coverage *coverage) {
  uint32_t *bits = memory_new(coverage->points.count, sizeof *bits);
  memset(bits, 0xff, coverage->points.count * sizeof *bits);
  vec_each (function, &coverage->sites->functions)
    shade_function(coverage, function->value, bits);
  json_t *files = json_array();
  vec_each (source, &coverage->sources)
    json_array_append_new(files, describe_source(coverage, source, bits));
  Wording *wording = wording_new(coverage->options.model, coverage->options.program);
  vec_each (site, &coverage->sites->sites) {
    uint32_t file = coverage_find_source(coverage, site->file);
    if (file != POINTS_NONE && coverage_counts_function(coverage, site->function))
      json_array_append_new(json_object_get(json_array_get(files, file), "branches"),
                            describe_site(coverage, wording, site));
  }
  wording_free(wording);
  free(bits);
  return files;
}
